/* A trace in which every name is meant to be taken for something else than text. */
#pragma once

#include <glib.h>

/* In every name: a tag, a mnemonic and an entity. */
#define HOSTILE_MARKUP "harm:<b>_a&amp;"
/* The other things in every name, and in the file's own. */
#define HOSTILE_TEXT                                                                               \
  HOSTILE_MARKUP "\033]0;t\a\033[2J\xc2\x9b\x7f\xe2\x80\xae\xe2\x81\xa6\xff\xc3(\r\nnext\t=1"      \
                 "\xe2\x80\xa8\xef\xbf\xbf]]><!--\"';drop table slice;--,%s%n\\"
/* The thread that sleeps until another wakes it. */
#define HOSTILE_TID "2"

/* Writes the trace into the test's folder, and returns its path. A @scale multiplies its times. */
const char *write_hostile_trace(int scale);

/* Fails the test unless @text is UTF-8 in which nothing but a newline or a tab commands a terminal
 * or reorders text. @place is for the message. */
void assert_no_controls(const char *place, const char *text);
/* Also unless the names in it are whole, and on one line. */
void assert_plain_text(const char *place, const char *text);
/* Fails the test if a spreadsheet would find a formula in @text, whose cells end at @separator. */
void assert_no_formula(const char *place, const char *text, char separator);
