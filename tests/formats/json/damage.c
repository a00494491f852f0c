#include "quotes.h"

#define NAMES "select group_concat(name, ' ') from (select name from slice order by ts)"

static void
test_other_json(void)
{
  test_assert_json_refused("{'name':'widget','files':['a.js']}", "not a trace.*traceEvents");
  test_assert_json_refused("[{'id':1},{'id':2}]", "not a trace");
  test_assert_json_refused("{'nodes':[{'id':1}],'samples':[{'size':1}]}", "not a trace");
  test_assert_json_refused("{'traceEvents':3}", "not a trace");
  test_assert_json_refused("{}", "not a trace");
  test_assert_json_refused("{'a':1}\n{'a':2}\n", "not a trace");
  test_assert_json_refused("{'a':oops}", "not valid at byte 5");
}

static void
test_cut_everywhere(void)
{
  static const char trace[] =
      "{'traceEvents':[{'name':'a\\u00e9','ph':'X','ts':10,'dur':25.5,'args':{'n':[12,true]}},\n"
      "  {'args':{'n':{'ph':'X','ts':1}},'name':'b','ph':'X','ts':100,'dur':1e2}],"
      " 'stackFrames':{'1':{'name':'f'}},'samples':[{'ts':12,'sf':1}]}";

  test_cut_json(trace);
}

static void
test_cut_array(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'name':'a','ph':'X','ts':1},{'ph':'X','ts':2");

  test_assert_rows(trace, NAMES, "a");
  test_assert_rows(trace, "select kind, message like '%byte 46%' from problem", "truncated|1");
}

static void
test_reads_on_after_damage(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'name':'a','ph':'X','ts':1,'dur':0},\n"
                                            "{'name':'lost','ph':'X','ts':?,'args':{'x':[{}]}},\n"
                                            "{'name':'b','ph':'X','ts':2,'dur':0},\n"
                                            "{'name':'torn\n"
                                            "{'name':'c','ph':'X','ts':3,'dur':0}]");

  test_assert_rows(trace, NAMES, "a b c");
  test_assert_rows(trace, "select kind, count, message like '%byte 68%' from problem",
                   "damaged|2|1");
}

static void
test_text_after_the_end(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'name':'a','ph':'X','ts':1}]\nmore");

  test_assert_rows(trace, NAMES, "a");
  test_assert_rows(trace, "select kind, message like '%byte 31%' from problem", "damaged|1");
}

static void
test_times_out_of_range(void)
{
  g_autoptr(TlTrace) trace = test_load_json("[{'name':'a','ph':'X','ts':1,'dur':1},"
                                            " {'name':'late','ph':'X','ts':1e40,'dur':1e40},"
                                            " {'name':'early','ph':'B','ts':-1e40,'tts':1e40}]");

  test_assert_rows(trace, NAMES, "a");
  test_assert_rows(trace, "select sum(count) from problem", "2");
}

static void
test_deep_nesting(void)
{
  g_autofree char *opening = g_strnfill(1000000, '[');
  g_autofree char *closing = g_strnfill(1000000, ']');
  g_autofree char *text =
      g_strdup_printf("{'x':%s%s,'traceEvents':[{'ph':'X','ts':1,'args':{'a':%s1%s,'b':2}}]}",
                      opening, closing, opening, closing);
  g_autoptr(TlTrace) trace = test_load_json(text);

  test_assert_rows(trace, "select key from slice join args using (arg_set_id)", "args.b");
  test_assert_rows(trace, "select kind from problem", "incomplete_arguments");
}

static void
test_long_key_of_a_long_array(void)
{
  g_autofree char *key = g_strnfill(1000, 'k');
  g_autoptr(GString) text = g_string_new(NULL);

  g_string_printf(text, "[{'ph':'i','ts':1,'args':{'%s':[", key);
  for (int i = 0; i < 10000; i++)
    g_string_append(text, "0,");
  g_string_append(text, "0]}}]");

  g_autoptr(TlTrace) trace = test_load_json(text->str);
  test_assert_rows(trace, "select count(*) between 1 and 2000 from args", "1");
  test_assert_rows(trace, "select kind from problem", "incomplete_arguments");
}

static void
test_keys_after_a_damaged_last_event(void)
{
  static const char *const endings[] = {
      "{'ph':'X','ts':?,'args':{'nodes':[1],'samples':[2]}}],'displayTimeUnit':'ns',",
      "{'name':'torn\n] , ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
    g_autofree char *text =
        g_strconcat("{'traceEvents':[{'name':'a','ph':'X','ts':1,'dur':0},", endings[i],
                    "'samples':[{'ts':2,'sf':1}],'stackFrames':{'1':{'name':'f'}}}", NULL);
    g_autoptr(TlTrace) trace = test_load_json(text);

    test_assert_rows(trace, NAMES, "a");
    test_assert_rows(trace, "select ts, name from sample, frame", "2000|f");
    test_assert_rows(trace, "select kind, count from problem", "damaged|1");
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/damage/other-json", test_other_json);
  g_test_add_func("/json/damage/cut-everywhere", test_cut_everywhere);
  g_test_add_func("/json/damage/cut-array", test_cut_array);
  g_test_add_func("/json/damage/reads-on-after-damage", test_reads_on_after_damage);
  g_test_add_func("/json/damage/text-after-the-end", test_text_after_the_end);
  g_test_add_func("/json/damage/times-out-of-range", test_times_out_of_range);
  g_test_add_func("/json/damage/deep-nesting", test_deep_nesting);
  g_test_add_func("/json/damage/long-key-of-a-long-array", test_long_key_of_a_long_array);
  g_test_add_func("/json/damage/keys-after-a-damaged-last-event",
                  test_keys_after_a_damaged_last_event);
  return g_test_run();
}
