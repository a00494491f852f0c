/* A tab's life: loading, being refused, reloading and closing. */
#include "answers.h"
#include "inputs.h"
#include "load/load.h"
#include "panels.h"
#include "screen.h"
#include "traces.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>

static void
test_own_views(void)
{
  open_trace(write_server("first.json"));
  click(point_of_item(find_slice("job", 0)));
  press("f");

  TlViewport zoomed = resting_view();
  open_trace(write_server("second.json"));
  g_assert_true(is_selected((TlItem){0}));
  g_assert_cmpfloat(resting_view().span, >, zoomed.span);

  click_text("first.json");
  wait_for_trace("first.json");
  g_assert_true(is_selected(find_slice("job", 0)));
  g_assert_true(tl_viewport_equal(resting_view(), zoomed));
  press("0");
  g_assert_cmpfloat(resting_view().span, >, zoomed.span);

  press("ctrl+Tab");
  wait_for_trace("second.json");
  press("ctrl+w");
  wait_for_trace("first.json");
  press("ctrl+w");
  g_assert_nonnull(find_text("Drop a Trace Here"));
  press("ctrl+w");
  g_assert_null(the_window());
}

static void
test_drag_to_new_window(void)
{
  open_trace(write_server("stays.json"));
  open_trace(write_server("leaves.json"));

  GtkWidget *tab = GTK_WIDGET(tl_window_get_tab(the_window()));
  begin_drag(BUTTON_LEFT, middle_of(find_text_in(find_widget(ADW_TYPE_TAB_BAR), "leaves.json")),
             middle_of(tab));
  wait_until(count_tabs() == 1);
  /* The tabs would take it back, but the header bar is as good as the desktop. */
  move_to(middle_of(find_widget(ADW_TYPE_WINDOW_TITLE)));
  release_button(BUTTON_LEFT);
  wait_until(gtk_widget_get_root(tab) &&
             gtk_window_is_active(GTK_WINDOW(gtk_widget_get_root(tab))));
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(gtk_widget_get_root(tab))), ==, "leaves.json");
  g_assert_cmpstr(window_title(), ==, "stays.json");

  /* It is the new window that hears from the tab now. */
  g_assert_no_errno(g_unlink(test_path("leaves.json")));
  press("ctrl+r");
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  g_assert_true(GTK_ROOT(gtk_window_get_transient_for(find_widget(ADW_TYPE_MESSAGE_DIALOG))) ==
                gtk_widget_get_root(tab));
  click_text("Close");
  gtk_window_destroy(GTK_WINDOW(gtk_widget_get_root(tab)));
}

static void
test_closing_frees(void)
{
  open_trace(write_server("stays.json"));
  open_server();

  gpointer state = the_state();
  g_object_add_weak_pointer(state, &state);
  click(point_of_item(find_slice("job", 0)));
  click_with(BUTTON_RIGHT, point_of_item(find_slice("job", 0)));
  wait_until(find_text("Pin Track"));
  press("Escape");
  for (const char *const *key = (const char *[]){"ctrl+2", "ctrl+3", "ctrl+4", "ctrl+5", NULL};
       *key; key++)
    press(*key);
  press("ctrl+f p ctrl+w");
  wait_for_trace("stays.json");
  wait_until(!state);
}

/* Starts a load that lasts for as long as the descriptor that it returns stays open. */
static int
start_endless_load(void)
{
  const char *path = test_path("endless");

  g_unlink(path);
  g_assert_no_errno(mkfifo(path, 0600));
  tl_window_open_each(the_window(), (const char *[]){path, NULL});

  int writer;
  wait_until((writer = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0);
  g_assert_cmpint(write(writer, "[", 1), ==, 1);
  wait_until(find_text("Opening endless") && find_widget(GTK_TYPE_PROGRESS_BAR));
  return writer;
}

static void
wait_until_unread(int writer)
{
  wait_until(poll(&(struct pollfd){writer}, 1, 0) > 0);
  close(writer);
}

static void
test_loading_finishes(void)
{
  static const char rest[] = "{\"ph\":\"X\",\"name\":\"late\",\"ts\":1,\"dur\":2}]";
  int writer = start_endless_load();

  g_assert_cmpint(write(writer, rest, strlen(rest)), ==, strlen(rest));
  close(writer);
  wait_for_trace("endless");
  g_assert_true(is_in_view(find_slice("late", 0)));
}

static void
test_cancel(void)
{
  int writer = start_endless_load();

  click_text("Cancel");
  g_assert_nonnull(find_text("Drop a Trace Here"));
  wait_until_unread(writer);
}

static void
test_close_while_loading(void)
{
  open_server();

  int writer = start_endless_load();
  press("ctrl+w");
  wait_for_trace("server.json");
  wait_until_unread(writer);

  writer = start_endless_load();
  press("ctrl+q");
  g_assert_null(the_window());
  wait_until_unread(writer);
}

static void
wait_for_refusal(const char *path)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(tl_load(&(TlLoadInput){path}, 1, NULL, NULL, &error));
  wait_until(find_text("Cannot Open Trace") && find_text(error->message));
}

static void
test_refusal(void)
{
  const char *path = test_write_file("<b>notes & more.txt", "Milk, eggs and flour.\n", -1);

  open_server();
  click(point_of_item(find_slice("job", 0)));
  tl_window_open_each(the_window(), (const char *[]){path, NULL});
  wait_for_refusal(path);

  press("alt+1");
  wait_for_trace("server.json");
  g_assert_true(is_selected(find_slice("job", 0)));

  press("alt+2");
  write_server("<b>notes & more.txt");
  click_text("Try Again");
  wait_for_trace("<b>notes & more.txt");
}

static void
test_reload(void)
{
  Recording longer = record_server();

  open_server();
  click(point_of_item(find_slice("job", 0)));
  press("f p ctrl+f p a r s e");
  wait_until(find_text("2 matches"));

  TlViewport view = resting_view();
  record_slice(&longer, (Thread){10, 11}, "parse", 1500, 2000, NULL);
  recording_save(&longer, "server.json");
  press("ctrl+r");
  wait_until(find_text("3 matches"));
  g_assert_true(is_near(resting_view().start, view.start));
  g_assert_cmpfloat(resting_view().span, ==, view.span);
  g_assert_true(find_band("worker 12")->pinned);
  g_assert_cmpint(tl_panels_get_shown(find_widget(TL_TYPE_PANELS)), ==, TL_PANEL_SELECTION);
}

static void
test_reload_keeps_scroll(void)
{
  open_server();
  press("Page_Down");
  wait_until(the_scene().scroll > 0);

  int scroll = the_scene().scroll;
  gpointer earlier = the_state();
  g_object_add_weak_pointer(earlier, &earlier);
  press("ctrl+r");
  wait_until(!earlier);
  settle();
  g_assert_cmpint(the_scene().scroll, ==, scroll);
}

static void
test_reload_unreadable(void)
{
  open_server();
  click(point_of_item(find_slice("job", 0)));
  press("f");

  TlViewport view = resting_view();
  g_assert_no_errno(g_unlink(test_path("server.json")));
  press("ctrl+r");
  wait_for_refusal(test_path("server.json"));
  click_text("Close");
  wait_until(!find_text("Cannot Open Trace"));
  g_assert_true(tl_viewport_equal(resting_view(), view));
  g_assert_true(is_selected(find_slice("job", 0)));
}

static void
test_problems(void)
{
  open_trace(test_write_file(
      "cut.json", "[{\"ph\":\"X\",\"name\":\"whole\",\"ts\":1,\"dur\":2},{\"ph\":\"X\",\"na", -1));
  g_assert_true(is_in_view(find_slice("whole", 0)));
  click_tooltip("1 problem in this trace");
  wait_until(find_text(tl_view_state_get_trace(the_state())->problems[0].message));
  press("Escape");

  open_server();
  g_assert_null(find_tooltip("* in this trace"));
}

static void
test_profile_without_times(void)
{
  open_trace(test_write_file("stacks.folded", "main;parse 3\nmain;render 7\n", -1));
  g_assert_null(find_widget(TL_TYPE_TIMELINE));
  wait_until(flame_level_reads(2, "render 7*, parse 3*"));

  /* There is nothing behind the flame graph for these to go to. */
  press("ctrl+2 w f Escape ctrl+1 ctrl+l ctrl+f p Return Escape");
  g_assert_cmpint(tl_panels_get_shown(find_widget(TL_TYPE_PANELS)), ==, TL_PANEL_FLAME_GRAPH);
}

static void
test_shortcuts(void)
{
  open_server();
  press("ctrl+question");
  wait_until(find_widget(GTK_TYPE_SHORTCUTS_WINDOW));
}

static void
test_editor_keeps_its_keys(void)
{
  open_trace(write_server("first.json"));
  open_trace(write_server("second.json"));
  press("ctrl+5 ctrl+a");
  type_text("b");
  press("ctrl+Home a ctrl+End c ctrl+shift+Home");
  g_assert_cmpstr(window_title(), ==, "second.json");
  g_assert_nonnull(find_text("abc"));
  press("d");
  g_assert_nonnull(find_text("d"));
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/tabs/own-views", test_own_views},
      {"/tabs/drag-to-new-window", test_drag_to_new_window},
      {"/tabs/closing-frees", test_closing_frees},
      {"/tabs/loading-finishes", test_loading_finishes},
      {"/tabs/cancel", test_cancel},
      {"/tabs/close-while-loading", test_close_while_loading},
      {"/tabs/refusal", test_refusal},
      {"/tabs/reload", test_reload},
      {"/tabs/reload-keeps-scroll", test_reload_keeps_scroll},
      {"/tabs/reload-unreadable", test_reload_unreadable},
      {"/tabs/problems", test_problems},
      {"/tabs/profile-without-times", test_profile_without_times},
      {"/tabs/shortcuts", test_shortcuts},
      {"/tabs/editor-keeps-its-keys", test_editor_keeps_its_keys},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
