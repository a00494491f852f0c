#include "load/content.h"

#include "base/error.h"
#include "formats/format.h"
#include "load/decoder.h"
#include "load/read-ahead.h"
#include "load/stream.h"

#include <glib/gi18n-lib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MARK_SIZE (sizeof BYTE_ORDER_MARK - 1)

/* Reads the head of a stream, and then gives the whole stream again. */
typedef struct Layer Layer;

struct Layer {
  TlContent content;
  /* The layer that this one was decoded from, or NULL. */
  Layer *outer;
  GInputStream *source;
  TlMonitor *monitor;
  GError *error;
  bool ended;
  gsize n_buffered;
  gsize n_replayed;
  char buffer[MARK_SIZE + TL_HEAD_SIZE + 1];
  /* The same bytes, cut to the size of a head. */
  char head[TL_HEAD_SIZE + 1];
};

static bool
is_damage(const GError *error)
{
  return g_error_matches(error, TL_ERROR, TL_ERROR_DAMAGED);
}

static gsize
read_source(Layer *layer, void *buffer, gsize size, GCancellable *cancellable)
{
  gsize n_read = 0;

  if (!layer->ended) {
    g_input_stream_read_all(layer->source, buffer, size, &n_read, cancellable, &layer->error);
    layer->ended = n_read < size;
  }
  return n_read;
}

static gssize
read_layer(gpointer state, guint8 *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  Layer *layer = state;
  gsize n_read = MIN(size, layer->n_buffered - layer->n_replayed);

  memcpy(buffer, layer->buffer + layer->n_replayed, n_read);
  layer->n_replayed += n_read;
  n_read += read_source(layer, buffer + n_read, size - n_read,
                        cancellable ? cancellable : tl_monitor_get_cancellable(layer->monitor));
  return tl_content_check(&layer->content, error) ? (gssize)n_read : -1;
}

static Layer *
new_layer(GInputStream *source, Layer *outer, guint n_layers, TlMonitor *monitor)
{
  Layer *layer = g_new0(Layer, 1);

  layer->outer = outer;
  layer->source = g_object_ref(source);
  layer->monitor = monitor;
  layer->n_buffered = read_source(layer, layer->buffer, sizeof layer->buffer - 1,
                                  tl_monitor_get_cancellable(monitor));
  if (g_str_has_prefix(layer->buffer, BYTE_ORDER_MARK))
    layer->n_replayed = MARK_SIZE;

  gsize head_size = MIN(layer->n_buffered - layer->n_replayed, TL_HEAD_SIZE);
  layer->content = (TlContent){
      .head = memcpy(layer->head, layer->buffer + layer->n_replayed, head_size),
      .head_size = head_size,
      .stream = tl_stream_new(read_layer, layer, NULL),
      .n_layers = n_layers,
  };
  return layer;
}

void
tl_content_free(TlContent *content)
{
  Layer *layer = (Layer *)content;

  g_object_unref(content->stream);
  /* This ends the thread that reads the outer layer. */
  g_object_unref(layer->source);
  if (layer->outer)
    tl_content_free(&layer->outer->content);
  g_clear_error(&layer->error);
  g_free(layer);
}

TlContent *
tl_content_open(GInputStream *source, guint n_layers, TlMonitor *monitor, GError **error)
{
  g_autoptr(TlContent) content = &new_layer(source, NULL, n_layers, monitor)->content;

  while (tl_content_check(content, error)) {
    if (content->n_layers > TL_MAX_LAYERS) {
      g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                  _("it is packed more than %d times over, which is the limit"), TL_MAX_LAYERS);
      return NULL;
    }

    const TlEncoding *encoding = tl_encoding_detect(content->head, content->head_size);
    if (!encoding)
      return g_steal_pointer(&content);

    g_autoptr(GInputStream) decoder = tl_decoder_new(encoding, content->stream, monitor);
    g_autoptr(GInputStream) decoded =
        tl_read_ahead_new(decoder, tl_monitor_get_cancellable(monitor), error);
    if (!decoded)
      return NULL;
    content = &new_layer(decoded, (Layer *)content, content->n_layers + 1, monitor)->content;
  }
  return NULL;
}

GBytes *
tl_content_load(TlContent *content, gsize enough, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  char buffer[4096];

  for (gssize size = 1; size > 0 && text->len <= enough;) {
    size = g_input_stream_read(content->stream, buffer, sizeof buffer, NULL, error);
    if (size < 0)
      return NULL;
    g_string_append_len(text, buffer, size);
  }
  return g_string_free_to_bytes(g_steal_pointer(&text));
}

void
tl_content_drain(TlContent *content)
{
  Layer *layer = (Layer *)content;

  while (layer->outer && !layer->ended)
    read_source(layer, layer->buffer, TL_HEAD_SIZE, tl_monitor_get_cancellable(layer->monitor));
}

bool
tl_content_check(TlContent *content, GError **error)
{
  const Layer *layer = (Layer *)content;

  if (!layer->error || is_damage(layer->error))
    return true;
  g_propagate_error(error, g_error_copy(layer->error));
  return false;
}

const GError *
tl_content_get_damage(TlContent *content)
{
  const GError *damage = NULL;

  /* The outermost damage is the cause of the rest. Until a layer has ended, another thread is
   * reading the one around it. */
  for (const Layer *layer = (Layer *)content; layer && layer->ended; layer = layer->outer) {
    if (is_damage(layer->error))
      damage = layer->error;
  }
  return damage;
}
