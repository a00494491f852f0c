#include "record/jit/collector-file.h"
#include "record/jit/intel-api.h"
#include "record/jit/parser-private.h"

static TlCodeChange
change_of(guint32 type)
{
  switch (type) {
  case TL_INTEL_LOAD:
    return TL_CODE_LOAD;
  case TL_INTEL_INLINE:
    return TL_CODE_INLINE;
  case TL_INTEL_UPDATE:
    return TL_CODE_UPDATE;
  case TL_INTEL_UNLOAD:
    return TL_CODE_UNLOAD;
  default:
    return TL_CODE_NOTHING;
  }
}

static bool
read_body(TlCodeParser *parser, const TlCollectorRecord *record, TlSpan body, TlCodeEvent *event)
{
  TlIntelLine line;

  for (guint32 i = 0; i < record->n_lines; i++) {
    if (!tl_take_bytes(&body, &line, sizeof line))
      return false;
    tl_code_parser_add_line(parser, (TlCodeLine){line.end, line.line});
  }
  return tl_take_text(&body, &event->name) && tl_take_text(&body, &event->file) &&
         tl_take_text(&body, &event->module);
}

gsize
tl_parse_collector_record(TlCodeParser *parser, TlSpan bytes, TlCodeEvent *event)
{
  TlCollectorRecord record;
  TlSpan body = bytes;

  if (!tl_take_bytes(&body, &record, sizeof record) ||
      !tl_code_parser_has_record(parser, bytes, record.record_size, sizeof record))
    return 0;

  body.size = record.record_size - sizeof record;
  *event = (TlCodeEvent){.time = record.time,
                         .id = record.id,
                         .parent_id = record.parent_id,
                         .address = record.address,
                         .size = record.size};
  if (record.id && read_body(parser, &record, body, event))
    event->change = change_of(record.type);
  parser->faults->counts[TL_JIT_SKIPPED_RECORD] += event->change == TL_CODE_NOTHING;
  return record.record_size;
}
