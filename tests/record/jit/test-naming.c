/* This program plays both the recorder and the recorded runtime. */
#include "describe.h"
#include "jitdump-writer.h"
#include "record/clock.h"
#include "record/jit/collector-file.h"
#include "record/jit/intel-api.h"
#include "record/jit/jit.h"
#include "traces.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

/* Above the kernel's limit, so no real process has them. */
#define UNUSED_PID (getpid() + (1 << 23))
#define CHILD_PID (getpid() + (1 << 24))
#define N_THREADS 4
#define N_LOADS 500

typedef struct {
  TlJit *jit;
  void *collector;
  unsigned (*notify)(unsigned type, const void *data);
  /* What has come back since the last check, with commas between. */
  GString *answers;
  char *perf_map;
} Fixture;

static void
separate(GString *answers)
{
  g_string_append(answers, answers->len ? ", " : "");
}

static void
name_sample(const void *sample, gsize size, gpointer data)
{
  Fixture *fixture = data;
  const char *module;

  separate(fixture->answers);
  describe_frames(fixture->answers, tl_jit_resolve(fixture->jit, *(guint64 *)sample, &module));
  if (!g_str_equal(module, "[jit]"))
    g_string_append_printf(fixture->answers, " in %s", module);
}

static void
note_problem(const char *kind, guint64 count, const char *message, gpointer data)
{
  Fixture *fixture = data;

  separate(fixture->answers);
  g_string_append_printf(fixture->answers, "%d %s", (int)count, kind);
}

static void
start(Fixture *fixture)
{
  g_clear_pointer(&fixture->jit, tl_jit_free);
  fixture->jit = tl_jit_new(&(TlJitCallbacks){name_sample, note_problem, fixture}, NULL);
}

static void
set_up(Fixture *fixture, gconstpointer data)
{
  start(fixture);

  g_auto(GStrv) environment = tl_jit_extend_environment(fixture->jit, NULL);
  g_setenv(TL_COLLECTOR_FOLDER_VARIABLE,
           g_environ_getenv(environment, TL_COLLECTOR_FOLDER_VARIABLE), TRUE);
  fixture->collector =
      dlopen(g_environ_getenv(environment, sizeof(void *) == 8 ? "INTEL_JIT_PROFILER64"
                                                               : "INTEL_JIT_PROFILER32"),
             RTLD_NOW);
  fixture->notify = dlsym(fixture->collector, "NotifyEvent");
  fixture->answers = g_string_new(NULL);
  fixture->perf_map = g_strdup_printf("/tmp/perf-%d.map", UNUSED_PID);

  unsigned (*initialize)(void) = dlsym(fixture->collector, "Initialize");
  g_assert_cmpuint(initialize(), ==, 1);
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
  tl_jit_free(fixture->jit);
  g_assert_false(g_file_test(g_getenv(TL_COLLECTOR_FOLDER_VARIABLE), G_FILE_TEST_EXISTS));
  dlclose(fixture->collector);
  g_string_free(fixture->answers, TRUE);
  g_unlink(fixture->perf_map);
  g_free(fixture->perf_map);
}

static void
submit(Fixture *fixture, gint32 pid, gint64 time, guint64 address)
{
  tl_jit_submit(fixture->jit, pid, time, &address, sizeof address);
}

static void
assert_answers(Fixture *fixture, const char *expected)
{
  g_assert_cmpstr(fixture->answers->str, ==, expected);
  g_string_truncate(fixture->answers, 0);
}

/* Returns a time after the event. */
static gint64
notify(Fixture *fixture, unsigned type, const void *data)
{
  g_assert_cmpuint(fixture->notify(type, data), ==, 1);
  return tl_recording_now();
}

static gint64
load(Fixture *fixture, guint32 id, const char *name, gsize address)
{
  return notify(fixture, TL_INTEL_LOAD, &(TlIntelLoad){id, name, GSIZE_TO_POINTER(address), 16});
}

static void
test_every_event(Fixture *fixture, gconstpointer data)
{
  static const TlIntelLine lines[] = {{0, 1}, {9, 1}, {16, 2}};
  const void *address = GSIZE_TO_POINTER(1000);
  gint64 times[8] = {tl_recording_now()};

  times[1] = notify(fixture, TL_INTEL_LOAD,
                    &(TlIntelLoad){1, "one", address, 16, 3, lines, .file = "one.c"});
  notify(fixture, TL_INTEL_UPDATE_V2, &address);
  times[2] = notify(fixture, TL_INTEL_INLINE, &(TlIntelInline){2, 1, "inner", address, 16});
  times[3] = notify(fixture, TL_INTEL_UPDATE,
                    &(TlIntelLoad){1, NULL, address, 16, 1, &(TlIntelLine){16, 7}});
  times[4] = notify(fixture, TL_INTEL_UNLOAD, &(guint32){1});
  times[5] = notify(fixture, TL_INTEL_LOAD_V2,
                    &(TlIntelLoadV2){3, "two", address, 16, .file = "two.c", .module = "engine"});
  notify(fixture, TL_INTEL_SHUTDOWN, NULL);
  times[6] = notify(fixture, TL_INTEL_LOAD_V3, &(TlIntelLoadV2){4, "three", address, 16});
  times[7] = load(fixture, 5, "nowhere", 0);
  g_assert_cmpuint(fixture->notify(TL_INTEL_LOAD, NULL), ==, 0);

  for (gsize i = 0; i < G_N_ELEMENTS(times); i++)
    submit(fixture, getpid(), times[i], 1009);
  tl_jit_finish(fixture->jit);
  assert_answers(fixture, "?, one:one.c:2, one:one.c:2 inner, one:one.c:7, ?, two:two.c in engine, "
                          "three, three, 1 jit_record");
}

static gpointer
load_many(gpointer fixture)
{
  static gint next_id = 1;

  for (int i = 0; i < N_LOADS; i++) {
    guint id = g_atomic_int_add(&next_id, 1);
    g_autofree char *name = g_strdup_printf("%0*u", (int)id, id);

    load(fixture, id, name, (gsize)id * 16);
  }
  return NULL;
}

static void
test_threads(Fixture *fixture, gconstpointer data)
{
  GThread *threads[N_THREADS];

  for (int i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new("compiler", load_many, fixture);
  for (int i = 0; i < N_THREADS; i++)
    g_thread_join(threads[i]);
  for (guint id = 1; id <= N_THREADS * N_LOADS; id++) {
    g_autofree char *name = g_strdup_printf("%0*u", (int)id, id);

    submit(fixture, getpid(), tl_recording_now(), (gsize)id * 16);
    assert_answers(fixture, name);
  }
}

static void
test_fork_and_exec(Fixture *fixture, gconstpointer data)
{
  load(fixture, 1, "shared", 100);

  gint64 forked = load(fixture, 2, "dropped", 200);
  pid_t child = fork();
  if (child == 0) {
    notify(fixture, TL_INTEL_UNLOAD, &(guint32){2});
    load(fixture, 3, "child", 300);
    _exit(0);
  }
  load(fixture, 3, "parent", 300);
  load(fixture, 4, "later", 400);
  waitpid(child, NULL, 0);

  tl_jit_note_fork(fixture->jit, getpid(), child, forked);
  for (guint64 address = 100; address <= 400; address += 100) {
    submit(fixture, getpid(), tl_recording_now(), address);
    submit(fixture, child, tl_recording_now(), address);
  }
  assert_answers(fixture, "shared, shared, dropped, ?, parent, child, later, ?");

  tl_jit_note_exec(fixture->jit, getpid(), tl_recording_now());
  gint64 time = load(fixture, 1, "fresh", 200);
  submit(fixture, getpid(), time, 100);
  submit(fixture, getpid(), time, 200);
  assert_answers(fixture, "?, fresh");
}

static void
append(const char *path, const char *bytes, gsize size)
{
  int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0600);

  g_assert_cmpint(write(fd, bytes, size), ==, size);
  close(fd);
}

static void
test_late_jitdump(Fixture *fixture, gconstpointer data)
{
  const char *path = test_write_file("jit-1.dump", "", 0);
  g_autoptr(GString) dump = dump_new(0);

  dump_load(dump, 10, 1000, 16, "first");
  dump_load(dump, 30, 1000, 16, "second");
  dump_load(dump, 50, 1000, 16, "third");
  tl_jit_note_mapping(fixture->jit, UNUSED_PID, path);
  tl_jit_note_mapping(fixture->jit, UNUSED_PID, path);
  submit(fixture, UNUSED_PID, 5, 1000);
  submit(fixture, UNUSED_PID, 20, 1000);
  submit(fixture, UNUSED_PID, 40, 1000);
  tl_jit_note_fork(fixture->jit, UNUSED_PID, CHILD_PID, 45);
  submit(fixture, UNUSED_PID, 60, 1000);
  submit(fixture, CHILD_PID, 60, 1000);
  tl_jit_note_exit(fixture->jit, CHILD_PID);
  g_assert_cmpuint(tl_jit_catch_up(fixture->jit), ==, 5);
  assert_answers(fixture, "");

  append(path, dump->str, dump->len - 3);
  tl_jit_catch_up(fixture->jit);
  assert_answers(fixture, "?, first");

  append(path, dump->str + dump->len - 3, 3);
  tl_jit_catch_up(fixture->jit);
  assert_answers(fixture, "second, second");

  tl_jit_finish(fixture->jit);
  assert_answers(fixture, "third");
}

static void
append_to_map(Fixture *fixture, const char *lines, time_t age)
{
  struct timespec written = {time(NULL) - age};

  append(fixture->perf_map, lines, strlen(lines));
  if (age)
    g_assert_no_errno(
        utimensat(AT_FDCWD, fixture->perf_map, (struct timespec[]){written, written}, 0));
}

/* Records a new process that writes @lines, and samples it at two addresses. */
static void
record_map(Fixture *fixture, const char *lines, bool truncates)
{
  start(fixture);
  tl_jit_note_exec(fixture->jit, UNUSED_PID, tl_recording_now());
  if (truncates)
    g_assert_no_errno(truncate(fixture->perf_map, 0));
  if (lines)
    append_to_map(fixture, lines, 0);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x100);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x200);
  tl_jit_finish(fixture->jit);
}

static void
test_stale_map(Fixture *fixture, gconstpointer data)
{
  append_to_map(fixture, "100 10 stale\n", 60);
  record_map(fixture, NULL, false);
  assert_answers(fixture, "?, ?, 1 jit_perf_map");
  record_map(fixture, "200 10 appended\n", false);
  assert_answers(fixture, "?, appended");

  append_to_map(fixture, "", 60);
  record_map(fixture, "100 10 written afresh\n200 10 and at more length\n", true);
  assert_answers(fixture, "written afresh, and at more length");
}

static void
test_foreign_map(Fixture *fixture, gconstpointer data)
{
  g_assert_no_errno(symlink(test_write_file("map", "100 10 linked\n", -1), fixture->perf_map));
  record_map(fixture, NULL, false);
  assert_answers(fixture, "?, ?, 1 jit_perf_map");

  g_assert_no_errno(g_unlink(fixture->perf_map));
  append_to_map(fixture, "100 10 planted\n", -60);
  if (chown(fixture->perf_map, geteuid() + 1, (gid_t)-1) != 0) {
    g_test_skip("Only root can give a file away");
    return;
  }
  record_map(fixture, NULL, false);
  assert_answers(fixture, "?, ?, 1 jit_perf_map");
}

static void
test_growing_map(Fixture *fixture, gconstpointer data)
{
  append_to_map(fixture, "", 0);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x100);
  append_to_map(fixture, "100 10 first\n100 10 sec", 0);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x100);
  tl_jit_note_fork(fixture->jit, UNUSED_PID, CHILD_PID, tl_recording_now());
  append_to_map(fixture, "ond\n", 0);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x100);
  submit(fixture, CHILD_PID, tl_recording_now(), 0x100);
  assert_answers(fixture, "?, first, second, first");
}

static void
test_map_at_exit(Fixture *fixture, gconstpointer data)
{
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x200);
  submit(fixture, CHILD_PID, tl_recording_now(), 0x200);
  append_to_map(fixture, "100 10 first\n", 0);
  submit(fixture, UNUSED_PID, tl_recording_now(), 0x100);
  g_assert_cmpuint(tl_jit_catch_up(fixture->jit), ==, 3);

  append_to_map(fixture, "200 10 second\n", 0);
  tl_jit_note_exit(fixture->jit, UNUSED_PID);
  assert_answers(fixture, "second, first");
  tl_jit_finish(fixture->jit);
  assert_answers(fixture, "?, 1 jit_silent");
}

static void
add(const char *path, void (*test)(Fixture *, gconstpointer))
{
  g_test_add(path, Fixture, NULL, set_up, test, tear_down);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  add("/jit/collector/every-event", test_every_event);
  add("/jit/collector/threads", test_threads);
  add("/jit/collector/fork-and-exec", test_fork_and_exec);
  add("/jit/jitdump/late", test_late_jitdump);
  add("/jit/perf-map/stale", test_stale_map);
  add("/jit/perf-map/foreign", test_foreign_map);
  add("/jit/perf-map/growing", test_growing_map);
  add("/jit/perf-map/at-exit", test_map_at_exit);
  return g_test_run();
}
