#include "formats/perfetto/perfetto.h"

#include "formats/perfetto/annotations.h"
#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/framing.h"
#include "formats/perfetto/ftrace.h"
#include "formats/perfetto/profiles.h"
#include "formats/perfetto/track-event.h"

static void
importer_init(TlPfImporter *importer, TlBuilder *builder)
{
  *importer = (TlPfImporter){builder, .era = 1};
  tl_pf_clocks_init(&importer->clocks, &importer->tally);
  importer->boot_clock = importer->clocks.primary;
  importer->tracks = tl_pf_tracks_new();
  importer->ftrace = tl_pf_ftrace_new(builder);
  importer->annotations = tl_pf_annotations_new();
  importer->profiles = tl_pf_profiles_new();
  importer->event = g_new0(TlPfEvent, 1);
  importer->sequences = g_ptr_array_new_with_free_func((GDestroyNotify)tl_pf_sequence_free);
}

static void
importer_clear(TlPfImporter *importer)
{
  tl_pf_ftrace_free(importer->ftrace);
  tl_pf_clocks_clear(&importer->clocks);
  tl_pf_tracks_free(importer->tracks);
  tl_pf_annotations_free(importer->annotations);
  tl_pf_profiles_free(importer->profiles);
  tl_pf_event_free(importer->event);
  g_ptr_array_unref(importer->sequences);
  tl_map_clear(&importer->sequence_numbers);
  tl_buffer_clear(&importer->scratch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TlPfImporter, importer_clear)

static void
describe_clock(TlPfImporter *importer)
{
  const TlPfClock *monotonic = tl_pf_clocks_get(&importer->clocks, 0, TL_PF_CLOCK_MONOTONIC);

  if (tl_pf_clock_has_route(monotonic))
    tl_builder_set_clock(
        importer->builder,
        (TlClock){.knows_monotonic = true, .monotonic_zero = tl_pf_clock_convert(monotonic, 0)});
}

static bool
import(TlImport *import, GInputStream *stream, GError **error)
{
  g_auto(TlPfImporter) importer;

  importer_init(&importer, import->builder);
  tl_builder_set_format(import->builder, "Perfetto");
  if (!tl_pf_read_packets(&importer, stream, import->cancellable, error))
    return false;

  describe_clock(&importer);
  tl_pf_clocks_finish(&importer.clocks);
  tl_pf_finish_rows(&importer);
  tl_pf_finish_profiles(&importer);
  tl_pf_finish_tracks(&importer);
  if (!tl_pf_finish_ftrace(&importer, import->cancellable, error))
    return false;
  tl_pf_tally_report(&importer.tally, import->builder);
  return true;
}

const TlFormat tl_format_perfetto = {.recognise_stream = tl_pf_recognise, .import_stream = import};
