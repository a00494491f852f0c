#include "importers.h"

#include "load/load.h"
#include "packed-folder.h"
#include "support/invariants.h"

static TlImport
begin_import(void)
{
  TlImport import = {tl_builder_new()};

  tl_builder_begin_source(import.builder, "input", 0);
  return import;
}

/* Takes @error. */
static void
finish_import(TlImport *import, bool imported, GError *error)
{
  g_autoptr(TlBuilder) builder = import->builder;
  g_autoptr(TlTrace) trace = imported ? tl_builder_finish(builder, NULL, &error) : NULL;

  g_assert_true(!trace != !error);
  if (trace)
    test_assert_invariants(trace);
  g_clear_error(&error);
}

void
fuzz_import_stream(const FuzzTarget *target, const char *bytes, gsize size)
{
  for (gsize i = 0; i < G_N_ELEMENTS(target->formats) && target->formats[i]; i++) {
    if (size == 0 || size > TL_HEAD_SIZE || !target->formats[i]->recognise_stream(bytes, size))
      continue;

    g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(bytes, size, NULL);
    TlImport import = begin_import();
    GError *error = NULL;
    bool imported = target->formats[i]->import_stream(&import, stream, &error);

    finish_import(&import, imported, error);
    return;
  }
}

void
fuzz_import_folder(const FuzzTarget *target, const char *bytes, gsize size)
{
  g_autoptr(GPtrArray) files = fuzz_split_files(bytes, size);
  TlFolder folder = {(const TlFile *const *)files->pdata, files->len};

  if (files->len == 0 || !target->formats[0]->recognise_folder(&folder))
    return;

  TlImport import = begin_import();
  GError *error = NULL;
  bool imported = target->formats[0]->import_folder(&import, &folder, &error);

  finish_import(&import, imported, error);
}

void
fuzz_load(const FuzzTarget *target, const char *bytes, gsize size)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(bytes, size, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlTrace) trace = tl_load(&(TlLoadInput){"input", 0, stream}, 1, NULL, NULL, &error);

  g_assert_true(!trace != !error);
  if (trace)
    test_assert_invariants(trace);
  else
    g_assert_true(g_utf8_validate(error->message, -1, NULL) && !strchr(error->message, '\n'));
}
