/* Decides whether text or arguments contain what the user typed, whatever its case. */
#pragma once

#include "store/args.h"

/* It never changes, so threads can share it. */
typedef struct {
  char *folded;
  gsize size;
  /* Its first byte in both cases. */
  char initials[3];
  /* Whether it could be part of such a number, without which numbers need not be printed. */
  bool fits_integer;
  bool fits_hex;
  bool fits_real;
} TlMatcher;

void tl_matcher_init(TlMatcher *matcher, const char *text);
void tl_matcher_clear(TlMatcher *matcher);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlMatcher, tl_matcher_clear)

/* @text can be NULL, which never matches. */
bool tl_matcher_test(const TlMatcher *matcher, const char *text);

#define TL_MATCH_MEMO_SIZE 256

/* One thread's verdicts on the keys and strings that it met lately. All zeros is an empty one. */
typedef struct {
  const char *texts[TL_MATCH_MEMO_SIZE];
  bool verdicts[TL_MATCH_MEMO_SIZE];
  TlBuffer items;
} TlMatchMemo;

void tl_match_memo_clear(TlMatchMemo *memo);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlMatchMemo, tl_match_memo_clear)

/* Whether any key or value of the set matches. */
bool tl_matcher_test_args(const TlMatcher *matcher, const TlArgs *args, TlArgsId id,
                          TlMatchMemo *memo);
