#include "formats/text/profiles.h"

static const char profile[] = "# a comment\n"
                              "main;parse;read_[k] 31\n"
                              "main;<[T; 4]>::new 2.5\n"
                              " 7\n"
                              "main;parse;read_[k] 1\n";

static void
test_samples(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(profile, -1);

  test_assert_rows(trace, SAMPLES_SQL,
                   "NULL|31|main>parse>read\nNULL|2.5|main><[T; 4]>::new\nNULL|7|NULL\n"
                   "NULL|1|main>parse>read");
  test_assert_rows(trace, "select distinct ts, cpu, unit from sample", "NULL|NULL|samples");
  test_assert_rows(trace, PROBLEMS_SQL, "");
  test_assert_line_ends_do_not_matter(profile);
}

static void
test_frames(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes(
      "a (x (1)/a.py:12);b (b.py:0);c (<string>);d (libd.so.1.2)_[pn];e_[j];f (int);g (g.pyx) 1",
      -1);

  test_assert_rows(trace, FRAMES_SQL,
                   "a|NULL|x (1)/a.py|12\nb|NULL|b.py|NULL\nc|NULL|<string>|NULL\n"
                   "d|libd.so.1.2|NULL|NULL\ne|[jit]|NULL|NULL\nf (int)|NULL|NULL|NULL\n"
                   "g|NULL|g.pyx|NULL");
}

static void
test_blanks(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("  a;b   1 \na;c\t2\na;  3\na;;d; 4\n", -1);

  test_assert_rows(trace, SAMPLES_SQL, "NULL|1|a>b\nNULL|2|a>c\nNULL|3|a> \nNULL|4|a>d");
}

static void
test_threads(void)
{
  g_autoptr(TlTrace) trace =
      test_load_bytes("process 1:\"sh\";process 2:\"py -c \"a\" b;c\";thread (3): pool: 1;f 1\n"
                      "process 2:\"py -c \"a\" b;c\";thread (3) 2\n"
                      "process 4:\"\" 3\n"
                      "thread (0x7F0000000010);f 4\n"
                      "web-1-5/5;f 5\n"
                      "idle-?/6;f 6\n",
                      -1);

  test_assert_rows(trace, SAMPLES_SQL,
                   "3|1|f\n3|2|NULL\n4|3|NULL\n139637976727568|4|f\n5|5|f\n6|6|f");
  test_assert_rows(trace, THREADS_SQL,
                   "2|py -c \"a\" b;c|3|pool: 1\n4|NULL|4|NULL\n5|web-1|5|web-1\n"
                   "NULL|NULL|6|idle\nNULL|NULL|139637976727568|NULL");
}

static void
test_pairs(void)
{
  g_autoptr(TlTrace) pairs = test_load_bytes("a;b 1 2\na;c 3 4\n", -1);
  g_autoptr(TlTrace) names = test_load_bytes("a;b 1 2\na;c 4\n", -1);
  g_autoptr(TlTrace) cut = test_load_bytes("a;b 1 2\na;b 1 2\na;b 1 2\na;b 1 2\na;c 3", -1);

  test_assert_rows(pairs, SAMPLES_SQL, "NULL|2|a>b\nNULL|4|a>c");
  test_assert_rows(pairs, PROBLEMS_SQL, "dropped_weights|2");
  test_assert_rows(names, SAMPLES_SQL, "NULL|2|a>b 1\nNULL|4|a>c");
  test_assert_rows(names, PROBLEMS_SQL, "");
  test_assert_rows(cut, PROBLEMS_SQL, "dropped_weights|4\ntruncated|1");
}

static void
test_stray_lines(void)
{
  g_autoptr(TlTrace) trace = test_load_bytes("a;b 1\nWarning: no symbols\na;c 2\n", -1);

  test_assert_rows(trace, "select count, message like '%line 2 %' from problem", "1|1");
  test_assert_rows(trace, "select count(*) from sample", "2");
}

static void
test_deep_stack(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int i = 0; i < 50000; i++)
    g_string_append(text, "walk;");
  g_string_append(text, "leaf 1\n");

  g_autoptr(TlTrace) trace = test_load_bytes(text->str, -1);
  test_assert_rows(trace, "select max(depth) from stack", "50000");
}

static void
test_random_profile(void)
{
  const char *const names[] = {"a", "b c", "[u8; 4]", "f(x)", "größe", "v2"};
  g_autoptr(GString) text = g_string_new("a;a 1\n");
  g_autoptr(GString) expected = g_string_new("NULL|1|a>a");

  for (int i = 0; i < 300; i++) {
    int weight = g_test_rand_int_range(0, 1000);

    g_string_append(text, "a");
    g_string_append_printf(expected, "\nNULL|%d|a", weight);
    for (int depth = g_test_rand_int_range(0, 5); depth > 0; depth--) {
      const char *name = names[g_test_rand_int_range(0, G_N_ELEMENTS(names))];
      g_string_append_printf(text, ";%s", name);
      g_string_append_printf(expected, ">%s", name);
    }
    g_string_append_printf(text, " %d\n", weight);
  }

  g_autoptr(TlTrace) trace = test_load_bytes(text->str, -1);
  test_assert_rows(trace, SAMPLES_SQL, expected->str);
}

static void
test_other_text(void)
{
  test_assert_not_a_trace("It happened in 1984\nand again; that time in 1991\n");
  test_assert_not_a_trace("1 2\n3 4\n");
  test_assert_not_a_trace("width: 80\nheight: 24\n");
  test_assert_not_a_trace("int a;int b = 1\nvoid f();\n}\n");
  test_assert_refused(test_write_file("returns", "a;b 1\ra;c 2\r", -1), "carriage return");
  test_assert_not_a_trace("x\x9cuP\x1c\rQ\x18=w");
  test_assert_not_a_trace("# only a comment\n");
}

static void
test_cuts(void)
{
  test_assert_cuts_are_honest(profile, strlen(profile), "(\n ?| [0-9.]+)$");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/folded/samples", test_samples);
  g_test_add_func("/folded/frames", test_frames);
  g_test_add_func("/folded/blanks", test_blanks);
  g_test_add_func("/folded/threads", test_threads);
  g_test_add_func("/folded/pairs", test_pairs);
  g_test_add_func("/folded/stray-lines", test_stray_lines);
  g_test_add_func("/folded/deep-stack", test_deep_stack);
  g_test_add_func("/folded/random-profile", test_random_profile);
  g_test_add_func("/folded/other-text", test_other_text);
  g_test_add_func("/folded/cuts", test_cuts);
  return g_test_run();
}
