/* Formats 2.3 to 2.6. */
#include "formats/ltt/writer.h"

enum {
  PING,
  MIXED,
  UNDEFINED,
  /* Ids that take the two longer headers. */
  SIZED = 40,
  UNSIZED,
  UNDEFINED_SIZED,
};

static const Machine plain = {2, 6, .pointer_size = 4, .block_size = 128};

static void
define_marker(Writer *writer, guint id, const char *name, const char *format)
{
  writer_begin_event(writer, 1, 0, 1);
  writer_string(writer, "demo");
  writer_string(writer, name);
  writer_string(writer, format);
  writer_end_event(writer);

  writer_begin_event(writer, 0, 0, 2);
  writer_string(writer, "demo");
  writer_string(writer, name);
  writer_number(writer, 2, id);
  writer_number(writer, 1, 4);
  for (int i = 0; i < 3; i++)
    writer_number(writer, 1, writer->machine.pointer_size);
  writer_number(writer, 1, writer->machine.alignment);
  writer_end_event(writer);
}

/* Writes the metadata, and readies @writer for a file of events. */
static void
begin_trace(Writer *writer, const Machine *machine)
{
  Machine roomy = *machine;
  g_auto(Writer) metadata;

  roomy.block_size = 1024;
  writer_init(&metadata, &roomy);
  define_marker(&metadata, PING, "ping", "n %u");
  define_marker(&metadata, SIZED, "sized", "n %u");
  define_marker(&metadata, UNSIZED, "unsized", "n %u");
  define_marker(&metadata, MIXED, "mixed",
                "small #1d%d 100%% text %s wide %lld ip 0x%lX port #n2u%hu %c broken #1%d");
  writer_save(&metadata, "metadata_0");
  writer_init(writer, machine);
}

static void
check_fields(const Machine *machine)
{
  g_auto(Writer) writer;

  begin_trace(&writer, machine);
  writer_simple_event(&writer, PING, 1, 1);
  writer_begin_event(&writer, MIXED, 2, 8);
  writer_number(&writer, 1, -3);
  writer_string(&writer, "hi");
  writer_number(&writer, 8, -((gint64)1 << 40));
  writer_number(&writer, machine->pointer_size, 0xC0000000);
  writer_number(&writer, 2, machine->big_endian ? 0x1F90 : 0x901F);
  writer_number(&writer, 1, 200);
  writer_end_event(&writer);
  writer_save(&writer, "demo_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, FIELDS_SQL("demo.mixed"),
                   "100|hi\nfield 6|200\nip|3221225472\nport|8080\nsmall|-3\nwide|-1099511627776");
  test_assert_rows(trace, PROBLEMS_SQL, "");
}

static Machine
nth_machine(guint n)
{
  guint pointer_size = n & 1 ? 8 : 4;
  return (Machine){2, 3 + n / 8, n & 2, pointer_size, n & 4 ? pointer_size : 0, .block_size = 256};
}

static void
test_fields(void)
{
  for (guint n = 0; n < 32; n++) {
    Machine machine = nth_machine(n);
    check_fields(&machine);
  }
}

static void
test_random_events(void)
{
  const guint ids[] = {PING, SIZED, UNSIZED};
  const char *const names[] = {"ping", "sized", "unsized"};

  for (guint n = 0; n < 32; n++) {
    Machine machine = nth_machine(n);
    g_autoptr(GString) expected = g_string_new(NULL);
    g_auto(Writer) writer;
    guint64 cycles = 0;

    begin_trace(&writer, &machine);
    for (guint i = 0; i < 60; i++) {
      int kind = g_test_rand_int_range(0, 3);

      cycles += g_test_rand_int_range(1, 3 << 26);
      if (i % 6 == 5)
        writer_next_block(&writer, cycles);
      writer_simple_event(&writer, ids[kind], cycles, i);
      g_string_append_printf(expected, "%s%" G_GUINT64_FORMAT "|12|demo.%s|%u", i ? "\n" : "",
                             cycles, names[kind], i);
    }
    writer_save(&writer, "flight-demo_12");

    g_autoptr(TlTrace) trace = load_written_trace();
    test_assert_rows(trace, EVENTS_SQL("demo.*"), expected->str);
    test_assert_rows(trace, PROBLEMS_SQL, "");
  }
}

static char *
list_rows_on_threads(const char *count)
{
  g_setenv("TRACELANE_THREADS", count, TRUE);
  g_autoptr(TlTrace) trace = load_written_trace();
  g_unsetenv("TRACELANE_THREADS");

  return test_query(trace, "select e.*, a.* from event e left join args a using (arg_set_id)"
                           " union all select *, 0, 0, 0, 0, 0, 0, 0, 0 from problem");
}

/* Events tie across CPUs, and some files have losses. */
static void
test_any_number_of_threads(void)
{
  for (guint cpu = 0; cpu < 12; cpu++) {
    g_autofree char *path = g_strdup_printf("demo_%u", cpu);
    g_auto(Writer) writer;
    guint64 cycles = 0;

    begin_trace(&writer, &plain);
    for (guint i = 0; i < 200; i++) {
      cycles += g_test_rand_int_range(0, 3);
      if (i % 4 == 3)
        writer_next_block(&writer, cycles);
      writer_simple_event(&writer, g_test_rand_bit() ? PING : SIZED, cycles, g_test_rand_int());
    }
    writer.lost_events = cpu % 3;
    writer_save(&writer, path);
  }

  g_autofree char *on_one = list_rows_on_threads("1");
  g_autofree char *on_two = list_rows_on_threads("2");
  g_autofree char *on_seven = list_rows_on_threads("7");
  g_assert_cmpuint(strlen(on_one), >, 12 * 200 * strlen("demo.ping"));
  g_assert_cmpstr(on_two, ==, on_one);
  g_assert_cmpstr(on_seven, ==, on_one);
}

static void
test_clock(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &(Machine){2, 6, .pointer_size = 4, .frequency = 6000000000, .scale = 2});
  writer_simple_event(&writer, PING, -1, 1);
  writer_simple_event(&writer, PING, 3000000000000000002, 2);
  writer_save(&writer, "demo_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"),
                   "-1|0|demo.ping|1\n1000000000000000000|0|demo.ping|2");
}

static void
test_losses(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain);
  writer_simple_event(&writer, UNDEFINED_SIZED, 1, 0);
  writer_simple_event(&writer, PING, 2, 1);
  writer_simple_event(&writer, UNDEFINED, 3, 0);
  writer_simple_event(&writer, PING, 4, 0);
  writer.lost_events = 3;
  writer_next_block(&writer, 10);
  writer_simple_event(&writer, PING, 12, 2);
  writer.lost_events = 7;
  writer_next_block(&writer, 20);
  writer_simple_event(&writer, PING, 11, 3);
  writer_save(&writer, "demo_0");

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"),
                   "2|0|demo.ping|1\n11|0|demo.ping|3\n12|0|demo.ping|2");
  test_assert_rows(trace, PROBLEMS_SQL,
                   "clock_went_back|1\ndamaged_blocks|1\nlost_events|7\nunknown_events|1");
  g_assert_cmpuint(trace->n_losses, ==, 3);
}

static void
test_damaged_header(void)
{
  for (guint minor = 4; minor <= 5; minor++) {
    g_auto(Writer) writer;

    begin_trace(&writer, &(Machine){2, minor, .pointer_size = 4, .block_size = 128});
    for (guint i = 1; i <= 3; i++) {
      writer_simple_event(&writer, PING, i, i);
      writer_next_block(&writer, i);
    }
    writer.bytes->data[128 + 16] ^= 1;
    writer_save(&writer, "demo_0");

    g_autoptr(TlTrace) trace = load_written_trace();
    test_assert_rows(trace, EVENTS_SQL("demo.*"),
                     minor == 4 ? "1|0|demo.ping|1\n3|0|demo.ping|3" : "1|0|demo.ping|1");
    test_assert_rows(trace, "select message like '%demo_0, from byte 128)%' from problem", "1");
  }
}

static void
test_other_files(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain);
  writer_simple_event(&writer, PING, 1, 1);
  writer_save(&writer, "demo_0");
  writer_save_again(&writer, "demo_0.orig", writer.bytes->len);
  writer_save_again(&writer, "older/demo_0", writer.bytes->len);
  writer_save_again(&writer, "demo_1", 0);
  test_write_file("trace/README", "Recorded on Tuesday.", -1);

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"), "1|0|demo.ping|1");
  test_assert_rows(trace, PROBLEMS_SQL, "skipped_files|1\nskipped_files|1");
}

static void
test_refusals(void)
{
  g_auto(Writer) writer;
  g_auto(Writer) old;

  writer_init(&writer, &plain);
  writer_save(&writer, "kernel_0");
  test_assert_refused(test_path("trace"), "no readable metadata");
  begin_trace(&old, &(Machine){2, 2, .pointer_size = 4});
  test_assert_refused(test_path("trace"), "format 2\\.2");
}

static void
test_cuts(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain);
  writer_simple_event(&writer, PING, 1, 1);
  writer_simple_event(&writer, SIZED, 2, 2);
  writer_next_block(&writer, 3);
  writer_simple_event(&writer, UNSIZED, 4, 3);
  writer_simple_event(&writer, PING, 1 << 30, 4);
  writer_save(&writer, "demo_0");
  assert_cuts_keep_whole_events(&writer, "demo_0");
}

static void
test_highest_cpu(void)
{
  g_auto(Writer) writer;

  begin_trace(&writer, &plain);
  writer_simple_event(&writer, PING, 1, 1);
  writer_save(&writer, "demo_4095");
  writer_save_again(&writer, "demo_4096", writer.bytes->len);

  g_autoptr(TlTrace) trace = load_written_trace();
  test_assert_rows(trace, EVENTS_SQL("demo.*"), "1|4095|demo.ping|1");
  test_assert_rows(trace, PROBLEMS_SQL, "skipped_files|1");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ltt/markers/fields", test_fields);
  g_test_add_func("/ltt/markers/random-events", test_random_events);
  g_test_add_func("/ltt/markers/any-number-of-threads", test_any_number_of_threads);
  g_test_add_func("/ltt/markers/clock", test_clock);
  g_test_add_func("/ltt/markers/losses", test_losses);
  g_test_add_func("/ltt/markers/damaged-header", test_damaged_header);
  g_test_add_func("/ltt/markers/other-files", test_other_files);
  g_test_add_func("/ltt/markers/refusals", test_refusals);
  g_test_add_func("/ltt/markers/cuts", test_cuts);
  g_test_add_func("/ltt/markers/highest-cpu", test_highest_cpu);
  return g_test_run();
}
