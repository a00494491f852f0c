#include "formats/text/profiles.h"

static const char text[] = "# austin: 3.7.0\n"
                           "# mode: wall\n"
                           "\n"
                           "P7;T0:7;C:\\my app\\a.py:main:3;a.py:Cart.total:0 100\n"
                           "P7;T1:8;:INVALID:;:GC: 25\n"
                           "P9;T9 4\n"
                           "\n"
                           "# duration: 129\n";

/* Each line is one event. */
static const char mojo[] = "MOJ\4"
                           "\1mode\0wall\0"
                           "\2\7\0"
                           "1f\0"
                           "\13\2a.py\0"
                           "\13\3main\0"
                           "\3\5\2\3\210\3\0\0\0"
                           "\5\5"
                           "\6read\0"
                           "\11\12"
                           "\2\10\0"
                           "20\0"
                           "\13\2b.py\0"
                           "\3\5\2\1\4\0\0\0"
                           "\4"
                           "\5\5"
                           "\11\24"
                           "\2\7\0"
                           "1f\0"
                           "\15"
                           "\7"
                           "\11\36";

#define LOAD_LITERAL(bytes) test_load_bytes((bytes), sizeof(bytes) - 1)

static void
test_text(void)
{
  g_autoptr(TlTrace) trace = LOAD_LITERAL(text);

  test_assert_rows(trace, SAMPLES_SQL, "7|100|main>Cart.total\n8|25|:INVALID:>:GC:\n9|4|NULL");
  test_assert_rows(trace, FRAMES_SQL,
                   ":GC:|NULL|NULL|NULL\n:INVALID:|NULL|NULL|NULL\nCart.total|NULL|a.py|NULL\n"
                   "main|NULL|C:\\my app\\a.py|3");
  test_assert_rows(trace, THREADS_SQL, "7|NULL|7|NULL\n7|NULL|8|NULL\n9|NULL|9|NULL");
  test_assert_rows(trace, SAMPLE_ARGS_SQL, "interpreter|1");
  test_assert_rows(trace, "select distinct ts, unit from sample", "NULL|us");
  test_assert_line_ends_do_not_matter(text);
}

static void
test_memory(void)
{
  g_autoptr(TlTrace) from_text = LOAD_LITERAL("# mode: memory\nP1;T1;a.py:f:1 -64\n");
  g_autoptr(TlTrace) from_mojo = LOAD_LITERAL("MOJ\1\2\1"
                                              "1\0\12\300\1");

  test_assert_rows(from_text, "select weight = -64, unit from sample", "1|bytes");
  test_assert_rows(from_mojo, "select weight = -64, unit from sample", "1|bytes");
}

static void
test_full_mode(void)
{
  g_autoptr(TlTrace) from_text = LOAD_LITERAL("# mode: full\nP1;T1 10,1,-3\nP1;T1 10");
  g_autoptr(TlTrace) from_mojo = LOAD_LITERAL("MOJ\2\2\1"
                                              "1\0\11\12\10\12\103");

  test_assert_rows(from_text, SAMPLES_SQL, "1|10|NULL");
  test_assert_rows(from_text, SAMPLE_ARGS_SQL, "idle|1\nmemory|-3");
  test_assert_rows(from_text, PROBLEMS_SQL, "truncated|1");
  test_assert_rows(from_mojo, SAMPLES_SQL, "1|10|NULL");
  test_assert_rows(from_mojo, SAMPLE_ARGS_SQL, "idle|1\nmemory|-3");
}

static void
test_mojo(void)
{
  g_autoptr(TlTrace) trace = LOAD_LITERAL(mojo);

  test_assert_rows(trace, SAMPLES_SQL,
                   "31|10|main>read\n32|20|:INVALID:><unknown>\n31|30|main>:GC:");
  test_assert_rows(trace, FRAMES_SQL,
                   ":GC:|NULL|NULL|NULL\n:INVALID:|NULL|NULL|NULL\n<unknown>|NULL|b.py|4\n"
                   "main|NULL|a.py|200\nread|[kernel]|NULL|NULL");
  test_assert_rows(trace, PROBLEMS_SQL, "");
}

static void
test_damaged_mojo(void)
{
  g_autoptr(TlTrace) trace = LOAD_LITERAL("MOJ\1\2\1"
                                          "1\0\2\1"
                                          "1\0\5\11\11\3\77\11\4");

  test_assert_rows(trace, SAMPLES_SQL, "1|3|<unknown>");
  test_assert_rows(trace, PROBLEMS_SQL, "damaged|1\ndropped_samples|1\nundefined_frames|1");
  test_assert_rows(trace, "select kind from problem where message like '%byte 16 %'", "damaged");
}

static void
test_refusals(void)
{
  test_assert_refused(test_write_file("new", "MOJ\5\1a\0b", 9), "version 5");
  test_assert_refused(test_write_file("empty", "# austin: 3.7.0\n", -1),
                      "without one whole sample");
  test_assert_not_a_trace("MOJO is a format.\n");
  test_assert_not_a_trace("# austin: a city in Texas\n");
}

static void
test_cuts(void)
{
  test_assert_cuts_are_honest(text, strlen(text), "(\n| [0-9]+|#.*)$");
  test_assert_cuts_are_honest(mojo, sizeof mojo - 1, "\\t[\\x0a\\x14]$");
}

static void
test_empty_function_name(void)
{
  static const char binary[] = "MOJ\1\2\7"
                               "7\0\13\2a.py\0\13\3\0\3\5\2\3\6\5\5\11\12";
  static const char frames[] = "select name, file, line from frame";
  g_autoptr(TlTrace) from_text = test_load_bytes("P7;T7;a.py::6 10\n", -1);
  g_autoptr(TlTrace) from_binary = test_load_bytes(binary, sizeof binary - 1);

  test_assert_rows(from_text, frames, "<unknown>|a.py|6");
  test_assert_rows(from_binary, frames, "<unknown>|a.py|6");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/austin/text", test_text);
  g_test_add_func("/austin/memory", test_memory);
  g_test_add_func("/austin/full-mode", test_full_mode);
  g_test_add_func("/austin/mojo", test_mojo);
  g_test_add_func("/austin/damaged-mojo", test_damaged_mojo);
  g_test_add_func("/austin/refusals", test_refusals);
  g_test_add_func("/austin/cuts", test_cuts);
  g_test_add_func("/austin/empty-function-name", test_empty_function_name);
  return g_test_run();
}
