/* Record…, with the real recorder. */
#include "record/plan.h"
#include "record/scripts.h"
#include "screen.h"

static char *
list_recordings(void)
{
  g_autofree char *path = tl_recordings_folder();
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  GString *names = g_string_new(NULL);

  for (const char *name; folder && (name = g_dir_read_name(folder));)
    g_string_append_printf(names, "%s\n", name);
  return g_string_free(names, FALSE);
}

static GtkWindow *
wait_for_dialog(void)
{
  wait_until(find_text("Record a Program"));

  GtkWindow *dialog = GTK_WINDOW(gtk_widget_get_root(find_text("Record a Program")));
  wait_until(gtk_window_is_active(dialog));
  return dialog;
}

static void
record(const char *command)
{
  wait_for_dialog();
  type_text(command);
  press("Return");
}

static TlTrace *
wait_for_recording(int n_tabs, const char *title)
{
  wait_until(count_tabs() == n_tabs && g_pattern_match_simple(title, window_title()) &&
             tl_tab_get_view(tl_window_get_tab(the_window())));
  return (TlTrace *)tl_view_state_get_trace(the_state());
}

static void
test_record_and_repeat(void)
{
  if (skip_unless_sampling())
    return;
  click_text("Record…");
  record("workload least");
  test_assert_rows(wait_for_recording(1, "workload-*.pftrace"),
                   "select count(*) > 0 from frame where name = 'least'", "1");
  wait_until(gtk_window_is_active(GTK_WINDOW(the_window())));

  g_autofree char *first = g_strdup(window_title());
  press("ctrl+shift+r");
  record("");
  wait_for_recording(2, "workload-*.pftrace");
  g_assert_cmpstr(window_title(), !=, first);

  g_autofree char *names = list_recordings();
  g_assert_nonnull(strstr(names, first));
  g_assert_nonnull(strstr(names, window_title()));
}

static void
test_output_and_stop(void)
{
  if (skip_unless_sampling())
    return;
  click_text("Record…");
  record("printf '\\033[1mbold <b>\\n'; sleep 300");
  wait_until(find_text("bold <b>\n"));
  wait_until(find_text("0:0?") && !find_text("0:00"));
  click_text("Stop");
  test_assert_rows(wait_for_recording(1, "printf-*.pftrace"),
                   "select count(*) from process where name = 'sleep'", "1");
  wait_until(!find_text("Record a Program"));
}

static void
test_force_stop(void)
{
  if (skip_unless_sampling())
    return;
  click_text("Record…");
  record("trap '' INT; echo deaf; exec sleep 300");
  wait_until(find_text("deaf\n"));
  click_text("Stop");
  click_text("Force Stop");
  wait_for_recording(1, "trap-*.pftrace");
}

static void
test_failures(void)
{
  if (skip_unless_sampling())
    return;
  click_text("Record…");
  record("absent");
  wait_until(find_text("Cannot Record") && find_text("*cannot run absent: No such file*"));

  g_autofree char *names = list_recordings();
  g_assert_null(strstr(names, "absent"));
  g_assert_cmpint(count_tabs(), ==, 0);

  click_text("Back");
  press("ctrl+a");
  record("false");
  wait_until(find_text("The run ended with status 1."));
  wait_for_recording(1, "false-*.pftrace");
}

static void
test_running_process(void)
{
  if (skip_unless_sampling())
    return;

  g_autoptr(GSubprocess) program =
      start_program(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE,
                    (const char *[]){"workload", "serve", NULL});
  g_autofree char *line = g_strdup_printf("%d  workload serve", read_number(program));
  g_autofree char *pattern = g_strconcat("*", line, NULL);

  click_text("Record…");
  GtkWindow *dialog = wait_for_dialog();
  click_text("Running Process");
  type_text(line);
  wait_until(find_text_in(find_widget_in(dialog, GTK_TYPE_LIST_VIEW), pattern));
  click_text_in(find_widget_in(dialog, GTK_TYPE_LIST_VIEW), pattern);
  click_text("Record");
  wait_until(find_text("0:0?") && !find_text("0:00") && !find_text("0:01"));
  click_text("Stop");
  test_assert_rows(wait_for_recording(1, "workload-*.pftrace"),
                   "select count(*) from thread where name = 'spinner'", "1");

  g_output_stream_close(g_subprocess_get_stdin_pipe(program), NULL, NULL);
  wait_for_success(program);
}

static void
assert_command(const char *line, const char *expected)
{
  g_auto(TlRecordPlan) plan = {0};
  g_autofree char *words =
      tl_record_plan_set_command(&plan, line) ? g_strjoinv(",", plan.command) : NULL;

  g_assert_cmpstr(words, ==, expected);
}

static void
test_command_lines(void)
{
  assert_command("app --size=3 'a b'", "app,--size=3,a b");
  assert_command("MODE=fast app", "/bin/sh,-c,MODE=fast app");
  assert_command("app ~/*.txt", "/bin/sh,-c,app ~/*.txt");
  assert_command("app 'open", NULL);
  assert_command(" ", NULL);
}

int
main(int argc, char **argv)
{
  static const WindowTest tests[] = {
      {"/record/record-and-repeat", test_record_and_repeat},
      {"/record/output-and-stop", test_output_and_stop},
      {"/record/force-stop", test_force_stop},
      {"/record/failures", test_failures},
      {"/record/running-process", test_running_process},
      {"/record/command-lines", test_command_lines},
  };
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *here = g_path_get_dirname(self);
  g_autofree char *path =
      g_strdup_printf("%s/../../app:%s/../record:%s", here, here, g_getenv("PATH"));

  g_setenv("PATH", path, TRUE);
  return run_window_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
