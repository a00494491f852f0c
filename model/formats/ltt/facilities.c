#include "formats/ltt/facilities.h"

#include "base/error.h"
#include "formats/ltt/eventdefs.h"
#include "formats/ltt/marker-format.h"
#include "formats/ltt/reader.h"

#include <glib/gi18n-lib.h>

/* The largest stock file has some tens of kilobytes. */
#define LARGEST_DESCRIPTION (4 << 20)
#define CORE_FACILITY 0

#define LOAD_FORMAT                                                                                \
  "name %s checksum #4x%u id #4u%u int_size #4u%u long_size #4u%u pointer_size #4u%u "             \
  "size_t_size #4u%u has_alignment #4u%u"

enum {
  FIELD_NAME,
  FIELD_CHECKSUM,
  FIELD_ID,
  FIELD_ABI,
};

typedef struct {
  /* NULL text if the id was never loaded. */
  TlSpan name;
  guint32 checksum;
  const TlLttAbi *abi;
} Facility;

typedef struct {
  TlLttSchema *schema;
  const TlLttFiles *files;
  const TlFolder *folder;
  TlBuilder *builder;
  const TlLttType *load_fields;
  Facility facilities[G_MAXUINT8 + 1];
} Loader;

static TlLttEventType *
define_core_event(Loader *loader, guint8 id, const char *name, const TlLttType *fields)
{
  return tl_ltt_schema_define(loader->schema, 0, tl_ltt_facility_event_id(CORE_FACILITY, id),
                              tl_span("core"), tl_span(name), fields, NULL);
}

/* The core facility has to be read before any load, so the format fixes its layout. */
static void
define_core(Loader *loader)
{
  TlLttSchema *schema = loader->schema;
  guint8 id = 0;

  loader->load_fields = tl_ltt_parse_marker_format(schema, LOAD_FORMAT);
  define_core_event(loader, id++, "facility_load", loader->load_fields);
  define_core_event(loader, id++, "facility_unload",
                    tl_ltt_parse_marker_format(schema, "id #4u%u"));
  define_core_event(loader, id++, "time_heartbeat", tl_ltt_parse_marker_format(schema, ""));
  if (loader->files->header.minor == 8) {
    const TlLttType *fields = tl_ltt_parse_marker_format(schema, "tsc %llu");
    define_core_event(loader, id++, "time_heartbeat_full", fields)->sets_cycles = true;
  }
  define_core_event(loader, id, "state_dump_facility_load", loader->load_fields);
}

static void
read_load(const TlLttEvent *event, gpointer data)
{
  Loader *loader = data;
  const TlLttValue *values = tl_ltt_event_values(event, FIELD_ABI + TL_LTT_N_ABI_VALUES);

  if (event->type->fields != loader->load_fields || !values ||
      values[FIELD_ID].integer > G_MAXUINT8)
    return;

  Facility *facility = &loader->facilities[values[FIELD_ID].integer];

  if (!facility->name.text)
    *facility = (Facility){tl_ltt_schema_copy(loader->schema, values[FIELD_NAME].string),
                           values[FIELD_CHECKSUM].integer,
                           tl_ltt_read_abi(loader->schema, &values[FIELD_ABI])};
}

/* The start of the paths of the descriptions. */
static char *
eventdefs_path(const TlLttFiles *files)
{
  return g_strdup_printf("%.*seventdefs/", (int)files->root.size, files->root.text);
}

static char *
description_path(const TlLttFiles *files, TlSpan name)
{
  static const char *const architectures[] = {
      "", "_i386", "_ppc", "_sh", "_s390", "_mips", "_arm", "_ppc64", "_x86_64", "_c2", "_powerpc"};
  g_autofree char *eventdefs = eventdefs_path(files);
  guint32 architecture = files->header.architecture;

  if (!tl_span_has_suffix(name, "_arch") || architecture >= G_N_ELEMENTS(architectures))
    architecture = 0;
  return g_strconcat(eventdefs, name.text, architectures[architecture], ".xml", NULL);
}

static void
define_events(Loader *loader, guint8 facility_id, const char *path, GBytes *description)
{
  const Facility *facility = &loader->facilities[facility_id];
  TlSpan text = {g_bytes_get_data(description, NULL), g_bytes_get_size(description)};
  guint bad_line;
  const TlLttType *events = tl_ltt_parse_eventdefs(loader->schema, text, &bad_line);
  const TlLttMember *event = events->members;

  if (bad_line)
    tl_builder_problem(loader->builder, "bad_description", 1,
                       _("%s cannot be read from line %u on; the events described there are "
                         "skipped."),
                       path, bad_line);
  else if (tl_ltt_facility_checksum(facility->name, events) != facility->checksum)
    tl_builder_problem(loader->builder, "wrong_checksum", 1,
                       _("%s is not the description that the tracer was built with; fields may be "
                         "wrong."),
                       path);

  for (guint id = 0; event && id <= G_MAXUINT8; id++, event = event->next)
    tl_ltt_schema_define(loader->schema, 0, tl_ltt_facility_event_id(facility_id, id),
                         facility->name, event->name, event->type, facility->abi);
}

static bool
describe_facility(Loader *loader, guint8 id, GError **error)
{
  const Facility *facility = &loader->facilities[id];
  g_autofree char *path = description_path(loader->files, facility->name);
  const TlFile *file = tl_folder_find(loader->folder, path);

  if (!facility->abi) {
    tl_builder_problem(
        loader->builder, "bad_description", 1,
        _("The facility %s was loaded with impossible sizes; its events are skipped."),
        facility->name.text);
    return true;
  }
  if (!file || file->size == 0 || file->size > LARGEST_DESCRIPTION) {
    tl_builder_problem(loader->builder, "bad_description", 1,
                       _("%s is missing, empty or too large; its events are skipped."), path);
    return true;
  }

  g_autoptr(GBytes) description = tl_file_load(file, error);
  if (description)
    define_events(loader, id, path, description);
  return description != NULL;
}

static bool
check_eventdefs(const TlLttFiles *files, const TlFolder *folder, GError **error)
{
  g_autofree char *eventdefs = eventdefs_path(files);

  for (gsize i = 0; i < folder->n_files; i++) {
    if (g_str_has_prefix(folder->files[i]->path, eventdefs))
      return true;
  }
  g_set_error_literal(error, TL_ERROR, TL_ERROR_DAMAGED,
                      _("this LTT trace has no eventdefs folder, which says what its events are"));
  return false;
}

bool
tl_ltt_load_facilities(TlLttSchema *schema, const TlLttFiles *files, const TlFolder *folder,
                       TlBuilder *builder, GError **error)
{
  Loader loader = {schema, files, folder, builder};

  define_core(&loader);
  if (!check_eventdefs(files, folder, error) ||
      !tl_ltt_read_definitions(files, schema, read_load, &loader, error))
    return false;
  for (guint id = CORE_FACILITY + 1; id <= G_MAXUINT8; id++) {
    if (loader.facilities[id].name.text && !describe_facility(&loader, id, error))
      return false;
  }
  return true;
}
