#include "panels/source-chooser.h"

#include "controls.h"
#include "store/describe.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define MAX_LABEL_CHARS 24
#define MAX_NAME_BYTES 100
#define FEW_THREADS 12

struct _TlSourceChooser {
  GtkBox parent_instance;

  GtkDropDown *sources;
  /* "All Threads" takes the place of TL_IDLE_UTID, so a thread's id is its position plus 1. */
  GtkDropDown *threads;
  GArray *offers;
  bool chosen;
  bool showing;
};

G_DEFINE_FINAL_TYPE(TlSourceChooser, tl_source_chooser, GTK_TYPE_BOX)

static guint changed_signal;

static void
selected_changed(TlSourceChooser *self, GParamSpec *spec, GtkDropDown *drop_down)
{
  if (self->showing)
    return;
  self->chosen |= drop_down == self->sources;
  g_signal_emit(self, changed_signal, 0);
}

static void
bind_label(GtkListItemFactory *factory, GtkListItem *item)
{
  const char *line = gtk_string_object_get_string(gtk_list_item_get_item(item));

  gtk_list_item_set_child(item, g_object_new(GTK_TYPE_LABEL, "label", line, "xalign", 0.0F,
                                             "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                                             MAX_LABEL_CHARS, "single-line-mode", TRUE, NULL));
}

/* Takes @name. The open list is as wide as its longest name. */
static void
add_name(GtkStringList *names, char *name)
{
  gtk_string_list_take(names, tl_short_line_of(name, MAX_NAME_BYTES));
  g_free(name);
}

static GtkDropDown *
add_drop_down(TlSourceChooser *self, GtkStringList *names, const char *label)
{
  GtkWidget *widget = tl_drop_down_new(names);
  GtkDropDown *drop_down = GTK_DROP_DOWN(widget);
  g_autoptr(GtkListItemFactory) shortening = gtk_signal_list_item_factory_new();

  /* Names come from the trace, and the button must not grow with them. */
  g_signal_connect(shortening, "bind", G_CALLBACK(bind_label), NULL);
  gtk_drop_down_set_list_factory(drop_down, gtk_drop_down_get_factory(drop_down));
  gtk_drop_down_set_factory(drop_down, shortening);

  gtk_widget_set_visible(widget, g_list_model_get_n_items(G_LIST_MODEL(names)) > 2);
  tl_set_accessible_name(widget, label);
  g_signal_connect_object(widget, "notify::selected", G_CALLBACK(selected_changed), self,
                          G_CONNECT_SWAPPED);
  gtk_box_append(GTK_BOX(self), widget);
  return drop_down;
}

GtkWidget *
tl_source_chooser_new(const TlTrace *trace)
{
  TlSourceChooser *self = g_object_new(TL_TYPE_SOURCE_CHOOSER, "spacing", 6, NULL);
  GtkStringList *threads = gtk_string_list_new((const char *[]){_("All Threads"), NULL});

  for (TlUtid utid = TL_IDLE_UTID + 1; !trace->timed && utid < trace->thread_limit; utid++)
    add_name(threads, tl_describe_thread(trace, utid));
  self->sources = add_drop_down(self, gtk_string_list_new(NULL), _("Slices or samples"));
  self->threads = add_drop_down(self, threads, _("Thread"));
  gtk_drop_down_set_enable_search(self->threads, trace->thread_limit > FEW_THREADS);
  return GTK_WIDGET(self);
}

bool
tl_source_chooser_get_source(TlSourceChooser *self, TlCallSource *source)
{
  if (self->chosen)
    *source =
        g_array_index(self->offers, TlCallOffer, gtk_drop_down_get_selected(self->sources)).source;
  return self->chosen;
}

TlScope *
tl_source_chooser_narrow(TlSourceChooser *self, TlScope *scope)
{
  guint position = gtk_drop_down_get_selected(self->threads);

  if (position == 0 || position == GTK_INVALID_LIST_POSITION)
    return tl_scope_ref(scope);
  return tl_scope_new_thread(scope->trace, TL_IDLE_UTID + position);
}

void
tl_source_chooser_show(TlSourceChooser *self, const TlTrace *trace, GArray *offers,
                       TlCallSource shown)
{
  GtkStringList *names = GTK_STRING_LIST(gtk_drop_down_get_model(self->sources));

  self->showing = true;
  for (guint i = 0; i < offers->len; i++) {
    TlCallSource source = g_array_index(offers, TlCallOffer, i).source;

    if (!self->offers)
      add_name(names, tl_describe_call_source(trace, source));
    if (tl_call_source_equal(source, shown))
      gtk_drop_down_set_selected(self->sources, i);
  }
  self->showing = false;
  if (!self->offers)
    self->offers = g_array_ref(offers);
  gtk_widget_set_visible(GTK_WIDGET(self->sources), offers->len > 1);
}

static void
tl_source_chooser_finalize(GObject *object)
{
  g_clear_pointer(&TL_SOURCE_CHOOSER(object)->offers, g_array_unref);
  G_OBJECT_CLASS(tl_source_chooser_parent_class)->finalize(object);
}

static void
tl_source_chooser_class_init(TlSourceChooserClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = tl_source_chooser_finalize;
  changed_signal = g_signal_new("changed", TL_TYPE_SOURCE_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
}

static void
tl_source_chooser_init(TlSourceChooser *self)
{
}
