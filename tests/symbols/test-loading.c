#include "build/kernel/script.h"
#include "formats/perfetto/protobuf.h"
#include "load/load.h"
#include "sample.h"

#define BASE 0x70000000
#define SLICES "select name from slice order by ts"
#define FRAMES                                                                                     \
  "select group_concat(text, ' ') from (select f.name || ':' || coalesce(f.line, '') as text "     \
  "from stack k join frame f on f.id = k.frame_id order by k.id)"

/* The lines of a script, each a nanosecond after the one before. */
typedef struct {
  GString *lines;
  int ts;
  /* 0 leaves the context out. */
  int pid;
} Script;

static void G_GNUC_PRINTF(2, 3) add(Script *script, const char *format, ...)
{
  va_list arguments;

  if (!script->lines)
    script->lines = g_string_new(NULL);
  g_string_append_printf(script->lines, "%d 0 ", ++script->ts);
  va_start(arguments, format);
  g_string_append_vprintf(script->lines, format, arguments);
  va_end(arguments);
  if (script->pid)
    g_string_append_printf(script->lines, " context.vpid=%d", script->pid);
  g_string_append_printf(script->lines, " context.vtid=%d\n", script->pid + 1);
}

/* @event is such as "lttng_ust_lib:load". */
static void
add_file(Script *script, const char *event, const char *path, int base)
{
  g_autoptr(GString) id = g_string_new(NULL);

  for (gsize i = 0; i < strlen(SAMPLE_ID); i++)
    g_string_append_printf(id, " build_id[%d]=%d", (int)i, (guint8)SAMPLE_ID[i]);
  add(script, "%s baddr=%d memsz=65536 path=%s", event, base, path);
  add(script, "%.*s:build_id baddr=%d%s", (int)strcspn(event, ":"), event, base, id->str);
}

static void
add_dump(Script *script, const char *path, int base)
{
  add(script, "lttng_ust_statedump:start");
  add_file(script, "lttng_ust_statedump:bin_info", path, base);
  add(script, "lttng_ust_statedump:end");
}

static void
add_call(Script *script, guint64 address)
{
  add(script, "lttng_ust_cyg_profile:func_entry addr=%" G_GUINT64_FORMAT, address);
  add(script, "lttng_ust_cyg_profile:func_exit addr=%" G_GUINT64_FORMAT, address);
}

static TlTrace *
run(Script *script)
{
  g_autofree char *lines = g_string_free(script->lines, FALSE);

  return test_run_script(TL_TRACER_LTTNG_USERSPACE, lines);
}

/* From here, the sample's C++ function has the address that sample_outer() has from BASE. */
static int
shifted_base(void)
{
  return (int)(BASE + sample_get()->outer - sample_get()->cpp);
}

static void
test_functions(void)
{
  Script script = {.pid = 10};

  add_dump(&script, SAMPLE_PATH, BASE);
  add_call(&script, BASE + sample_get()->outer);
  add_call(&script, BASE + sample_get()->cpp);
  add_call(&script, 0x1000);

  g_autoptr(TlTrace) trace = run(&script);
  test_assert_rows(trace,
                   "select s.name, s.dur, f.file like '%/sample-library.c' and f.line > 0 "
                   "from slice s left join stack k on k.id = s.stack_id "
                   "left join frame f on f.id = k.frame_id order by s.ts",
                   "sample_outer|1|1\nshop::Cart::total|1|1\n0x1000|1|NULL");
  test_assert_rows(trace, PROBLEMS, "unknown_binary|1");
}

static void
test_fixed_addresses(void)
{
  Script script = {.pid = 10};

  add_file(&script, "lttng_ust_statedump:bin_info", SAMPLE_PATH " is_pic=0", 256);
  add_call(&script, sample_get()->outer);

  g_autoptr(TlTrace) trace = run(&script);
  test_assert_rows(trace, SLICES, "sample_outer");
}

static void
test_processes_and_exec(void)
{
  guint64 address = BASE + sample_get()->outer;
  Script script = {.pid = 10};

  add_call(&script, address);
  add_dump(&script, SAMPLE_PATH, BASE);
  script.pid = 20;
  add_dump(&script, SAMPLE_PATH, shifted_base());
  add_call(&script, address);
  script.pid = 10;
  add_call(&script, address);
  add_dump(&script, SAMPLE_PATH, 2 * 65536);
  add_call(&script, address);

  g_autoptr(TlTrace) trace = run(&script);
  test_assert_rows(trace, "select iif(name like '0x%', '?', name) from slice order by ts",
                   "sample_outer\nshop::Cart::total\nsample_outer\n?");
}

static void
test_reused_address(void)
{
  guint64 address = BASE + sample_get()->outer;
  Script script = {.pid = 10};

  add_file(&script, "lttng_ust_dl:dlopen", SAMPLE_PATH, BASE);
  add_call(&script, address);
  add(&script, "lttng_ust_dl:dlclose baddr=%d", BASE);
  add_call(&script, address); /* A destructor. */
  add(&script, "lttng_ust_lib:unload baddr=%d", BASE);
  add_call(&script, address); /* A constructor. */
  add_file(&script, "lttng_ust_lib:load", SAMPLE_PATH, shifted_base());
  add_call(&script, address);

  g_autoptr(TlTrace) trace = run(&script);
  test_assert_rows(trace, SLICES,
                   "sample_outer\nsample_outer\nshop::Cart::total\nshop::Cart::total");
}

static void
assert_unnamed(Script *script, const char *problems)
{
  add_call(script, BASE + sample_get()->outer);

  g_autoptr(TlTrace) trace = run(script);
  test_assert_rows(trace, "select name like '0x%' from slice", "1");
  test_assert_rows(trace, PROBLEMS, problems);
}

static void
test_no_names(void)
{
  Script mismatched = {.pid = 10};
  Script missing = {.pid = 10};
  Script without_id = {.pid = 10};
  Script without_pids = {0};

  add_dump(&mismatched, OTHER_SAMPLE_PATH, BASE);
  assert_unnamed(&mismatched, "mismatched_binary|1");
  add_dump(&missing, "/nowhere/sample.so", BASE);
  assert_unnamed(&missing, "missing_binary|1");
  add(&without_id, "lttng_ust_statedump:bin_info baddr=%d memsz=65536 path=" SAMPLE_PATH, BASE);
  assert_unnamed(&without_id, "unknown_binary|1");
  add_dump(&without_pids, SAMPLE_PATH, BASE);
  add_dump(&without_pids, SAMPLE_PATH, BASE);
  assert_unnamed(&without_pids, "unknown_binary|1");
}

static void
test_tracepoint_place(void)
{
  Script script = {0};

  add_dump(&script, SAMPLE_PATH, BASE);
  add(&script, "app:step context.ip=%d", (int)(BASE + sample_get()->after_probe));
  add(&script, "app:step context.ip=4096");

  g_autoptr(TlTrace) trace = run(&script);
  test_assert_rows(trace, FRAMES, sample_get()->probe_frames);
  test_assert_rows(trace, "select count(*) from sample", "1");
}

static void
test_kernel_backtrace(void)
{
  Script script = {.pid = 10};
  g_autofree char *kernel = g_strdup_printf(
      "9 0 syscall_entry_read context.tid=11 context.pid=10 context.callstack_user[0]=16 "
      "context.callstack_user[1]=%d\n",
      (int)(BASE + sample_get()->after_probe));
  g_autofree char *expected = g_strconcat(sample_get()->probe_frames, " 0x10:", NULL);

  add_dump(&script, SAMPLE_PATH, BASE);

  g_autofree char *lines = g_string_free(script.lines, FALSE);
  TestScript scripts[] = {{{TL_TRACER_LTTNG_USERSPACE}, lines}, {{TL_TRACER_LTTNG_KERNEL}, kernel}};
  g_autoptr(TlTrace) trace = test_run_scripts(scripts, G_N_ELEMENTS(scripts));
  test_assert_rows(trace, FRAMES, expected);
}

static TlTrace *
load_perfetto(const char *binary, const char *folder)
{
  g_autofree char *packets = g_strdup_printf("{10:1 13:1 12{16{1:1 2:'" SAMPLE_ID
                                             "'} 17{1:1 2:'%s'} 19{1:1 2:1 7:1} 6{1:1 3:1 4:%d} "
                                             "7{1:1 2:1}}} {10:1 8:5 66{2:10 3:11 4:1}}",
                                             binary, (int)sample_get()->after_probe - 1);
  g_autoptr(GByteArray) bytes = test_encode(packets);
  const char *folders[] = {folder, NULL};
  TlLoadInput input = {test_write_file("trace", bytes->data, bytes->len)};

  return tl_load(&input, 1, &(TlLoadOptions){.symbol_folders = folders}, NULL, NULL);
}

static void
assert_perfetto(const char *binary, const char *folder, bool is_named, const char *problems)
{
  g_autoptr(TlTrace) trace = load_perfetto(binary, folder ? test_path(folder) : NULL);

  if (is_named)
    test_assert_rows(trace, FRAMES, sample_get()->probe_frames);
  else
    test_assert_rows(trace, "select name like '0x%' from frame", "1");
  test_assert_rows(trace, PROBLEMS, problems);
}

static void
test_perfetto(void)
{
  sample_copy(SAMPLE_PATH, "--only-keep-debug", "right/sample.debug");
  sample_copy(OTHER_SAMPLE_PATH, "", "wrong/sample.so");
  assert_perfetto(SAMPLE_PATH, NULL, true, "");
  assert_perfetto(OTHER_SAMPLE_PATH, NULL, false, "mismatched_binary|1");
  assert_perfetto("/nowhere/sample.so", NULL, false, "");
  assert_perfetto("/nowhere/sample.so", "right", true, "");
  assert_perfetto("/nowhere/sample.so", "wrong", false, "missing_binary|1");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/symbols/lttng/functions", test_functions);
  g_test_add_func("/symbols/lttng/fixed-addresses", test_fixed_addresses);
  g_test_add_func("/symbols/lttng/processes-and-exec", test_processes_and_exec);
  g_test_add_func("/symbols/lttng/reused-address", test_reused_address);
  g_test_add_func("/symbols/lttng/no-names", test_no_names);
  g_test_add_func("/symbols/lttng/tracepoint-place", test_tracepoint_place);
  g_test_add_func("/symbols/lttng/kernel-backtrace", test_kernel_backtrace);
  g_test_add_func("/symbols/perfetto", test_perfetto);
  return g_test_run();
}
