/* Traces of several pieces, built so that the guess at a piece's first event often goes wrong. */
#include "support/traces.h"

#define N_EVENTS 6000
#define DECOY "{\"ph\":\"X\",\"name\":\"decoy\",\"ts\":1,\"dur\":1}"
#define QUOTED_DECOY "},{\\\"ph\\\":\\\"X\\\",\\\"ts\\\":1}]\\\\\\u00e9"
#define QUOTED_DECOY_LENGTH 22
#define EVERY_ROW                                                                                  \
  "select s.id, ts, name, track_id, arg_set_id from slice s union all "                            \
  "select utid, tid, name, upid, 0 from thread union all "                                         \
  "select id, ts, name, 0, arg_set_id from event union all "                                       \
  "select 0, count, message, 0, 0 from problem"

typedef struct {
  GString *text;
  gint64 n_events;
  gint64 n_arguments;
  gint64 n_characters;
} Writer;

static void
write_event(Writer *writer, int n_decoys, int n_quoted)
{
  GString *text = writer->text;

  g_string_append(text, "{\"args\":{\"list\":[");
  for (int i = 0; i < n_decoys; i++)
    g_string_append(text, i ? "," DECOY : DECOY);
  g_string_append(text, "],\"text\":\"");
  for (int i = 0; i < n_quoted; i++)
    g_string_append(text, QUOTED_DECOY);
  g_string_append_printf(
      text, "\"},\"ph\":\"X\",\"name\":\"n%d\",\"tid\":%d,\"ts\":%d,\"dur\":0.5},\n",
      g_test_rand_int_range(0, 1000), g_test_rand_int_range(0, 50), (int)writer->n_events++);
  writer->n_arguments += n_decoys * 4 + 1;
  writer->n_characters += n_quoted * QUOTED_DECOY_LENGTH;
}

static void
write_events(Writer *writer, int most_decoys, int most_quoted)
{
  for (int i = 0; i < N_EVENTS; i++)
    write_event(writer, g_test_rand_int_range(0, most_decoys + 1),
                g_test_rand_int_range(0, most_quoted + 1));
}

static TlTrace *
load_with_threads(const char *path, const char *threads)
{
  g_setenv("TRACELANE_THREADS", threads, TRUE);
  return test_load_path(path);
}

/* Checks the rows against what was written, and that no id depends on the number of threads. */
static TlTrace *
load_and_check(Writer *writer)
{
  g_autoptr(GString) text = writer->text;
  const char *path = test_write_file("trace.json", text->str, text->len);
  TlTrace *trace = load_with_threads(path, "1");
  g_autofree char *rows = test_query(trace, EVERY_ROW);
  g_autofree char *totals =
      g_strdup_printf("%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT "|%" G_GINT64_FORMAT,
                      writer->n_events, writer->n_arguments, writer->n_characters);

  test_assert_rows(trace,
                   "select count(distinct ts), count(*), sum(length(string_value) * "
                   "(key = 'args.text')) from slice left join args using (arg_set_id)",
                   totals);
  for (const char *const *threads = (const char *[]){"2", "7", NULL}; *threads; threads++) {
    g_autoptr(TlTrace) other = load_with_threads(path, *threads);
    test_assert_rows(other, EVERY_ROW, rows);
  }
  return trace;
}

static void
test_edges_in_strings_and_arguments(void)
{
  Writer writer = {g_string_new("[")};

  write_events(&writer, 0, 30);
  write_events(&writer, 12, 3);
  g_autoptr(TlTrace) trace = load_and_check(&writer);
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static void
test_events_longer_than_a_piece(void)
{
  Writer writer = {g_string_new("[")};

  write_event(&writer, 20000, 50000);
  write_events(&writer, 0, 3);
  write_event(&writer, 0, 50000);
  g_string_append(writer.text, "]");
  g_autoptr(TlTrace) trace = load_and_check(&writer);
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static void
write_decoy_list(GString *text, const char *key)
{
  g_string_append_printf(text, "\"%s\":[", key);
  for (int i = 0; i < 40000; i++)
    g_string_append(text, DECOY ",");
  g_string_append(text, "],");
}

static void
test_large_values_around_the_events(void)
{
  Writer writer = {g_string_new("{")};

  write_decoy_list(writer.text, "before");
  g_string_append(writer.text, "\"traceEvents\":[");
  write_events(&writer, 1, 3);
  g_string_append(writer.text, "],");
  write_decoy_list(writer.text, "after");
  g_string_append(writer.text,
                  "\"systemTraceEvents\":\" a-1 [000] 5.0: cpu_idle: state=1 cpu_id=0\\n\",");
  g_string_append(writer.text, "\"samples\":[{\"ts\":7}]}");

  g_autoptr(TlTrace) trace = load_and_check(&writer);
  test_assert_rows(trace, "select ts from sample", "7000");
  g_assert_cmpuint(trace->n_problems, ==, 0);
}

static void
test_damage_across_pieces(void)
{
  Writer writer = {g_string_new("[")};
  g_autofree char *hole = g_malloc0(1500000);

  write_events(&writer, 0, 3);
  g_autofree char *expected = g_strdup_printf("byte %zu.", writer.text->len);
  g_string_append_len(writer.text, hole, 1500000);
  write_events(&writer, 0, 3);

  g_autoptr(TlTrace) trace = load_and_check(&writer);
  test_assert_rows(trace, "select kind, count from problem", "damaged|1");
  g_assert_true(g_str_has_suffix(trace->problems[0].message, expected));
}

static void
test_many_names(void)
{
  g_autoptr(GString) text = g_string_new("[");

  for (int i = 0; i < 100000; i++)
    g_string_append_printf(text, "{\"ph\":\"i\",\"name\":\"%d\",\"tid\":\"t%d\",\"ts\":%d}", i,
                           i % 3, i);
  g_autoptr(TlTrace) trace = load_with_threads(test_write_file("names.json", text->str, -1), "1");
  test_assert_rows(trace,
                   "select count(*), count(distinct track_id) from slice "
                   "where cast(name as integer) * 1000 = ts",
                   "100000|3");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/pieces/edges-in-strings-and-arguments",
                  test_edges_in_strings_and_arguments);
  g_test_add_func("/json/pieces/events-longer-than-a-piece", test_events_longer_than_a_piece);
  g_test_add_func("/json/pieces/large-values-around-the-events",
                  test_large_values_around_the_events);
  g_test_add_func("/json/pieces/damage-across-pieces", test_damage_across_pieces);
  g_test_add_func("/json/pieces/many-names", test_many_names);
  return g_test_run();
}
