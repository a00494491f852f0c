/* Export Trace: the format and the range. */
#include "base/units.h"
#include "export/actions.h"
#include "export/asking.h"
#include "export/saving.h"

#include <glib/gi18n-lib.h>

enum {
  QUESTION_FORMAT,
  QUESTION_RANGE,
};

typedef enum {
  RANGE_WHOLE,
  RANGE_SELECTED,
  RANGE_VISIBLE,
} Range;

/* Returns NULL if there is no such range, or it is the whole. */
static TlScope *
find_range(TlViewState *state, Range range)
{
  TlTrace *trace = tl_view_state_get_trace(state);
  TlScope *selected = tl_view_state_get_scope(state);
  TlViewport view = tl_view_state_get_destination(state);
  gint64 from = MAX(view.start, trace->start);
  gint64 to = MIN(tl_viewport_time(view, 1), trace->end);

  if (range == RANGE_SELECTED && selected && selected->ranged)
    return tl_scope_ref(selected);
  if (range == RANGE_VISIBLE && trace->timed && from < to && to - from < trace->end - trace->start)
    return tl_scope_new(trace, from, to, NULL, 0);
  return NULL;
}

static const char *
ending(const guint *answers)
{
  return tl_export_formats[answers[QUESTION_FORMAT]].ending;
}

static void
save(TlTab *tab, const guint *answers, const char *path)
{
  TlViewState *state = tl_trace_view_get_state(tl_tab_get_view(tab));
  g_autoptr(TlScope) range = find_range(state, answers[QUESTION_RANGE]);
  g_autoptr(TlScope) whole = tl_scope_new_whole(tl_view_state_get_trace(state));

  tl_save_trace(tab, path, &tl_export_formats[answers[QUESTION_FORMAT]], range ? range : whole);
}

static void
add_range(GtkWindow *dialog, Range range, const char *title, const TlScope *scope)
{
  /* Translators: a range, such as "Whole Trace", and how long it is. */
  g_autofree char *text = g_strdup_printf(
      _("%s (%s)"), title, tl_format_duration((double)(scope->to - scope->from)).text);
  GtkCheckButton *button = tl_export_dialog_add_choice(dialog, range, text, NULL);

  if (range == RANGE_SELECTED)
    gtk_check_button_set_active(button, TRUE);
}

static void
add_ranges(GtkWindow *dialog, TlViewState *state)
{
  g_autoptr(TlScope) whole = tl_scope_new_whole(tl_view_state_get_trace(state));
  g_autoptr(TlScope) selected = find_range(state, RANGE_SELECTED);
  g_autoptr(TlScope) visible = find_range(state, RANGE_VISIBLE);

  if (!selected && !visible)
    return;
  tl_export_dialog_add_group(dialog, _("Range"));
  add_range(dialog, RANGE_WHOLE, _("Whole Trace"), whole);
  if (selected)
    add_range(dialog, RANGE_SELECTED, _("Selected Range"), selected);
  if (visible)
    add_range(dialog, RANGE_VISIBLE, _("Visible Range"), visible);
}

void
tl_export_trace(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const TlExportKind kind = {ending, save};
  TlViewState *state = tl_trace_view_get_state(tl_tab_get_view(tl_window_get_tab(window)));
  const TlTrace *trace = tl_view_state_get_trace(state);
  GtkWindow *dialog = tl_export_dialog_new(window, _("Export Trace"), &kind);

  tl_export_dialog_add_group(dialog, _("Format"));
  for (guint i = 0; tl_export_formats[i].name; i++) {
    const TlExportFormat *format = &tl_export_formats[i];
    GtkCheckButton *button =
        tl_export_dialog_add_choice(dialog, i, _(format->title), _(format->summary));

    if (g_str_equal(format->name, "folded") && !trace->samples.n_rows &&
        !trace->kinds[TL_KIND_SLICE].n_rows) {
      gtk_widget_set_sensitive(gtk_widget_get_ancestor(GTK_WIDGET(button), ADW_TYPE_ACTION_ROW),
                               FALSE);
      continue;
    }
    /* Perfetto's format would hold nothing of a profile with no times. */
    if (!trace->timed && g_str_equal(format->name, "folded")) {
      gtk_check_button_set_active(button, TRUE);
      gtk_window_set_focus(dialog,
                           gtk_widget_get_ancestor(GTK_WIDGET(button), ADW_TYPE_ACTION_ROW));
    }
  }
  add_ranges(dialog, state);
  gtk_window_present(dialog);
}
