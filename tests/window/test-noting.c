/* Notes, the view that comes back, and several traces on one axis. */
#include "inputs.h"
#include "notes/notebook.h"
#include "screen.h"
#include "traces.h"

#include <glib/gstdio.h>

static guint
count_notes(void)
{
  return the_scene().layout->notes->len;
}

static const TlNote *
note_at(guint index)
{
  return the_scene().layout->notes->pdata[index];
}

static void
write_note(const char *text, const char *last_key)
{
  press("m");
  wait_until(find_widget(GTK_TYPE_POPOVER));
  type_text(text);
  press(last_key);
  wait_until(!find_widget(GTK_TYPE_POPOVER));
}

static Point
point_of_flag(const TlNote *note)
{
  TlScene scene = the_scene();

  return point_in(GTK_WIDGET(the_timeline()), tl_scene_x(&scene, note->ts) + 4,
                  tl_scene_flag_rows(&scene).top + 8);
}

static void
test_write_change_and_delete(void)
{
  open_server();
  click(point_of_item(find_slice("job", 0)));
  write_note("given up", "Escape");
  g_assert_cmpuint(count_notes(), ==, 0);
  write_note("<b>slow", "Return");
  g_assert_cmpstr(note_at(0)->text, ==, "<b>slow");
  g_assert_cmpint(note_at(0)->ts, ==, MICROSECONDS(420));
  g_assert_cmpint(note_at(0)->dur, ==, MICROSECONDS(140));

  press("Escape");
  click_tooltip("Notes");
  click_text("<b>slow");
  wait_until(tl_view_state_get_scope(the_state())->ranged);
  g_assert_cmpint(tl_view_state_get_scope(the_state())->to, ==, MICROSECONDS(560));

  resting_view();
  click(point_of_flag(note_at(0)));
  wait_until(find_widget(GTK_TYPE_POPOVER));
  type_text("changed");
  press("Return");
  g_assert_cmpuint(count_notes(), ==, 1);
  g_assert_cmpstr(note_at(0)->text, ==, "changed");

  click(point_of_flag(note_at(0)));
  click_tooltip("Delete Note");
  g_assert_cmpuint(count_notes(), ==, 0);
  g_assert_null(find_tooltip("Notes"));
}

static TlViewport
pin_fold_zoom_and_note(void)
{
  open_trace(write_server("server.json"));
  click(point_of_name(find_band("CPUs")));
  click(point_of_item(find_slice("job", 0)));
  press("p f");
  write_note("look", "Return");
  return resting_view();
}

static void
assert_as_it_was_left(TlViewport view)
{
  g_assert_cmpstr(note_at(0)->text, ==, "look");
  g_assert_true(find_band("worker 12")->pinned && find_band("CPUs")->folded);
  g_assert_cmpint(resting_view().start, ==, view.start);
  g_assert_cmpfloat_with_epsilon(resting_view().span, view.span, 1);
}

static void
test_all_comes_back_after_a_move(void)
{
  TlViewport view = pin_fold_zoom_and_note();

  press("ctrl+w");
  g_assert_no_errno(g_rename(test_path("server.json"), test_path("moved")));
  open_trace(test_path("moved"));
  assert_as_it_was_left(view);
}

static void
test_all_is_kept_at_sigterm(void)
{
  open_server();
  click(point_of_name(find_band("CPUs")));
  press("m");
  wait_until(find_widget(GTK_TYPE_POPOVER));
  type_text("half writ");

  g_autoptr(TlTrace) trace = tl_trace_ref(tl_view_state_get_trace(the_state()));
  raise(SIGTERM);
  wait_until(!the_window());

  g_autoptr(TlNotebook) notebook = tl_notebook_new(trace, NULL);
  const GPtrArray *notes = tl_notebook_get_notes(notebook);
  g_assert_cmpuint(notes->len, ==, 1);
  g_assert_cmpstr(((const TlNote *)notes->pdata[0])->text, ==, "half writ");

  g_autoptr(TlNotes) kept = tl_notes_read_kept(trace);
  g_assert_nonnull(kept->view);
  g_assert_cmpuint(kept->view->tracks->len, ==, 1);
}

static void
test_colleague_opens_the_file(void)
{
  TlViewport view = pin_fold_zoom_and_note();

  gtk_widget_activate_action(GTK_WIDGET(the_window()), "win.save-notes", NULL);
  choose_file(test_path("for you"), "Save");
  wait_until(find_text("Notes saved"));
  press("ctrl+w");
  forget_notes();

  open_trace(test_path("server.json"));
  g_assert_cmpuint(count_notes(), ==, 0);
  tl_window_open_each(the_window(), (const char *[]){test_path("for you"), NULL});
  g_assert_cmpint(count_tabs(), ==, 1);
  assert_as_it_was_left(view);

  open_trace(write_server("another.json"));
  tl_window_open_each(the_window(), (const char *[]){test_path("for you"), NULL});
  wait_for_trace("server.json");
}

static bool
is_joined(void)
{
  const TlTrace *trace = tl_view_state_get_trace(the_state());

  return trace->threads[trace->tracks[find_slice("late", 0).lane->track].owner.utid].states;
}

static void
test_align_and_reopen(void)
{
  Recording late = recording_new();
  record_slice(&late, (Thread){10, 11}, "late", 5000000, 5000200, NULL);
  const char *paths[] = {write_server("kernel.json"), recording_save(&late, "late.json"), NULL};

  tl_window_open_together(the_window(), paths);
  wait_for_trace("kernel.json + late.json");
  g_assert_nonnull(find_text("*late.json*is not known to be on the same clock*"));
  g_assert_false(is_joined());

  click_text("Align Traces…");
  wait_until(find_widget(ADW_TYPE_MESSAGE_DIALOG));
  wait_until(gtk_window_is_active(find_widget(ADW_TYPE_MESSAGE_DIALOG)));

  GtkWidget *row = gtk_widget_get_ancestor(
      find_text_in(find_widget(ADW_TYPE_MESSAGE_DIALOG), "late.json"), ADW_TYPE_ACTION_ROW);
  click(middle_of(find_widget_in(row, GTK_TYPE_ENTRY)));
  press("ctrl+a");
  type_text("-4.9997 parsecs");
  g_assert_false(
      gtk_widget_is_sensitive(find_text_in(find_widget(ADW_TYPE_MESSAGE_DIALOG), "Align")));
  press("ctrl+BackSpace s Return");
  wait_until(!find_text("*is not known*"));

  for (int times = 0; times < 2; times++) {
    wait_for_trace("kernel.json + late.json");
    g_assert_cmpint(tl_item_start(find_slice("late", 0)), ==, MICROSECONDS(300));
    g_assert_true(is_joined());
    press("ctrl+w");
    tl_window_open_together(the_window(), paths);
  }
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/noting/write-change-delete", test_write_change_and_delete},
      {"/noting/comes-back", test_all_comes_back_after_a_move},
      {"/noting/sigterm", test_all_is_kept_at_sigterm},
      {"/noting/colleague", test_colleague_opens_the_file},
      {"/noting/align", test_align_and_reopen},
  };

  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
