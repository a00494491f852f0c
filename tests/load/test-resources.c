/* A trace loads to the same rows and ids with any number of threads and any room in memory. */
#include "inputs.h"
#include "sql/database.h"

#include <glib/gstdio.h>

/* Enough for several pieces of each format. */
#define N_EVENTS 12000
#define N_CTF_STREAMS 9

static int
below(int limit)
{
  return g_test_rand_int_range(0, limit);
}

static GBytes *
json_trace(void)
{
  GString *text = g_string_new("[");

  for (int i = 0; i < 2 * N_EVENTS; i++)
    g_string_append_printf(text,
                           "{\"ph\":\"%c\",\"name\":\"n%d\",\"cat\":\"c\",\"pid\":%d,\"tid\":%d,"
                           "\"ts\":%d,\"dur\":%d,\"id\":%d,\"args\":{\"k%d\":%d,\"s\":\"},{\"}},\n",
                           "XXXBEbesfCi"[below(11)], below(30), below(2), below(9), i + below(50),
                           below(40), below(100), below(3), i);
  return g_string_free_to_bytes(g_string_append(text, "]"));
}

static const char *
write_json(void)
{
  g_autoptr(GBytes) json = json_trace();

  return write_bytes("json", json);
}

static const char *
write_gzip(void)
{
  g_autoptr(GBytes) json = json_trace();
  g_autoptr(GBytes) packed = compress_bytes(json, ARCHIVE_FILTER_GZIP);

  return write_bytes("gzip", packed);
}

static const char *
write_ftrace(void)
{
  g_autoptr(GString) text = g_string_new("# tracer: nop\n");
  int running[4] = {0};

  for (int i = 0; i < N_EVENTS; i++) {
    int cpu = below(G_N_ELEMENTS(running));
    int next = 100 + 20 * cpu + below(20);

    g_string_append_printf(text,
                           "t-%d [%03d] d..2. 1.%06d: sched_waking: comm=t pid=%d prio=120\n"
                           "t-%d [%03d] d..2. 1.%06d: sched_switch: prev_comm=t prev_pid=%d "
                           "prev_prio=120 prev_state=S ==> next_comm=t%d next_pid=%d next_prio=9\n",
                           running[cpu], cpu, 2 * i, next, running[cpu], cpu, 2 * i + 1,
                           running[cpu], below(50), next);
    running[cpu] = next;
  }
  return test_write_file("ftrace", text->str, -1);
}

static const char *
write_instruments(void)
{
  g_autoptr(GString) text =
      g_string_new("<?xml version=\"1.0\"?>\n<trace-query-result>\n<node>"
                   "<schema name=\"time-profile\"><col><mnemonic>time</mnemonic></col>"
                   "<col><mnemonic>thread</mnemonic></col><col><mnemonic>weight</mnemonic></col>"
                   "<col><mnemonic>stack</mnemonic></col></schema>\n");

  for (int i = 0, id = 1; i < N_EVENTS; i++, id += 6)
    g_string_append_printf(text,
                           "<row><sample-time id=\"%d\">%d000</sample-time><thread id=\"%d\">"
                           "<tid id=\"%d\">%d</tid></thread><weight id=\"%d\">1000</weight>"
                           "<backtrace id=\"%d\"><frame id=\"%d\" name=\"f%d\" addr=\"0x10\"/>"
                           "%s</backtrace></row>\n",
                           id, i + 1, id + 1, id + 2, 1 + below(7), id + 3, id + 4, id + 5,
                           below(200), i ? "<frame ref=\"6\"/>" : "");
  return test_write_file("xml", g_string_append(text, "</node></trace-query-result>\n")->str, -1);
}

static const char *
write_ctf(void)
{
  g_autoptr(GBytes) metadata = ctf_metadata();
  g_autoptr(GBytes) stream = ctf_stream();

  write_bytes("ctf/metadata", metadata);
  for (int i = 0; i < N_CTF_STREAMS; i++) {
    g_autofree char *path = g_strdup_printf("ctf/channel_%d", i);
    write_bytes(path, stream);
  }
  return test_path("ctf");
}

static char *
checksum_every_table(const char *path)
{
  g_autoptr(TlTrace) trace = test_load_path(path);
  g_autoptr(TlResult) tables = tl_sql_count_rows(trace);
  GString *sums = g_string_new(NULL);

  g_assert_true(trace->timed);
  for (gsize i = 0; i < tables->n_rows; i++) {
    g_autoptr(GString) sql = g_string_new("select * from ");
    tl_value_append(sql, tl_result_row(tables, i)[0]);

    g_autofree char *rows = test_query(trace, sql->str);
    g_string_append_printf(sums, "%s: %x\n", sql->str, g_str_hash(rows));
  }
  return g_string_free(sums, FALSE);
}

static void
assert_same_with(const char *path, const char *variable, const char *value, const char *expected)
{
  g_setenv(variable, value, TRUE);
  g_autofree char *sums = checksum_every_table(path);
  g_unsetenv(variable);
  g_assert_cmpstr(sums, ==, expected);
}

typedef struct {
  const char *name;
  const char *(*write)(void);
} Input;

static void
test_same_rows(gconstpointer input)
{
  const char *path = ((const Input *)input)->write();

  g_setenv("TRACELANE_THREADS", "1", TRUE);
  g_autofree char *expected = checksum_every_table(path);
  assert_same_with(path, "TRACELANE_THREADS", "2", expected);
  assert_same_with(path, "TRACELANE_THREADS", "7", expected);
  assert_same_with(path, "TRACELANE_MEMORY", "0", expected);
}

static void
test_no_room_anywhere(gconstpointer input)
{
  const char *path = ((const Input *)input)->write();
  g_autofree char *usual_folder = g_strdup(g_get_tmp_dir());

  g_setenv("TRACELANE_MEMORY", "0", TRUE);
  g_setenv("TMPDIR", test_path("missing"), TRUE);
  test_assert_refused(path, "too large for memory, and cannot write a temporary file in .*missing");
  g_setenv("TMPDIR", usual_folder, TRUE);
  g_unsetenv("TRACELANE_MEMORY");

  g_autoptr(TlTrace) with_room_again = test_load_path(path);
  g_assert_true(with_room_again->timed);
}

int
main(int argc, char **argv)
{
  static const Input inputs[] = {
      {"json", write_json},     {"gzip", write_gzip}, {"instruments", write_instruments},
      {"ftrace", write_ftrace}, {"ctf", write_ctf},
  };

  test_init(&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    g_autofree char *path = g_strconcat("/load/same-rows/", inputs[i].name, NULL);
    g_test_add_data_func(path, &inputs[i], test_same_rows);
  }
  g_test_add_data_func("/load/no-room-anywhere", &inputs[0], test_no_room_anywhere);
  return g_test_run();
}
