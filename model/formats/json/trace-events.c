#include "formats/json/trace-events.h"

#include <glib/gi18n-lib.h>

const TlPhaseMeaning tl_phase_meanings[G_MAXUINT8 + 1] = {
    ['X'] = {TL_PHASE_OF_SLICE, TL_PHASE_WHOLE},
    ['B'] = {TL_PHASE_OF_SLICE, TL_PHASE_BEGIN},
    ['E'] = {TL_PHASE_OF_SLICE, TL_PHASE_END},
    ['i'] = {TL_PHASE_OF_INSTANT},
    ['I'] = {TL_PHASE_OF_INSTANT},
    ['R'] = {TL_PHASE_OF_INSTANT},
    ['b'] = {TL_PHASE_OF_ASYNC, TL_PHASE_BEGIN},
    ['e'] = {TL_PHASE_OF_ASYNC, TL_PHASE_END},
    ['n'] = {TL_PHASE_OF_ASYNC, TL_PHASE_WHOLE},
    ['S'] = {TL_PHASE_OF_ASYNC, TL_PHASE_BEGIN, .named_id = true},
    ['F'] = {TL_PHASE_OF_ASYNC, TL_PHASE_END, .named_id = true},
    ['T'] = {TL_PHASE_OF_ASYNC, TL_PHASE_WHOLE, .named_id = true},
    ['p'] = {TL_PHASE_OF_ASYNC, TL_PHASE_WHOLE, .named_id = true},
    ['s'] = {TL_PHASE_OF_FLOW, .role = TL_FLOW_LEAVES},
    ['t'] = {TL_PHASE_OF_FLOW, .role = TL_FLOW_ARRIVES | TL_FLOW_LEAVES},
    ['f'] = {TL_PHASE_OF_FLOW, .role = TL_FLOW_ARRIVES},
    ['C'] = {TL_PHASE_OF_COUNTER},
    ['P'] = {TL_PHASE_OF_SAMPLE},
    ['M'] = {TL_PHASE_OF_METADATA},
};

TlKey
tl_event_key(TlBuilder *builder, TlBuffer *scratch, TlKeyScope scope, const void *id, gsize size)
{
  scratch->size = 0;
  tl_buffer_append(scratch, &scope, sizeof scope);
  if (size)
    tl_buffer_append(scratch, id, size);
  return tl_builder_key(builder, scratch->data, scratch->size);
}

TlTrackId
tl_instants_track(TlBuilder *builder, TlUpid upid)
{
  return tl_builder_track(builder, TL_KIND_SLICE, TL_OWNER_PROCESS(upid),
                          tl_builder_text(builder, _("Instants")));
}

void
tl_report_unknown_phases(TlBuilder *builder, const guint64 counts[TL_N_PHASE_LETTERS])
{
  for (gsize phase = 0; phase < TL_N_PHASE_LETTERS; phase++) {
    if (counts[phase] > 0)
      tl_builder_problem(builder, "unsupported_phase", counts[phase],
                         _("Events of phase “%c” are not shown."), (char)phase);
  }
}
