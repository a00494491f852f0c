/* Under any cap on memory, a trace of any shape loads or is refused. No allocation fails. */
#include "confined.h"
#include "load/inputs.h"

#include <sys/resource.h>

#define MIB ((gsize)1 << 20)
#define REFUSAL "too large for memory"

typedef struct {
  const char *name;
  const char *start;
  /* Each # in it is the number of the repeat. */
  const char *repeated;
  guint count;
  const char *end;
  int filter;
} Shape;

#define TEXT_OF_64 "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

static const Shape shapes[] = {
    {"rows", "[", "{\"ph\":\"B\",\"ts\":-#},{\"ph\":\"E\",\"ts\":#},", 250000, "]"},
    {"names", "[", "{\"ph\":\"i\",\"ts\":1,\"name\":\"#\"},", 300000, "]"},
    {"threads", "[", "{\"ph\":\"i\",\"ts\":1,\"tid\":#},", 60000, "]"},
    {"stacks", "", "main;f#;g# 1\n", 100000, ""},
    {"arguments", "[", "{\"ph\":\"i\",\"ts\":1,\"args\":{\"k#\":\"" TEXT_OF_64 "#\"}},", 100000,
     "]"},
    {"event", "[{\"ph\":\"i\",\"ts\":1,\"name\":\"", TEXT_OF_64, 200000, "\"}]"},
    {"line", "a;b 1\na;\xff ", TEXT_OF_64, 200000, " 1\n"},
    {"zstd", "[", "{\"ph\":\"i\",\"ts\":#},", 500000, "]", ARCHIVE_FILTER_ZSTD},
    {"xz", "[", "{\"ph\":\"i\",\"ts\":#},", 1000, "]", ARCHIVE_FILTER_XZ},
};

static const char *
write_shape(const Shape *shape)
{
  GString *text = g_string_new(shape->start);
  g_auto(GStrv) parts = g_strsplit(shape->repeated, "#", -1);

  for (guint i = 0; i < shape->count; i++) {
    char number[sizeof "4294967295"];

    g_snprintf(number, sizeof number, "%u", i);
    for (char **part = parts; *part; part++)
      g_string_append(g_string_append(text, *part), part[1] ? number : "");
  }

  g_autoptr(GBytes) plain = g_string_free_to_bytes(g_string_append(text, shape->end));
  g_autoptr(GBytes) file =
      shape->filter ? compress_bytes(plain, shape->filter) : g_bytes_ref(plain);
  return write_bytes(shape->name, file);
}

static void
assert_loads_or_is_refused(const char *path, char option, guint mebibytes)
{
  g_autofree char *setup =
      g_strdup_printf("export TRACELANE_THREADS=32; ulimit -%c %u", option, mebibytes << 10);

  assert_confined_load_says(setup, path, "^ *1$|" REFUSAL);
}

static void
test_shape(gconstpointer shape)
{
  const char *path = write_shape(shape);

  for (guint cap = 120; cap < 400; cap += cap / 4)
    assert_loads_or_is_refused(path, 'v', cap);
  for (guint cap = 18; cap < 70; cap += cap / 2)
    assert_loads_or_is_refused(path, 'd', cap);
}

/* Leaves this process @room bytes of address space. */
static void
cap_address_space(gsize room)
{
  g_autofree char *pages = NULL;
  struct rlimit limit;

  g_assert_true(g_file_get_contents("/proc/self/statm", &pages, NULL, NULL));
  g_assert_no_errno(getrlimit(RLIMIT_AS, &limit));
  limit.rlim_cur = g_ascii_strtoull(pages, NULL, 10) * sysconf(_SC_PAGESIZE) + room;
  g_assert_no_errno(setrlimit(RLIMIT_AS, &limit));
}

static void
test_other_traces_stay(void)
{
  const char *large = write_shape(&(Shape){"large", "", "main;f#;g# 1\n", 600000, ""});
  g_autoptr(GBytes) small = slices_json(1000);
  g_autoptr(TlTrace) before = load_bytes(small);
  struct rlimit usual;

  g_assert_no_errno(getrlimit(RLIMIT_AS, &usual));
  cap_address_space(100 * MIB);
  test_assert_refused(large, REFUSAL ", and “ulimit -v” allows no more");

  g_autoptr(TlTrace) after = load_bytes(small);
  g_assert_cmpuint(count_slices(before), ==, 1000);
  g_assert_cmpuint(count_slices(after), ==, 1000);
  g_assert_no_errno(setrlimit(RLIMIT_AS, &usual));
}

static void
skip(void)
{
  g_test_skip("the sanitizer needs unlimited memory");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/memory-caps/other-traces-stay",
                  CAN_LIMIT_MEMORY ? test_other_traces_stay : skip);
  for (gsize i = 0; CAN_LIMIT_MEMORY && i < G_N_ELEMENTS(shapes); i++) {
    g_autofree char *path = g_strconcat("/memory-caps/", shapes[i].name, NULL);
    g_test_add_data_func(path, &shapes[i], test_shape);
  }
  return g_test_run();
}
