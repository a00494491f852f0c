#include "sample.h"
#include "symbols/elf-file.h"
#include "traces.h"

#include <glib/gstdio.h>

static const TlBuildId sample_id = {sizeof SAMPLE_ID - 1, SAMPLE_ID};

static char *
describe(TlBinary *binary, guint64 address)
{
  TlSourceFrames found = tl_binary_resolve(binary, address);
  GString *text = g_string_new(NULL);

  for (guint i = 0; i < found.count; i++)
    g_string_append_printf(text, "%s%s:%u", i ? " " : "", found.frames[i].function,
                           found.frames[i].line);
  return g_string_free(text, FALSE);
}

/* Looks for the sample at @path, with @folder of the test's own folder if that is not NULL. */
static void
assert_probe_frames(const char *path, const char *folder, const char *expected)
{
  const char *folders[] = {folder ? test_path(folder) : NULL, NULL};
  g_autoptr(TlBinaries) binaries = tl_binaries_new(folders);
  g_autoptr(GError) error = NULL;
  TlBinary *binary = tl_binaries_find(binaries, path, &sample_id, &error);

  g_assert_no_error(error);

  g_autofree char *frames = describe(binary, sample_get()->after_probe - 1);
  g_assert_cmpstr(frames, ==, expected);
}

static void
assert_not_found(const char *path, const char *kind)
{
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);

  for (int i = 0; i < 2; i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(tl_binaries_find(binaries, path, &sample_id, &error));
    g_assert_cmpstr(tl_binaries_problem_kind(error), ==, kind);
    g_assert_nonnull(strstr(error->message, path));
  }
}

static void
test_frames(void)
{
  const Sample *sample = sample_get();
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  TlBinary *binary = tl_binaries_find(binaries, SAMPLE_PATH, NULL, NULL);
  const char *file = tl_binary_resolve(binary, sample->after_probe - 1).frames[2].file;
  g_autofree Dwarf_Frame *call_frame = tl_binary_find_call_frame(binary, sample->outer);

  assert_probe_frames(SAMPLE_PATH, NULL, sample->probe_frames);
  g_assert_true(g_str_has_suffix(file, "/sample-library.c") && g_path_is_absolute(file));
  g_assert_cmpstr(tl_binary_resolve(binary, sample->cpp).frames[0].function, ==,
                  "shop::Cart::total");
  g_assert_cmpuint(tl_binary_resolve(binary, sample->data).count, ==, 0);
  g_assert_nonnull(call_frame);
}

static void
test_places(void)
{
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  TlBinary *binary = tl_binaries_find(binaries, SAMPLE_PATH, NULL, NULL);
  g_autofree char *bytes = NULL;
  guint64 address;

  g_assert_true(tl_build_id_equal(tl_binary_get_build_id(binary), &sample_id));
  g_assert_true(tl_binary_find_symbol(binary, "sample_data", &address));
  g_assert_cmpuint(address, ==, sample_get()->data);
  g_assert_true(tl_binary_find_symbol(binary, "local", &address));
  g_assert_false(tl_binary_find_symbol(binary, "getpid", &address));

  gsize n_bytes;
  g_assert_true(g_file_get_contents(SAMPLE_PATH, &bytes, &n_bytes, NULL));
  const char *data = memmem(bytes, n_bytes, "data\0\0\0\0\0\0\0\0", 12);
  g_assert_true(tl_binary_address_of_offset(binary, data - bytes, &address));
  g_assert_cmpuint(address, ==, sample_get()->data);
  g_assert_false(tl_binary_address_of_offset(binary, n_bytes - 1, &address));
}

static bool
section_has_function(const char *path, const char *section, const char *suffix)
{
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  g_autoptr(TlElfFile) file = tl_elf_file_open(path);
  TlBinary *binary = tl_binaries_find(binaries, path, NULL, NULL);
  GElf_Shdr header;

  if (!tl_elf_file_find_section(file, section, &header))
    return false;
  for (guint64 i = 0; i < header.sh_size; i++) {
    TlSourceFrames found = tl_binary_resolve(binary, header.sh_addr + i);

    if (found.count && g_str_has_suffix(found.frames[0].function, suffix))
      return true;
  }
  return false;
}

static void
test_stubs_and_vdso(void)
{
#ifdef __x86_64__
  g_assert_true(section_has_function(SAMPLE_PATH, ".plt", "getpid@plt") ||
                section_has_function(SAMPLE_PATH, ".plt.sec", "getpid@plt"));
  g_assert_true(section_has_function("[vdso]", ".text", "clock_gettime"));
#else
  g_test_skip("Stubs are named on x86-64 alone");
#endif
}

static void
test_stripped(void)
{
  assert_probe_frames(sample_copy(SAMPLE_PATH, "--strip-all", "a.so"), NULL, "sample_outer:0");
  assert_probe_frames(sample_copy(SAMPLE_PATH, "--compress-debug-sections", "b.so"), NULL,
                      sample_get()->probe_frames);
}

static void
test_embedded_symbols(void)
{
  const char *symbols = sample_copy(SAMPLE_PATH, "--only-keep-debug", "symbols");
  g_autofree char *options =
      g_strdup_printf("--strip-all --add-section '.gnu_debugdata=%s.xz'", symbols);
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  guint64 address;

  sample_run("xz '%s'", symbols);

  TlBinary *binary =
      tl_binaries_find(binaries, sample_copy(SAMPLE_PATH, options, "a.so"), NULL, NULL);
  g_assert_true(tl_binary_find_symbol(binary, "local", &address));
  g_assert_cmpstr(tl_binary_resolve(binary, address).frames[0].function, ==, "local");
}

static const char *
strip_with_link(const char *debug_path, const char *more_options)
{
  const char *debug = sample_copy(SAMPLE_PATH, "--only-keep-debug", debug_path);
  g_autofree char *options =
      g_strdup_printf("--strip-all %s '--add-gnu-debuglink=%s'", more_options, debug);

  return sample_copy(SAMPLE_PATH, options, "lib/sample.so");
}

static void
test_debug_link(void)
{
  const char *path = strip_with_link("lib/.debug/sample.debug", "");

  assert_probe_frames(path, NULL, sample_get()->probe_frames);
  sample_copy(OTHER_SAMPLE_PATH, "--only-keep-debug", "lib/.debug/sample.debug");
  assert_probe_frames(path, NULL, "sample_outer:0");
}

static void
test_link_without_build_id(void)
{
  const char *path = strip_with_link("lib/sample.debug", "-R .note.gnu.build-id");
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  g_autofree char *frames =
      describe(tl_binaries_find(binaries, path, NULL, NULL), sample_get()->after_probe - 1);

  g_assert_cmpstr(frames, ==, sample_get()->probe_frames);
  g_assert_null(tl_binaries_find_traced(binaries, path, &(TlBuildId){0},
                                        &(TlDebugLink){"sample.debug", 1}, NULL));
  g_assert_null(tl_binaries_find_traced(binaries, path, &(TlBuildId){0}, &(TlDebugLink){0}, NULL));
}

static void
test_folders(void)
{
  const char *stripped = sample_copy(SAMPLE_PATH, "--strip-all", "stripped/sample.so");

  sample_copy(OTHER_SAMPLE_PATH, "", "debug/a");
  sample_copy(SAMPLE_PATH, "--only-keep-debug", "debug/deep/down/any name");
  test_write_file("debug/notes.txt", "not a binary", -1);
  g_assert_no_errno(mkfifo(test_path("debug/pipe"), 0600));
  g_assert_no_errno(symlink(".", test_path("debug/loop")));

  assert_probe_frames(stripped, "debug", sample_get()->probe_frames);
  assert_probe_frames("/nowhere/sample.so", "debug", sample_get()->probe_frames);
  assert_probe_frames(OTHER_SAMPLE_PATH, "stripped", "sample_outer:0");
  g_assert_no_errno(g_unlink(test_path("debug/loop")));
}

static void
test_shared_debug_file(void)
{
  g_autofree char *dwz = g_find_program_in_path("dwz");

  if (!dwz) {
    g_test_skip("dwz is not installed");
    return;
  }

  const char *path = sample_copy(SAMPLE_PATH, "", "a.so");
  const char *shared = test_path("shared");
  sample_run("dwz -m '%s' -M shared '%s' '%s'", shared, path,
             sample_copy(OTHER_SAMPLE_PATH, "", "b.so"));
  assert_probe_frames(path, NULL, sample_get()->probe_frames);

  g_assert_no_errno(g_rename(shared, test_write_file("folder/moved", "", 0)));
  g_assert_no_errno(mkfifo(shared, 0600));
  assert_probe_frames(path, NULL, "sample_outer:0");
  assert_probe_frames(path, "folder", sample_get()->probe_frames);
}

static void
test_not_found(void)
{
  assert_not_found(OTHER_SAMPLE_PATH, "mismatched_binary");
  assert_not_found(test_write_file("text", "not a binary", -1), "missing_binary");
  g_assert_no_errno(mkfifo(test_path("pipe"), 0600));
  assert_not_found(test_path("pipe"), "missing_binary");
  assert_not_found(test_path("nothing"), "missing_binary");
  assert_not_found(test_path(""), "missing_binary");
}

static void
test_replaced_while_open(void)
{
  const char *path = sample_copy(SAMPLE_PATH, "", "sample.so");
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  TlBinary *first = tl_binaries_find(binaries, path, NULL, NULL);

  g_assert_true(tl_binaries_find(binaries, path, NULL, NULL) == first);
  g_assert_no_errno(truncate(path, 0));
  g_assert_cmpuint(tl_binary_resolve(first, sample_get()->outer).count, ==, 0);

  sample_copy(OTHER_SAMPLE_PATH, "", "sample.so");
  g_assert_false(tl_build_id_equal(
      tl_binary_get_build_id(tl_binaries_find(binaries, path, NULL, NULL)), &sample_id));
}

static void
test_unended_strings(void)
{
  g_autofree char *options =
      g_strdup_printf("--update-section '.debug_str=%s'", test_write_file("strings", "no end", -1));

  assert_probe_frames(sample_copy(SAMPLE_PATH, options, "a.so"), NULL, "sample_outer:0");
}

/* libdw would read these, with no check of their strings. */
static void
test_split_sections(void)
{
  static const char *const names[] = {"info", "abbrev",   "aranges", "line",     "line_str",
                                      "loc",  "loclists", "ranges",  "rnglists", "str"};
  g_autoptr(GString) options = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    g_string_append_printf(options, " --rename-section .debug_%s=.debug_%s.dwo", names[i],
                           names[i]);
  assert_probe_frames(sample_copy(SAMPLE_PATH, options->str, "a.so"), NULL, "sample_outer:0");
}

static void
test_line_without_file(void)
{
  static const char table[] =
      /* The header of DWARF 4, with no folders and no files */
      "\x25\0\0\0\4\0\x14\0\0\0\1\1\1\0\1\x0d\0\1\1\1\1\0\0\0\1\0\0\1\0\0"
      /* Line 1 of file 0, for 8 MiB of code */
      "\4\0\1\2\xff\xff\xff\3\0\1\1";
  g_autofree char *options = g_strdup_printf("--update-section '.debug_line=%s'",
                                             test_write_file("lines", table, sizeof table - 1));
  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  TlBinary *binary =
      tl_binaries_find(binaries, sample_copy(SAMPLE_PATH, options, "a.so"), NULL, NULL);
  const TlSourceFrame *frame = tl_binary_resolve(binary, sample_get()->cpp).frames;

  g_assert_cmpuint(frame->line, ==, 1);
  g_assert_cmpstr(frame->file, ==, NULL);
}

/* Of elfutils, only libdwfl can ask debuginfod. */
static void
test_no_network(void)
{
  g_autofree char *command = g_strdup_printf("nm --dynamic /proc/%d/exe", getpid());
  g_autofree char *imports = NULL;

  g_assert_true(g_spawn_command_line_sync(command, &imports, NULL, NULL, NULL));
  g_assert_nonnull(strstr(imports, " dwarf_begin_elf"));
  g_assert_null(strstr(imports, " dwfl_"));
  g_assert_null(strstr(imports, " debuginfod_"));
}

static void
test_damaged(void)
{
  const Sample *sample = sample_get();
  g_autofree char *bytes = NULL;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint n_named = 0;
  gsize size;

  g_assert_true(g_file_get_contents(SAMPLE_PATH, &bytes, &size, NULL));
  for (int round = 0; round < 300; round++) {
    g_autofree char *copy = g_memdup2(bytes, size);
    g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);

    for (int i = 0; i < 20; i++)
      copy[g_rand_int_range(random, 0, (gint32)size)] = (char)g_rand_int(random);

    TlBinary *binary =
        tl_binaries_find(binaries, test_write_file("damaged.so", copy, (gssize)size), NULL, NULL);
    for (guint64 address = sample->outer - 256; binary && address < sample->outer + 256; address++)
      n_named += tl_binary_resolve(binary, address).count;
  }
  g_assert_cmpuint(n_named, >, 0);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/symbols/binaries/frames", test_frames);
  g_test_add_func("/symbols/binaries/places", test_places);
  g_test_add_func("/symbols/binaries/stubs-and-vdso", test_stubs_and_vdso);
  g_test_add_func("/symbols/binaries/stripped", test_stripped);
  g_test_add_func("/symbols/binaries/embedded-symbols", test_embedded_symbols);
  g_test_add_func("/symbols/binaries/debug-link", test_debug_link);
  g_test_add_func("/symbols/binaries/link-without-build-id", test_link_without_build_id);
  g_test_add_func("/symbols/binaries/folders", test_folders);
  g_test_add_func("/symbols/binaries/shared-debug-file", test_shared_debug_file);
  g_test_add_func("/symbols/binaries/not-found", test_not_found);
  g_test_add_func("/symbols/binaries/replaced-while-open", test_replaced_while_open);
  g_test_add_func("/symbols/binaries/unended-strings", test_unended_strings);
  g_test_add_func("/symbols/binaries/split-sections", test_split_sections);
  g_test_add_func("/symbols/binaries/line-without-file", test_line_without_file);
  g_test_add_func("/symbols/binaries/no-network", test_no_network);
  g_test_add_func("/symbols/binaries/damaged", test_damaged);
  return g_test_run();
}
