/* Makes inputs, loads them as a user would, and checks the result through the public tables. */
#pragma once

#include "sql/result.h"
#include "store/trace.h"

/* Writes a file, and the folders above it, under the running test's own temporary folder.
 * Returns its path, which lives until the test program ends. A negative @size means a C string. */
const char *test_write_file(const char *relative_path, const void *bytes, gssize size);
/* The path of something under that folder. */
const char *test_path(const char *relative_path);

/* These fail the test if the input is refused. */
TlTrace *test_load_path(const char *path);
TlTrace *test_load_bytes(const void *bytes, gssize size);

/* Fails the test unless loading fails with a message that matches the regular expression. */
void test_assert_refused(const char *path, const char *pattern);

/* The rows as text: cells joined by "|" and rows by "\n", with NULL as "NULL" and a whole real as
 * "2.0". */
char *test_query(TlTrace *trace, const char *sql);
char *test_result_text(const TlResult *result);

#define test_assert_rows(trace, sql, expected)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *rows_ = test_query((trace), (sql));                                           \
    g_assert_cmpstr(rows_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

/* g_test_init(), with a temporary folder for each test. g_test_rand_int() gives the same numbers in
 * every run, unless --seed asks for others. */
void test_init(int *argc, char ***argv);
