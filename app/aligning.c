#include "aligning.h"

#include "base/time-text.h"
#include "base/units.h"
#include "controls.h"
#include "load/inputs.h"
#include "telling.h"

#include <glib/gi18n-lib.h>

#define LIST_WIDTH 520

bool
tl_tab_can_align(TlTab *tab)
{
  return tl_tab_get_view(tab) && tl_tab_can_reload(tab) && tl_tab_get_paths(tab)[1];
}

/* The dialog has an entry for each path, which is NULL if that has no times. */
static GPtrArray *
entries_of(AdwMessageDialog *dialog)
{
  return g_object_get_data(G_OBJECT(dialog), "entries");
}

static bool
read_shift(GtkEditable *entry, gint64 *shift)
{
  g_autofree char *text = g_strstrip(g_strdup(entry ? gtk_editable_get_text(entry) : ""));
  TlTime time = {0};
  bool valid = !*text || tl_time_parse(text, &time, NULL);

  *shift = time.nanoseconds;
  return valid;
}

static void
check_entries(AdwMessageDialog *dialog)
{
  const GPtrArray *entries = entries_of(dialog);
  bool all_valid = true;

  for (guint i = 0; i < entries->len; i++) {
    gint64 shift;
    bool valid = read_shift(entries->pdata[i], &shift);

    if (entries->pdata[i])
      (valid ? gtk_widget_remove_css_class : gtk_widget_add_css_class)(entries->pdata[i], "error");
    all_valid &= valid;
  }
  adw_message_dialog_set_response_enabled(dialog, "align", all_valid);
}

static void
apply_shifts(AdwMessageDialog *dialog, const char *response, TlTab *tab)
{
  const GPtrArray *entries = entries_of(dialog);
  g_autofree gint64 *shifts = g_new(gint64, entries->len);

  for (guint i = 0; i < entries->len; i++)
    read_shift(entries->pdata[i], &shifts[i]);
  tl_tab_shift(tab, shifts);
}

static void
fill_entry(GSimpleAction *action, GVariant *shift, gpointer entry)
{
  g_autofree char *text = tl_time_print(g_variant_get_int64(shift));

  gtk_editable_set_text(entry, text);
}

static void
offer_shift(GMenu *menu, const char *label, __int128 shift)
{
  g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);

  g_menu_item_set_action_and_target(item, "shift.fill", "x",
                                    (gint64)CLAMP(shift, -TL_MAX_TIME, TL_MAX_TIME));
  g_menu_append_item(menu, item);
}

static GtkWidget *
make_offers(const TlSource *source, const TlSource *other, const TlScope *range, GtkWidget *entry)
{
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GMenu) menu = g_menu_new();
  __int128 shift = source->shift;

  if (source->has_suggestion)
    offer_shift(menu, _("Timed with the _Monotonic Clock"), source->suggested_shift);
  offer_shift(menu, _("_Start Together"), shift + other->start - source->start);
  offer_shift(menu, _("_End Together"), shift + other->end - source->end);
  if (range->ranged) {
    offer_shift(menu, _("Ea_rlier by the Selected Range"), shift - (range->to - range->from));
    offer_shift(menu, _("_Later by the Selected Range"), shift + (range->to - range->from));
  }
  offer_shift(menu, _("_No Shift"), 0);

  GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "menu-model", menu, "tooltip-text",
                                   _("Usual Shifts"), NULL);
  tl_set_accessible_name(button, _("Usual Shifts"));
  g_action_map_add_action_entries(G_ACTION_MAP(actions), &(GActionEntry){"fill", fill_entry, "x"},
                                  1, entry);
  gtk_widget_insert_action_group(button, "shift", G_ACTION_GROUP(actions));
  return button;
}

static GtkWidget *
make_row(const TlSource *source, const TlScope *range)
{
  g_autofree char *name = g_path_get_basename(source->name);
  g_autofree char *title = tl_markup_of(name);
  g_autofree char *span =
      /* Translators: a length of time, and when it starts. */
      g_strdup_printf(_("%s from %s"),
                      tl_format_duration((double)(source->end - source->start)).text,
                      tl_format_duration((double)(source->start - range->trace->start)).text);

  return g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "title-lines", 1, "subtitle", span,
                      "focusable", FALSE, NULL);
}

static GtkWidget *
add_entry(AdwActionRow *row, const TlSource *source, const TlSource *other, const TlScope *range)
{
  g_autofree char *text = tl_time_print(
      source->in_doubt && source->has_suggestion ? source->suggested_shift : source->shift);
  GtkWidget *entry = g_object_new(GTK_TYPE_ENTRY, "text", text, "width-chars", 22, "xalign", 1.0F,
                                  "activates-default", TRUE, NULL);
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "valign", GTK_ALIGN_CENTER, "css-classes",
                             (const char *[]){"linked", NULL}, NULL);

  gtk_accessible_update_relation(GTK_ACCESSIBLE(entry), GTK_ACCESSIBLE_RELATION_LABELLED_BY, row,
                                 NULL, -1);
  gtk_box_append(box, entry);
  gtk_box_append(box, make_offers(source, other, range, entry));
  adw_action_row_add_suffix(row, GTK_WIDGET(box));
  return entry;
}

/* The first trace with times besides @source, or else that. */
static const TlSource *
find_other(const GArray *inputs, const TlSource *source)
{
  for (guint i = 0; i < inputs->len; i++) {
    const TlSource *other = &g_array_index(inputs, TlInput, i).source;
    if (other != source && other->timed)
      return other;
  }
  return source;
}

static GtkWidget *
make_list(AdwMessageDialog *dialog, const TlScope *range)
{
  g_autoptr(GArray) inputs = tl_list_inputs(range->trace);
  GtkListBox *list = tl_boxed_list_new();

  for (guint i = 0; i < inputs->len; i++) {
    const TlSource *source = &g_array_index(inputs, TlInput, i).source;
    if (!source->timed)
      continue;

    GtkWidget *row = make_row(source, range);
    GtkWidget *entry = add_entry(ADW_ACTION_ROW(row), source, find_other(inputs, source), range);
    entries_of(dialog)->pdata[source->input] = entry;
    g_signal_connect_swapped(entry, "changed", G_CALLBACK(check_entries), dialog);
    gtk_list_box_append(list, row);
  }

  GtkWidget *scrolled = tl_dialog_list_wrap(list);
  gtk_widget_set_size_request(scrolled, LIST_WIDTH, -1);
  return scrolled;
}

void
tl_tab_ask_for_shifts(TlTab *tab)
{
  TlViewState *state = tl_trace_view_get_state(tl_tab_get_view(tab));
  AdwMessageDialog *dialog = tl_question_new(
      tab, _("Align Traces"),
      _("A shift, such as -20ms, is added to each trace’s times. Threads with the same ids are "
        "joined where the traces then overlap."),
      "align", _("_Align"));
  GPtrArray *entries = g_ptr_array_new();

  g_ptr_array_set_size(entries, (int)g_strv_length((GStrv)tl_tab_get_paths(tab)));
  g_object_set_data_full(G_OBJECT(dialog), "entries", entries, (GDestroyNotify)g_ptr_array_unref);
  adw_message_dialog_set_extra_child(dialog, make_list(dialog, tl_view_state_get_scope(state)));
  g_signal_connect_object(dialog, "response::align", G_CALLBACK(apply_shifts), tab, 0);
  gtk_window_present(GTK_WINDOW(dialog));
  if (entries->pdata[entries->len - 1])
    gtk_widget_grab_focus(entries->pdata[entries->len - 1]);
}
