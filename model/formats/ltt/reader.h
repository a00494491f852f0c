/* Walks the blocks of a stream file and the events in them. */
#pragma once

#include "formats/ltt/losses.h"
#include "formats/ltt/payload.h"

typedef struct {
  const TlLttEventType *type;
  guint32 id;
  guint64 cycles;
  /* In the file. */
  guint64 offset;
  TlLttPayload payload;
} TlLttEvent;

typedef void (*TlLttEventFunc)(const TlLttEvent *event, gpointer data);

/* Calls @func for each event that is whole and described; it can add to the schema. This fails
 * only if the file cannot be read. */
bool tl_ltt_read_events(const TlLttStream *stream, const TlLttSchema *schema, TlLttLosses *losses,
                        TlLttEventFunc func, gpointer data, GError **error);
/* The same for each of the streams that hold definitions. */
bool tl_ltt_read_definitions(const TlLttFiles *files, const TlLttSchema *schema,
                             TlLttEventFunc func, gpointer data, GError **error);

/* The event's values, or NULL unless it has at least @count. */
static inline const TlLttValue *
tl_ltt_event_values(const TlLttEvent *event, gsize count)
{
  const TlBuffer *values = &event->payload.values;
  return tl_buffer_count(values, TlLttValue) < count ? NULL : tl_buffer_items(values, TlLttValue);
}
