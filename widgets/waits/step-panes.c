#include "waits/step-panes.h"

#include "analysis/waits/rows.h"
#include "job.h"
#include "table/table-view.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define MIN_PANE_WIDTH 160
#define MAX_TITLE_BYTES 200

typedef struct {
  GtkWidget *box;
  GtkLabel *title;
  TlTableView *table;
} Pane;

struct _TlStepPanes {
  GtkBox parent_instance;

  Pane panes[TL_N_WAIT_PANES];
  TlViewState *state;
  TlWaitDetails *details;
  GCancellable *job;
};

G_DEFINE_FINAL_TYPE(TlStepPanes, tl_step_panes, GTK_TYPE_BOX)

typedef struct {
  TlWaits *waits;
  guint32 index;
} Request;

static void
free_request(gpointer data)
{
  tl_waits_unref(((Request *)data)->waits);
  g_free(data);
}

static gpointer
find_details(gpointer input, GCancellable *cancellable, GError **error)
{
  const Request *request = input;

  return tl_wait_details_new(request->waits, request->index, cancellable);
}

static void
fill_pane(const Pane *pane, const TlWaitPane *content)
{
  g_autofree char *title = tl_short_line_of(content->title ? content->title : "", MAX_TITLE_BYTES);

  gtk_label_set_text(pane->title, title);
  gtk_widget_set_tooltip_text(GTK_WIDGET(pane->title), title);
  gtk_widget_set_visible(pane->box, content->title != NULL);
  /* It is cleared first, so that it forgets how it was sorted. */
  tl_table_view_set_rows(pane->table, NULL);
  tl_table_view_set_rows(pane->table, content->rows);
  tl_table_view_set_placeholder(pane->table, content->placeholder ? content->placeholder : "");
}

static void
show_details(gpointer owner, gpointer result, const GError *error)
{
  TlStepPanes *self = owner;

  g_clear_pointer(&self->details, tl_wait_details_free);
  self->details = result;
  for (TlWaitPaneKind kind = 0; kind < TL_N_WAIT_PANES; kind++)
    fill_pane(&self->panes[kind], &self->details->panes[kind]);
}

void
tl_step_panes_show(TlStepPanes *self, TlWaits *waits, guint32 index)
{
  static const TlJob job = {find_details, free_request, (GDestroyNotify)tl_wait_details_free,
                            show_details};
  Request request = {tl_waits_ref(waits), index};

  tl_job_start(&self->job, &job, g_memdup2(&request, sizeof request), self);
}

static void
on_row_activated(TlStepPanes *self, guint row, TlTableView *table)
{
  for (TlWaitPaneKind kind = 0; kind < TL_N_WAIT_PANES; kind++) {
    if (self->panes[kind].table == table)
      tl_view_state_reveal_item(self->state,
                                g_array_index(self->details->panes[kind].targets, TlItem, row));
  }
}

static void
tl_step_panes_dispose(GObject *object)
{
  TlStepPanes *self = TL_STEP_PANES(object);

  tl_job_cancel(&self->job);
  g_clear_pointer(&self->details, tl_wait_details_free);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_step_panes_parent_class)->dispose(object);
}

static void
tl_step_panes_class_init(TlStepPanesClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_step_panes_dispose;
}

static void
tl_step_panes_init(TlStepPanes *self)
{
  const char *const names[TL_N_WAIT_PANES] = {
      [TL_WAIT_PANE_SLEEPER] = _("Sleeper"),
      [TL_WAIT_PANE_WAKER] = _("Waker"),
      [TL_WAIT_PANE_CPU] = _("Threads that ran"),
  };

  gtk_box_set_homogeneous(GTK_BOX(self), TRUE);
  for (TlWaitPaneKind kind = 0; kind < TL_N_WAIT_PANES; kind++) {
    Pane *pane = &self->panes[kind];

    pane->box = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "visible",
                             FALSE, "width-request", MIN_PANE_WIDTH, NULL);
    pane->title =
        g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                     "max-width-chars", 1, "margin-start", 8, "margin-end", 8, "margin-top", 4,
                     "css-classes", (const char *[]){"caption-heading", NULL}, NULL);
    pane->table = tl_table_view_new(names[kind]);
    if (kind > 0)
      gtk_widget_add_css_class(pane->box, "selection-list");
    gtk_box_append(GTK_BOX(pane->box), GTK_WIDGET(pane->title));
    gtk_box_append(GTK_BOX(pane->box), tl_table_view_wrap(pane->table));
    gtk_box_append(GTK_BOX(self), pane->box);
    g_signal_connect_swapped(pane->table, "row-activated", G_CALLBACK(on_row_activated), self);
  }
}

TlStepPanes *
tl_step_panes_new(TlViewState *state)
{
  TlStepPanes *self = g_object_new(TL_TYPE_STEP_PANES, NULL);

  self->state = g_object_ref(state);
  return self;
}
