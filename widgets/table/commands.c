/* A table's menu: copying, saving and sorting. */
#include "base/units.h"
#include "choosing.h"
#include "controls.h"
#include "export/output.h"
#include "job.h"
#include "table/table-private.h"
#include "telling.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#define MAX_COPIED_ROWS 100000
#define MAX_MENU_COLUMNS 30

/* Some rows as they stand, for another thread. */
typedef struct {
  TlRowSource *rows;
  GBytes *order;
  guint32 first;
  guint32 end;
  char *path;
  GStrv inputs;
} Export;

static Export *
export_new(TlTableView *self)
{
  Export *export = g_new0(Export, 1);

  export->rows = tl_rows_ref(self->rows);
  export->order = self->order ? g_bytes_ref(self->order) : NULL;
  return export;
}

static void
export_free(gpointer data)
{
  Export *export = data;

  tl_rows_unref(export->rows);
  g_clear_pointer(&export->order, g_bytes_unref);
  g_free(export->path);
  g_strfreev(export->inputs);
  g_free(export);
}

/* Copying */

static gpointer
run_copy(gpointer input, GCancellable *cancellable, GError **error)
{
  Export *export = input;
  GString *text = g_string_new(NULL);

  if (export->end - export->first > 1)
    tl_rows_append_titles(export->rows, text);
  tl_rows_append_lines(export->rows, export->order, export->first, export->end, text);
  return g_string_free(text, FALSE);
}

static const TlJob copy_job = {run_copy, export_free, g_free, tl_finish_copying};

static void
copy_rows(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  if (self->cursor == TL_NO_ROW)
    return;

  Export *export = export_new(self);
  export->first = MIN(self->cursor, self->anchor);
  export->end = MAX(self->cursor, self->anchor) + 1;
  if (export->end - export->first > MAX_COPIED_ROWS) {
    g_autofree char *text =
        g_strdup_printf(_("Copied the first %s rows. Save as CSV to get them all."),
                        tl_format_count(MAX_COPIED_ROWS).text);
    export->end = export->first + MAX_COPIED_ROWS;
    tl_toast(widget, text);
  }
  tl_job_start(&self->copying, &copy_job, export, self);
}

static void
copy_cell(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;
  g_autoptr(GString) text = g_string_new(NULL);

  if (self->menu_row >= tl_table_view_count_rows(self) ||
      self->menu_column >= self->rows->n_columns)
    return;
  tl_value_append(text, tl_rows_get(self->rows, self->menu_row, self->menu_column, &scratch));
  tl_copy_text(widget, text->str);
}

static void
select_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTableView *self = TL_TABLE_VIEW(widget);

  if (tl_table_view_count_rows(self) > 0) {
    self->cursor = 0;
    self->anchor = self->rows->n_rows - 1;
    gtk_widget_queue_draw(widget);
  }
}

/* Saving. It is no TlJob, since it goes on after its tab is closed. */

static void
run_save(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Export *export = data;
  GError *error = NULL;
  g_autoptr(TlOutput) output =
      tl_output_new(export->path, (const char *const *)export->inputs, &error);

  if (output &&
      tl_rows_write_csv(export->rows, export->order, tl_output_get_stream(output), &error) &&
      tl_output_finish(output, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
finish_save(GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr(GtkWidget) table = data;
  g_autoptr(GError) error = NULL;
  const Export *export = g_task_get_task_data(G_TASK(result));
  g_autofree char *name = g_filename_display_basename(export->path);

  if (g_task_propagate_boolean(G_TASK(result), &error)) {
    g_autofree char *text = g_strdup_printf(_("Saved “%s”"), name);
    tl_toast(table, text);
  } else {
    g_autofree char *heading = g_strdup_printf(_("Could Not Save “%s”"), name);
    tl_alert(table, heading, error->message);
  }
  g_application_release(g_application_get_default());
}

static void
on_file_chosen(GtkWidget *widget, const char *const *paths)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  if (!self->rows)
    return;

  g_autoptr(GTask) task = g_task_new(NULL, NULL, finish_save, g_object_ref(self));
  Export *export = export_new(self);

  export->path = g_strdup(paths[0]);
  export->inputs = tl_dup_shown_paths(self);
  g_application_hold(g_application_get_default());
  if (self->rows->n_rows > MAX_COPIED_ROWS)
    tl_toast(self, _("Saving…"));
  g_task_set_task_data(task, export, export_free);
  g_task_run_in_thread(task, run_save);
}

static void
save(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  g_autofree char *name = g_strconcat(self->name, ".csv", NULL);

  if (self->rows)
    tl_choose_files(widget, _("Save as CSV"), GTK_FILE_CHOOSER_ACTION_SAVE, name, on_file_chosen);
}

static void
on_save_clicked(GtkWidget *table)
{
  gtk_widget_activate_action(table, "table.save", NULL);
}

GtkWidget *
tl_table_view_new_save_button(TlTableView *self)
{
  GtkWidget *button =
      tl_icon_button_new(GTK_TYPE_BUTTON, "document-save-symbolic", _("Save as CSV"));

  g_signal_connect_object(button, "clicked", G_CALLBACK(on_save_clicked), self, G_CONNECT_SWAPPED);
  g_object_bind_property(self, "has-rows", button, "sensitive", G_BINDING_SYNC_CREATE);
  return button;
}

/* The menu */

static void
sort(GtkWidget *widget, const char *action, GVariant *parameter)
{
  guint column = g_variant_get_uint32(parameter);

  if (column < tl_table_view_count_columns(TL_TABLE_VIEW(widget)))
    tl_table_view_toggle_sort(TL_TABLE_VIEW(widget), column);
}

static GMenuModel *
make_sort_menu(const TlRowSource *rows)
{
  GMenu *menu = g_menu_new();

  for (guint column = 0; column < MIN(rows->n_columns, MAX_MENU_COLUMNS); column++) {
    g_autofree char *title = tl_line_of(rows->columns[column].title);
    g_autoptr(GString) label = g_string_new(title);
    g_autofree char *action = g_strdup_printf("table.sort(uint32 %u)", column);

    g_string_replace(label, "_", "__", 0);
    g_menu_append(menu, label->str, action);
  }
  return G_MENU_MODEL(menu);
}

static GMenuModel *
make_menu(TlTableView *self)
{
  g_autoptr(GMenuModel) sorts = make_sort_menu(self->rows);
  g_autoptr(GMenu) whole = g_menu_new();
  GMenu *menu = g_menu_new();

  if (self->cursor != TL_NO_ROW)
    g_menu_append(menu, self->cursor == self->anchor ? _("_Copy Row") : _("_Copy Rows"),
                  "table.copy");
  if (self->menu_row != TL_NO_ROW && self->menu_column != TL_NO_COLUMN)
    g_menu_append(menu, _("Copy _Value"), "table.copy-cell");
  g_menu_append(menu, _("Select _All"), "table.select-all");
  g_menu_append_submenu(whole, _("Sort _By"), sorts);
  g_menu_append(whole, _("_Save as CSV…"), "table.save");
  g_menu_append_section(menu, NULL, G_MENU_MODEL(whole));
  return G_MENU_MODEL(menu);
}

void
tl_table_view_open_menu(TlTableView *self, double x, double y)
{
  guint32 place = tl_table_view_place_at(self, y);

  if (tl_table_view_count_rows(self) == 0)
    return;
  self->menu_row = place == TL_NO_ROW ? TL_NO_ROW : tl_order_row(self->order, place);
  self->menu_column = tl_table_view_column_at(self, x);

  g_autoptr(GMenuModel) model = make_menu(self);
  tl_pop_up(self, &self->menu, tl_context_menu_new(model), x, y);
}

static void
open_menu_at_cursor(GtkWidget *widget, const char *action, GVariant *parameter)
{
  TlTableView *self = TL_TABLE_VIEW(widget);
  double y = 0;

  if (self->cursor != TL_NO_ROW) {
    tl_table_view_move_cursor(self, self->cursor, true);
    y = (self->cursor + 1.5) * self->row_height -
        tl_table_view_scrolled(self, GTK_ORIENTATION_VERTICAL);
  }
  tl_table_view_open_menu(self, CELL_PADDING, y);
}

void
tl_table_view_install_commands(GtkWidgetClass *widget_class)
{
  static const struct {
    const char *name;
    GtkWidgetActionActivateFunc run;
    const char *keys;
  } commands[] = {
      {"table.copy", copy_rows, "<Control>c"},
      {"table.copy-cell", copy_cell},
      {"table.select-all", select_all, "<Control>a"},
      {"table.save", save},
      {"table.menu", open_menu_at_cursor, "Menu|<Shift>F10"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
    gtk_widget_class_install_action(widget_class, commands[i].name, NULL, commands[i].run);
    if (commands[i].keys) {
      g_autoptr(GtkShortcut) shortcut =
          gtk_shortcut_new(gtk_shortcut_trigger_parse_string(commands[i].keys),
                           gtk_named_action_new(commands[i].name));
      gtk_widget_class_add_shortcut(widget_class, shortcut);
    }
  }
  gtk_widget_class_install_action(widget_class, "table.sort", "u", sort);
}
