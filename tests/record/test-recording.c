/* What samplers report loads back. These need no permission to sample. */
#include "record/native/sites.h"
#include "record/native/threads.h"
#include "record/request.h"
#include "traces.h"

static TlTrace *
load(TlRecording *recording, GOutputStream *stream)
{
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(stream);

  g_assert_true(tl_recording_flush(recording, NULL));
  return test_load_bytes(g_memory_output_stream_get_data(memory),
                         (gssize)g_memory_output_stream_get_data_size(memory));
}

static void
add_sample(TlRecording *recording, gint64 ts, const char *name, guint32 line)
{
  guint32 outer = tl_recording_frame(recording, &(TlRecordedFrame){"main"});
  guint32 inner = tl_recording_frame(recording, &(TlRecordedFrame){name, NULL, "/a.py", line});
  guint32 stack = tl_recording_stack(recording, tl_recording_stack(recording, 0, outer), inner);

  tl_recording_add_sample(recording, &(TlRecordedSample){ts, 10, 11, -1, stack, TL_GIL_HELD});
}

static void
test_rows(void)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(TlRecording) recording = tl_recording_new(stream);

  tl_recording_name_process(recording, 10, "server");
  tl_recording_name_thread(recording, 10, 11, "cut \xc3");
  add_sample(recording, 100, "work", 7);
  tl_recording_begin_slice(recording, 10, "GIL", 100, "holder");
  tl_recording_count_problem(recording, "torn", 2, "Torn.");
  g_assert_true(tl_recording_flush(recording, NULL));
  tl_recording_end_slice(recording, 10, "GIL", 150);
  tl_recording_count_problem(recording, "torn", 3, "Torn.");

  g_autoptr(TlTrace) trace = load(recording, stream);
  test_assert_rows(trace,
                   "select ts, process.name, thread.name, frame.name, file, line, depth "
                   "from sample join thread using (utid) join process using (upid) "
                   "join stack on stack.id = stack_id join frame on frame.id = frame_id",
                   "100|server|cut \uFFFD|work|/a.py|7|1");
  test_assert_rows(
      trace, "select track.name, slice.name, dur from slice join track on track.id = track_id",
      "GIL|holder|50");
  test_assert_rows(trace, "select kind, count, message from problem", "torn|5|Torn.");
}

static void
test_forgets_ids(void)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(TlRecording) recording = tl_recording_new(stream);
  guint first = tl_recording_get_generation(recording);

  add_sample(recording, 1, "before", 1);
  for (guint32 line = 0; tl_recording_get_generation(recording) == first; line++) {
    g_assert_cmpuint(line, <, 1000000);
    tl_recording_frame(recording, &(TlRecordedFrame){"filler", .line = line});
    tl_recording_bound_memory(recording);
  }
  add_sample(recording, 2, "after", 1);

  g_autoptr(TlTrace) trace = load(recording, stream);
  test_assert_rows(trace,
                   "select name from sample join stack on stack.id = stack_id "
                   "join frame on frame.id = frame_id order by ts",
                   "before\nafter");
}

static void
test_held_samples(void)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(TlRecording) recording = tl_recording_new(stream);

  tl_recording_hold_samples(recording, 5);
  g_autoptr(TlTrace) cut_short = load(recording, stream);
  test_assert_rows(cut_short, "select kind, count from problem", "lost_samples|5");

  tl_recording_hold_samples(recording, 0);
  g_autoptr(TlTrace) whole = load(recording, stream);
  test_assert_rows(whole, "select kind from problem", "");
}

/* Records of the kernel, all on CPU 0 */

#define PARENT 10

typedef struct {
  TlPerfTask task;
  TlPerfCommon at;
} TaskRecord;

static void
switch_thread(TlThreads *threads, gint64 time, int pid, int tid, guint16 direction)
{
  struct {
    TlPerfRecord header;
    TlPerfCommon at;
  } record = {{PERF_RECORD_SWITCH, direction, sizeof record}, {pid, tid, time}};

  tl_threads_switch(threads, &record.header);
}

/* The parent starts a thread at @start, and sleeps while that runs for @length and is sampled. */
static void
live(TlRecording *recording, TlThreads *threads, gint64 start, int pid, int tid, gint64 length)
{
  TaskRecord record = {{{.size = sizeof record}, pid, PARENT, tid}, {PARENT, PARENT, start}};

  tl_threads_fork(threads, &record.task);
  switch_thread(threads, start + 1, PARENT, PARENT, PERF_RECORD_MISC_SWITCH_OUT);
  switch_thread(threads, start + 2, pid, tid, 0);
  tl_recording_add_sample(recording, &(TlRecordedSample){start + 3, pid, tid});
  record.at = (TlPerfCommon){pid, tid, start + 2 + length};
  tl_threads_exit(threads, &record.task);
  switch_thread(threads, start + 3 + length, PARENT, PARENT, 0);
}

static TlTrace *
record_lives(void)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(TlRecording) recording = tl_recording_new(stream);
  TlThreads *threads = tl_threads_new(recording, false);

  live(recording, threads, 100, PARENT, 11, 10);
  live(recording, threads, 200, 11, 11, 20);
  live(recording, threads, 300, 11, 11, 30);
  live(recording, threads, 400, PARENT, 11, 40);
  tl_threads_free(threads);
  return load(recording, stream);
}

static void
test_reused_tid(void)
{
  g_autoptr(TlTrace) trace = record_lives();

  test_assert_rows(trace,
                   "select pid, sample.ts, sum(dur) from thread join process using (upid) "
                   "join sample using (utid) join sched using (utid) group by utid order by 2",
                   "10|103|10\n11|203|20\n11|303|30\n10|403|40");
  test_assert_rows(trace, "select count(*), count(distinct upid) from thread where tid = 11",
                   "4|3");
}

static void
test_invents_no_wakeups(void)
{
  g_autoptr(TlTrace) trace = record_lives();

  test_assert_rows(trace,
                   "select distinct waker.tid, woken.tid from thread_state "
                   "join thread woken using (utid) join thread waker on waker.utid = waker_utid",
                   "10|11");
}

static void
test_foreign_vdso(void)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(TlRecording) recording = tl_recording_new(stream);
  TlSiteFinder *finder = tl_site_finder_new(recording, NULL);
  const guint64 starts[] = {0x7ffc00000000, 0xf7f00000};

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
    tl_site_finder_add_mapping(finder, getpid(),
                               (TlMapping){starts[i], starts[i] + 4096, 0, "[vdso]"});
    g_assert_cmpint(tl_site_finder_find(finder, getpid(), starts[i]).module->binary != NULL, ==,
                    starts[i] > G_MAXUINT32 || GLIB_SIZEOF_VOID_P == 4);
  }
  tl_site_finder_free(finder);
}

static void
test_host_command(void)
{
  TlRecordRequest launch = {"my out", (const char *[]){"./app", "it's", "", "$HOME", NULL},
                            .python = true, .rate = 50};
  g_autofree char *launching = tl_record_request_to_host_command(&launch);
  g_autofree char *attaching =
      tl_record_request_to_host_command(&(TlRecordRequest){"out", .pid = 7, .jit = true});

  g_assert_cmpstr(launching, ==,
                  "tracelane-cli record -o 'my out' --python --rate 50 -- "
                  "./app 'it'\\''s' '' '$HOME'");
  g_assert_cmpstr(attaching, ==, "tracelane-cli record -o out --jit --pid 7");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/recording/rows", test_rows);
  g_test_add_func("/recording/forgets-ids", test_forgets_ids);
  g_test_add_func("/recording/held-samples", test_held_samples);
  g_test_add_func("/recording/reused-tid", test_reused_tid);
  g_test_add_func("/recording/invents-no-wakeups", test_invents_no_wakeups);
  g_test_add_func("/recording/foreign-vdso", test_foreign_vdso);
  g_test_add_func("/recording/host-command", test_host_command);
  return g_test_run();
}
