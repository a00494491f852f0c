#include "load/stream.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

G_DECLARE_FINAL_TYPE(TlStream, tl_stream, TL, STREAM, GInputStream)

struct _TlStream {
  GInputStream parent;
  TlReadFunc read;
  gpointer state;
  GDestroyNotify free_state;
};

G_DEFINE_FINAL_TYPE(TlStream, tl_stream, G_TYPE_INPUT_STREAM)

static gssize
tl_stream_read(GInputStream *stream, void *buffer, gsize size, GCancellable *cancellable,
               GError **error)
{
  TlStream *self = TL_STREAM(stream);
  return self->read(self->state, buffer, size, cancellable, error);
}

static void
tl_stream_finalize(GObject *object)
{
  TlStream *self = TL_STREAM(object);

  if (self->free_state)
    self->free_state(self->state);
  G_OBJECT_CLASS(tl_stream_parent_class)->finalize(object);
}

static void
tl_stream_class_init(TlStreamClass *class)
{
  G_OBJECT_CLASS(class)->finalize = tl_stream_finalize;
  G_INPUT_STREAM_CLASS(class)->read_fn = tl_stream_read;
}

static void
tl_stream_init(TlStream *self)
{
}

GInputStream *
tl_stream_new(TlReadFunc read, gpointer state, GDestroyNotify free_state)
{
  TlStream *self = g_object_new(tl_stream_get_type(), NULL);

  self->read = read;
  self->state = state;
  self->free_state = free_state;
  return G_INPUT_STREAM(self);
}

void
tl_set_cut_error(GError **error, const char *kind, guint64 offset)
{
  g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("the %s data is cut short at byte %llu"), kind,
              (unsigned long long)offset);
}

void
tl_set_invalid_error(GError **error, const char *kind, guint64 offset, const char *cause)
{
  g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("the %s data is damaged near byte %llu: %s"),
              kind, (unsigned long long)offset, cause);
}

static void
pass_on_cancel(GCancellable *leader, gpointer follower)
{
  g_cancellable_cancel(follower);
}

gulong
tl_cancel_along(GCancellable *leader, GCancellable *follower)
{
  return leader ? g_cancellable_connect(leader, G_CALLBACK(pass_on_cancel), follower, NULL) : 0;
}
