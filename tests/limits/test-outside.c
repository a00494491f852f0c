/* Nothing in a trace makes the program write a file, read another or open a socket. */
#include "confined.h"
#include "load/inputs.h"

#define WRITING "O_WRONLY|O_RDWR|O_CREAT|^\\d+ +(mkdir|link|symlink|rename|mknod|chmod|truncate)"
#define TEMPORARY_FILE "/tracelane-\\w{6}\""

/* The file that each trace names. */
static const char *
write_bait(void)
{
  return test_write_file("bait", "[{\"ph\":\"i\",\"ts\":1}]", -1);
}

static void
assert_stays_inside(const char *path, const char *pattern)
{
  g_autofree char *strace =
      g_strdup_printf("export ASAN_OPTIONS=detect_leaks=0\n"
                      "set -- strace -f -s 4096 -e trace=%%file,%%network -o '%s'",
                      test_path("calls"));
  g_autofree char *calls = NULL;

  assert_confined_load_says(strace, path, pattern);
  g_assert_true(g_file_get_contents(test_path("calls"), &calls, NULL, NULL));
  g_assert_nonnull(strstr(calls, path));

  g_auto(GStrv) lines = g_strsplit(calls, "\n", -1);
  for (GStrv line = lines; *line; line++) {
    if (strstr(*line, "bait") || strstr(*line, " socket(") ||
        (g_regex_match_simple(WRITING, *line, 0, 0) &&
         !g_regex_match_simple(TEMPORARY_FILE, *line, 0, 0)))
      g_error("%s", *line);
  }
}

static void
test_archive(gconstpointer format)
{
  g_autoptr(GBytes) json = slices_json(2);
  const char *bait = write_bait();
  g_autofree char *climbing = g_strconcat("../../../../../../..", bait, NULL);
  bool has_hard_links = GPOINTER_TO_INT(format) != ARCHIVE_FORMAT_ZIP;
  Member members[] = {{bait, json},
                      {climbing, json},
                      {"symbolic", .symbolic_link = bait},
                      {"folder", .symbolic_link = test_path(".")},
                      {"folder/bait", json},
                      {has_hard_links ? "hard" : NULL, .hard_link = bait},
                      {NULL}};
  g_autoptr(GBytes) archive = pack_archive(GPOINTER_TO_INT(format), members);

  assert_stays_inside(write_bytes("archive", archive), "^1$");
}

typedef struct {
  const char *name;
  /* With BAIT for that file's path. */
  const char *text;
  const char *pattern;
} Text;

static void
test_text(gconstpointer data)
{
  const Text *input = data;
  g_autoptr(GString) text = g_string_new(input->text);

  g_assert_cmpuint(g_string_replace(text, "BAIT", write_bait(), 0), >, 0);
  assert_stays_inside(test_write_file("trace", text->str, -1), input->pattern);
}

#define ROWS(cell)                                                                                 \
  "<trace-query-result><node><row><sample-time>1</sample-time>" cell "</row></node>"               \
  "</trace-query-result>"

int
main(int argc, char **argv)
{
  static const Text texts[] = {
      {"/outside/xml/entity",
       "<!DOCTYPE a [<!ENTITY e SYSTEM 'file://BAIT'>]>" ROWS("<string>&e;</string>"), "trace: "},
      {"/outside/xml/parameter-entity", "<!DOCTYPE a [<!ENTITY % e SYSTEM 'BAIT'> %e;]>" ROWS(""),
       "trace: "},
      {"/outside/xml/doctype", "<!DOCTYPE a SYSTEM 'BAIT'>" ROWS(""), "cannot be read past line 1"},
      {"/outside/xml/include",
       "<?xml-stylesheet href='BAIT'?><?oasis-xml-catalog catalog='BAIT'?>" ROWS(
           "<i:include xmlns:i='http://www.w3.org/2001/XInclude' href='BAIT'/>"),
       "^1$"},
      {"/outside/paths/folded", "main (BAIT:1);run (BAIT:2) 1\n", "^1$"},
      {"/outside/paths/v8",
       "{\"nodes\":[{\"id\":1,\"callFrame\":{\"url\":\"file://BAIT\"}}],\"samples\":[1]}", "^1$"},
  };

  test_init(&argc, &argv);
  g_test_add_data_func("/outside/tar", GINT_TO_POINTER(ARCHIVE_FORMAT_TAR_PAX_RESTRICTED),
                       test_archive);
  g_test_add_data_func("/outside/zip", GINT_TO_POINTER(ARCHIVE_FORMAT_ZIP), test_archive);
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
    g_test_add_data_func(texts[i].name, &texts[i], test_text);
  return g_test_run();
}
