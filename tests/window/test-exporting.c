#include "inputs.h"
#include "screen.h"
#include "traces.h"

static void
wait_for_dialog(const char *text)
{
  wait_until(find_text(text));

  GtkWindow *dialog = GTK_WINDOW(gtk_widget_get_root(find_text(text)));
  wait_until(gtk_window_is_active(dialog));
}

static const char *
export_to(const char *name)
{
  click_text("Export…");
  wait_until(find_widget(GTK_TYPE_FILE_CHOOSER_DIALOG));

  GtkWindow *dialog = find_widget(GTK_TYPE_FILE_CHOOSER_DIALOG);
  wait_until(gtk_window_is_active(dialog));
  press("ctrl+a");
  type_text(test_path(name));
  press("shift+End Delete");
  wait_until(gtk_widget_is_sensitive(find_text_in(dialog, "Save")));
  press("Return");
  return test_path(name);
}

static void
choose(const char *title)
{
  wait_for_dialog(title);
  gtk_widget_activate(adw_action_row_get_activatable_widget(
      ADW_ACTION_ROW(gtk_widget_get_ancestor(find_text(title), ADW_TYPE_ACTION_ROW))));
  settle();
}

static void
test_selected_range(void)
{
  open_server();

  g_autoptr(TlScope) range = tl_scope_new(tl_view_state_get_trace(the_state()), MICROSECONDS(250),
                                          MICROSECONDS(450), NULL, 0);
  tl_view_state_set_scope(the_state(), range);
  press("ctrl+e");
  wait_for_dialog("Selected Range (200*");

  const char *path = export_to("part.pftrace");
  wait_for_dialog("What was running on each CPU*");
  click_text("Close");

  g_autoptr(TlTrace) part = test_load_path(path);
  test_assert_rows(
      part,
      "select name, ts / 1000, dur / 1000 from slice where name != 'sweep' order by ts, depth",
      "request|250|150\nquery|250|130\nfetch|250|50\njob|420|30");
}

static void
test_trace_is_not_replaced(void)
{
  open_server();
  press("ctrl+e");
  choose("Folded Stacks");
  export_to("server.json");
  wait_for_dialog("Replace");
  click_text("Replace");
  wait_for_dialog("*server.json: this is the trace*");
  click_text("Close");
}

static void
test_picture_is_the_screen(void)
{
  g_autofree char *svg = NULL;

  open_server();
  click(point_of_name(find_band("main 11")));
  press("space");
  wait_until(find_band("main 11")->folded);

  press("ctrl+shift+e");
  choose("SVG");

  const char *path = export_to("view");
  wait_until(find_text("Exported to view"));
  g_assert_true(g_file_get_contents(path, &svg, NULL, NULL));
  g_assert_nonnull(strstr(svg, ">job</text>"));
  g_assert_null(strstr(svg, ">fetch</text>"));
}

static void
on_pasted(GObject *clipboard, GAsyncResult *result, gpointer texture)
{
  *(GdkTexture **)texture =
      gdk_clipboard_read_texture_finish(GDK_CLIPBOARD(clipboard), result, NULL);
}

static void
test_copy(void)
{
  g_autoptr(GdkTexture) texture = NULL;

  open_server();
  press("ctrl+shift+c");
  wait_until(find_text("Picture copied"));
  gdk_clipboard_read_texture_async(gtk_widget_get_clipboard(GTK_WIDGET(the_window())), NULL,
                                   on_pasted, (gpointer)&texture);
  wait_until(texture);
  g_assert_cmpint(gdk_texture_get_width(texture), ==, the_scene().width);
  g_assert_cmpint(gdk_texture_get_height(texture), >, the_scene().height);
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/exporting/selected-range", test_selected_range},
      {"/exporting/trace-is-not-replaced", test_trace_is_not_replaced},
      {"/exporting/picture-is-the-screen", test_picture_is_the_screen},
      {"/exporting/copy", test_copy},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
