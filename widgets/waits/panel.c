#include "analysis/waits/rows.h"
#include "paint/layout.h"
#include "store/describe.h"
#include "telling.h"
#include "waits/panel-private.h"
#include "waits/share-bar.h"

#include <glib/gi18n-lib.h>

#define MAX_OFFERED_THREADS 1000
#define FEW_THREADS 12
#define MAX_NAME_BYTES 40
#define MAX_SENTENCE_BYTES 1000

G_DEFINE_FINAL_TYPE(TlWaitsPanel, tl_waits_panel, TL_TYPE_LAZY_PANEL)

static TlWaits *
get_waits(TlWaitsPanel *self)
{
  return tl_view_state_get_waits(tl_lazy_panel_get_state(self));
}

/* Showing */

static void
set_shortened(GtkLabel *label, const char *text, gsize max_size)
{
  g_autofree char *line = tl_short_line_of(text ? text : "", max_size);

  gtk_label_set_text(label, line);
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

/* Takes @summary, which can be NULL. */
static void
set_summary(TlWaitsPanel *self, TlWaitSummary *summary)
{
  adw_bin_set_child(self->bar, summary ? tl_share_bar_new(summary) : NULL);
  g_clear_pointer(&self->summary, tl_wait_summary_free);
  self->summary = summary;
  if (!summary)
    return;

  set_shortened(self->sentence, summary->sentence, MAX_SENTENCE_BYTES);
  set_shortened(self->caveat, summary->caveat, MAX_SENTENCE_BYTES);
  g_autofree char *tooltip = tl_break_long_words(gtk_label_get_text(self->sentence));
  gtk_widget_set_tooltip_text(GTK_WIDGET(self->sentence), tooltip);
}

static void
show_hint(TlWaitsPanel *self, const char *title, const char *text)
{
  tl_lazy_panel_give_up_focus(TL_LAZY_PANEL(self));
  set_summary(self, NULL);
  tl_table_view_set_rows(self->steps, NULL);
  tl_label_set_line(self->hint_title, title);
  tl_label_set_line(self->hint, text);
  gtk_stack_set_visible_child_name(self->pages, "hint");
}

static void
tl_waits_panel_refresh(TlLazyPanel *panel)
{
  TlWaitsPanel *self = TL_WAITS_PANEL(panel);
  const TlTrace *trace = tl_view_state_get_trace(tl_lazy_panel_get_state(self));

  if (get_waits(self))
    return;
  if (trace->kinds[TL_KIND_STATE].n_rows == 0)
    show_hint(self, _("This Trace Has No Wakeups"),
              _("To see what threads wait for, record sched_switch and sched_waking with LTTng, "
                "ftrace, perf or Perfetto, or thread states with Instruments."));
  else
    show_hint(self, _("Why Was It Waiting?"),
              _("Select a thread’s slice, a sleep or a range, and press Y."));
}

/* Asking */

typedef struct {
  TlTrace *trace;
  TlWaitQuestion question;
  /* From the worker. */
  TlWaits *waits;
  TlWaitSummary *summary;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  g_clear_pointer(&request->summary, tl_wait_summary_free);
  g_clear_pointer(&request->waits, tl_waits_unref);
  tl_trace_unref(request->trace);
  g_free(request);
}

static gpointer
find_answer(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;
  TlWaitQuestion question = request->question;

  request->waits =
      tl_waits_new(request->trace, question.utid, question.from, question.to, cancellable);
  if (request->waits)
    request->summary = tl_wait_summary_new(request->waits, cancellable);
  return request;
}

static void
show_answer(gpointer owner, gpointer result, const GError *error)
{
  TlWaitsPanel *self = owner;
  Request *request = result;
  g_autoptr(TlRowSource) rows = tl_wait_rows_new(request->waits);
  g_autofree char *thread = tl_describe_thread(request->trace, request->question.utid);
  guint32 longest = g_array_index(request->summary->shares, TlWaitShare, 0).longest;

  tl_view_state_set_waits(tl_lazy_panel_get_state(self), request->waits);
  set_summary(self, g_steal_pointer(&request->summary));
  set_shortened(self->thread, self->offered->len > 1 ? NULL : thread, MAX_NAME_BYTES);
  gtk_widget_set_visible(GTK_WIDGET(self->chooser), self->offered->len > 1);
  gtk_stack_set_visible_child_name(self->pages, "answer");

  tl_table_view_set_rows(self->steps, NULL);
  tl_table_view_set_rows(self->steps, rows);
  tl_table_view_select(self->steps, longest);
  tl_table_view_centre_selected(self->steps);
  tl_step_panes_show(self->panes, request->waits, longest);

  /* One thread of many can be anywhere on the timeline. */
  if (self->offered->len > 1)
    tl_view_state_reveal_moment(tl_lazy_panel_get_state(self), request->question.from,
                                TL_OWNER_THREAD(request->question.utid));
}

static void
ask_about_chosen_thread(TlWaitsPanel *self)
{
  static const TlJob job = {find_answer, free_request, NULL, show_answer};
  if (!self->offered)
    return;

  Request request = {tl_trace_ref(tl_view_state_get_trace(tl_lazy_panel_get_state(self))),
                     self->question};
  request.question.utid =
      g_array_index(self->offered, TlUtid, gtk_drop_down_get_selected(self->chooser));
  tl_job_start(&self->asking, &job, g_memdup2(&request, sizeof request), self);
}

/* Takes @threads. */
static void
offer_threads(TlWaitsPanel *self, const TlTrace *trace, GArray *threads)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);

  for (guint i = 0; i < threads->len; i++) {
    g_autofree char *name = tl_describe_thread(trace, g_array_index(threads, TlUtid, i));

    gtk_string_list_take(names, tl_short_line_of(name, MAX_NAME_BYTES));
  }
  g_clear_pointer(&self->offered, g_array_unref);
  gtk_drop_down_set_model(self->chooser, G_LIST_MODEL(names));
  gtk_drop_down_set_enable_search(self->chooser, threads->len > FEW_THREADS);
  self->offered = threads;
}

/* Sets the times of @question, and returns the threads that it can be about. */
static GArray *
read_selection(TlViewState *state, TlWaitQuestion *question)
{
  const TlScope *scope = tl_view_state_get_scope(state);
  TlItem item = tl_view_state_get_item(state);
  bool is_own = item.lane && tl_view_state_get_item_trace(state) == scope->trace;

  *question = is_own ? tl_wait_question_of_item(scope->trace, item) : (TlWaitQuestion){0};
  if (!question->utid && scope->ranged && scope->from < scope->to) {
    *question = (TlWaitQuestion){0, scope->from, scope->to};
    return tl_wait_threads_in(scope, MAX_OFFERED_THREADS);
  }
  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(TlUtid)), &question->utid,
                             question->utid && scope->trace->kinds[TL_KIND_STATE].n_rows > 0);
}

void
tl_waits_panel_ask(TlWaitsPanel *self)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  g_autoptr(GArray) threads = read_selection(state, &self->question);

  if (threads->len > 0) {
    offer_threads(self, tl_view_state_get_trace(state), g_steal_pointer(&threads));
    ask_about_chosen_thread(self);
  } else {
    tl_job_cancel(&self->asking);
    tl_view_state_set_waits(state, NULL);
  }
}

/* Back to the timeline */

static void
reveal_step(TlWaitsPanel *self, guint index)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  TlWaits *waits = get_waits(self);
  const TlWaitStep *step = tl_waits_step(waits, index);

  tl_step_panes_show(self->panes, waits, index);
  if (step->has_state)
    tl_view_state_reveal_item(state, tl_wait_step_state(waits->trace, step));
  else
    tl_view_state_reveal_moment(state, step->ts, TL_OWNER_THREAD(step->utid));
}

static void
activate_reveal(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlWaitsPanel *self = TL_WAITS_PANEL(widget);
  guint32 index = g_variant_get_uint32(parameter);

  if (get_waits(self) && index < tl_waits_count(get_waits(self))) {
    tl_table_view_select(self->steps, index);
    reveal_step(self, index);
  }
}

static void
activate_clear(GtkWidget *widget, const char *action, GVariant *parameter)
{
  tl_view_state_set_waits(tl_lazy_panel_get_state(widget), NULL);
}

static void
pin_thread(TlWaitsPanel *self, TlLayout *layout, TlUtid utid)
{
  const TlLane *states = tl_layout_trace(layout)->threads[utid].states;
  TlBand *band = states ? tl_layout_find_lane(layout, states).band : NULL;

  if (band && !band->pinned) {
    band->pinned = true;
    g_ptr_array_add(self->pinned, band);
    /* The chain is on the states, and deep slices would push the other threads out of sight. */
    if (tl_band_can_fold(band) && !band->folded) {
      band->folded = true;
      g_ptr_array_add(self->folded, band);
    }
  }
}

static void
on_pin_toggled(TlWaitsPanel *self)
{
  TlViewState *state = tl_lazy_panel_get_state(self);
  TlLayout *layout = tl_view_state_get_layout(state);
  const TlWaits *waits = get_waits(self);

  for (guint i = 0; i < self->pinned->len; i++)
    ((TlBand *)self->pinned->pdata[i])->pinned = false;
  for (guint i = 0; i < self->folded->len; i++)
    ((TlBand *)self->folded->pdata[i])->folded = false;
  g_ptr_array_set_size(self->pinned, 0);
  g_ptr_array_set_size(self->folded, 0);
  if (waits && gtk_toggle_button_get_active(self->pin_button)) {
    const GArray *shares = self->summary->shares;

    pin_thread(self, layout, waits->utid);
    for (guint i = 0; i < shares->len; i++)
      pin_thread(self, layout,
                 tl_waits_step(waits, g_array_index(shares, TlWaitShare, i).longest)->utid);
  }
  tl_layout_arrange(layout);
  tl_view_state_layout_changed(state);
}

static void
unpin(TlWaitsPanel *self)
{
  gtk_toggle_button_set_active(self->pin_button, FALSE);
}

/* The widget */

static gboolean
tl_waits_panel_grab_focus(GtkWidget *widget)
{
  TlWaitsPanel *self = TL_WAITS_PANEL(widget);

  return self->summary && gtk_widget_grab_focus(GTK_WIDGET(self->steps));
}

static void
tl_waits_panel_dispose(GObject *object)
{
  TlWaitsPanel *self = TL_WAITS_PANEL(object);

  tl_job_cancel(&self->asking);
  g_clear_pointer(&self->offered, g_array_unref);
  G_OBJECT_CLASS(tl_waits_panel_parent_class)->dispose(object);
  g_clear_pointer(&self->summary, tl_wait_summary_free);
  g_clear_pointer(&self->pinned, g_ptr_array_unref);
  g_clear_pointer(&self->folded, g_ptr_array_unref);
}

static void
tl_waits_panel_class_init(TlWaitsPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = tl_waits_panel_dispose;
  TL_LAZY_PANEL_CLASS(klass)->refresh = tl_waits_panel_refresh;
  widget_class->grab_focus = tl_waits_panel_grab_focus;
  gtk_widget_class_install_action(widget_class, "waits.reveal", "u", activate_reveal);
  gtk_widget_class_install_action(widget_class, "waits.clear", NULL, activate_clear);
}

static void
tl_waits_panel_init(TlWaitsPanel *self)
{
  self->pinned = g_ptr_array_new();
  self->folded = g_ptr_array_new();
}

GtkWidget *
tl_waits_panel_new(TlViewState *state)
{
  TlWaitsPanel *self = g_object_new(TL_TYPE_WAITS_PANEL, NULL);

  tl_lazy_panel_follow(TL_LAZY_PANEL(self), state, "waits-changed");
  tl_waits_panel_add_parts(self);
  g_signal_connect_swapped(self->chooser, "notify::selected", G_CALLBACK(ask_about_chosen_thread),
                           self);
  g_signal_connect_swapped(self->pin_button, "toggled", G_CALLBACK(on_pin_toggled), self);
  g_signal_connect_swapped(self->steps, "row-activated", G_CALLBACK(reveal_step), self);
  /* A hidden panel is not refreshed, but the tracks that it pinned can be seen. */
  g_signal_connect_object(state, "waits-changed", G_CALLBACK(unpin), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET(self);
}
