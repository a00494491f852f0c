#include "driver.h"

#include "application.h"
#include "notes/shelf.h"
#include "settings.h"

#include <gdk/x11/gdkx.h>
#include <locale.h>
#include <math.h>
#include <sys/prctl.h>

#define PATIENCE (30 * G_TIME_SPAN_SECOND)
#define POLL_INTERVAL_MS 10
#define DOUBLE_CLICK_MS 400
#define DRAG_STEPS 3

static GApplication *application;
static TlWindow *window;
static gint64 last_press_time;

TlWindow *
the_window(void)
{
  return window;
}

static gboolean
keep_source(gpointer data)
{
  return G_SOURCE_CONTINUE;
}

void
keep_waiting(gint64 since, const char *condition)
{
  if (g_get_monotonic_time() - since > PATIENCE) {
    g_spawn_command_line_sync("import -window root failed-window-test.png", NULL, NULL, NULL, NULL);
    g_error("%s never came true; see failed-window-test.png", condition);
  }

  /* Not every condition comes with an event. */
  guint timer = g_timeout_add(POLL_INTERVAL_MS, keep_source, NULL);
  g_main_context_iteration(NULL, TRUE);
  g_source_remove(timer);
}

static void
count_frame(guint *n_frames)
{
  ++*n_frames;
}

static void
wait_for_frame(void)
{
  g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(GTK_WIDGET(window)));
  guint n_frames = 0;

  g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(count_frame), &n_frames);
  gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  wait_until(n_frames > 0 || !window);
  g_signal_handlers_disconnect_by_data(clock, &n_frames);
}

void
settle(void)
{
  gdk_display_sync(gdk_display_get_default());
  /* Events go before frames in the main loop, but wait for one that has already begun. */
  for (int i = 0; i < 2 && window; i++)
    wait_for_frame();
}

static void
end_with_parent(gpointer data)
{
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GSubprocess *
start_program(GSubprocessFlags flags, const char *const *argv)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
  g_autoptr(GError) error = NULL;

  g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);

  GSubprocess *program = g_subprocess_launcher_spawnv(launcher, argv, &error);
  g_assert_no_error(error);
  return program;
}

void
wait_for_success(GSubprocess *program)
{
  /* This wakes the main loop when it ends. */
  g_subprocess_wait_async(program, NULL, NULL, NULL);
  wait_until(!g_subprocess_get_identifier(program));
  g_assert_true(g_subprocess_get_successful(program));
}

void
run_command(const char *format, ...)
{
  g_auto(GStrv) argv = NULL;
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_assert_true(g_shell_parse_argv(command, NULL, &argv, NULL));

  g_autoptr(GSubprocess) program =
      start_program(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, (const char *const *)argv);
  wait_for_success(program);
  settle();
}

Point
point_in(GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native(widget);
  GdkSurface *surface = gtk_native_get_surface(native);
  Display *display = GDK_SURFACE_XDISPLAY(surface);
  double border_x;
  double border_y;
  Window child;
  Point point;

  g_assert_true(gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y));
  gtk_native_get_surface_transform(native, &border_x, &border_y);
  XTranslateCoordinates(display, GDK_SURFACE_XID(surface), DefaultRootWindow(display),
                        (int)lround(x + border_x), (int)lround(y + border_y), &point.x, &point.y,
                        &child);
  return point;
}

Point
middle_of(GtkWidget *widget)
{
  wait_until(gtk_widget_get_mapped(widget) && gtk_widget_get_height(widget) > 0);
  return point_in(widget, gtk_widget_get_width(widget) / 2.0, gtk_widget_get_height(widget) / 2.0);
}

void
press(const char *keys)
{
  run_command("xdotool key %s", keys);
}

void
hold(const char *key)
{
  run_command("xdotool keydown %s", key);
}

void
let_go(const char *key)
{
  run_command("xdotool keyup %s", key);
}

void
type_text(const char *text)
{
  g_autofree char *quoted = g_shell_quote(text);

  run_command("xdotool type --delay 2 -- %s", quoted);
}

void
move_to(Point point)
{
  run_command("xdotool mousemove %d %d", point.x, point.y);
}

static void
set_double_click_time(int milliseconds)
{
  g_object_set(gtk_settings_get_default(), "gtk-double-click-time", milliseconds, NULL);
}

static void
let_last_press_expire(void)
{
  wait_until(g_get_monotonic_time() - last_press_time > DOUBLE_CLICK_MS * G_TIME_SPAN_MILLISECOND);
  settle();
}

/* Keeps a press at the place of the last one from making a double click. */
static void
press_button(Button button, Point point)
{
  static Point last_point;

  if (button == BUTTON_LEFT && hypot(point.x - last_point.x, point.y - last_point.y) < 10)
    let_last_press_expire();
  run_command("xdotool mousemove %d %d mousedown %d", point.x, point.y, button);
  last_point = point;
  last_press_time = g_get_monotonic_time();
}

void
release_button(Button button)
{
  run_command("xdotool mouseup %d", button);
}

/* In two steps: GTK drops a click whose button is already up when it draws the press. */
void
click_with(Button button, Point point)
{
  press_button(button, point);
  release_button(button);
}

void
click(Point point)
{
  click_with(BUTTON_LEFT, point);
}

void
double_click(Point point)
{
  let_last_press_expire();
  /* However busy the machine is, the second click is in time. */
  set_double_click_time(PATIENCE / G_TIME_SPAN_MILLISECOND);
  click(point);
  set_double_click_time(DOUBLE_CLICK_MS);
  run_command("xdotool mousedown %d", BUTTON_LEFT);
  last_press_time = g_get_monotonic_time();
  release_button(BUTTON_LEFT);
}

void
begin_drag(Button button, Point from, Point to)
{
  press_button(button, from);
  for (int step = 1; step <= DRAG_STEPS; step++)
    move_to((Point){from.x + (to.x - from.x) * step / DRAG_STEPS,
                    from.y + (to.y - from.y) * step / DRAG_STEPS});
}

void
drag(Point from, Point to)
{
  begin_drag(BUTTON_LEFT, from, to);
  release_button(BUTTON_LEFT);
}

void
forget_notes(void)
{
  g_autofree char *path = tl_shelf_folder();
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    g_assert_no_errno(unlink(file));
  }
}

static void
open_window(void)
{
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
  set_double_click_time(DOUBLE_CLICK_MS);
  tl_settings_set_drawer((TlDrawerLayout){TL_PANEL_NONE});
  forget_notes();
  gtk_recent_manager_purge_items(gtk_recent_manager_get_default(), NULL);

  window = g_object_new(TL_TYPE_WINDOW, "application", application, NULL);
  g_signal_connect_swapped(window, "unrealize", G_CALLBACK(g_nullify_pointer), &window);
  /* This leaves room on the screen for another program, and for the pointer to be outside. */
  gtk_window_set_default_size(GTK_WINDOW(window), 1100, 700);
  gtk_window_present(GTK_WINDOW(window));
  wait_until(gtk_window_is_active(GTK_WINDOW(window)));
  move_to((Point){1200, 0});
}

static void
run_in_window(gconstpointer data)
{
  open_window();

  gpointer alive = window;
  g_object_add_weak_pointer(G_OBJECT(window), &alive);
  ((const WindowTest *)data)->run();
  if (window)
    gtk_window_destroy(GTK_WINDOW(window));
  wait_until(!alive);
}

int
run_window_tests(int argc, char **argv, const WindowTest *tests, gsize n_tests)
{
  setlocale(LC_ALL, "");
  g_test_init(&argc, &argv, NULL);
  if (g_strcmp0(g_getenv("XDG_RUNTIME_DIR"), g_get_home_dir()) != 0)
    g_error(
        "These tests move the pointer and type. Run them with tests/window/on-private-desktop.");

  g_autofree char *schemas = g_test_build_filename(G_TEST_BUILT, "../../resources/desktop", NULL);
  g_setenv("GSETTINGS_SCHEMA_DIR", schemas, TRUE);
  /* GTest would print GLib's debug messages. */
  g_log_set_default_handler(g_log_default_handler, NULL);

  application = tl_application_new();
  g_assert_true(g_application_register(application, NULL, NULL));
  for (gsize i = 0; i < n_tests; i++)
    g_test_add_data_func(tests[i].path, &tests[i], run_in_window);
  return g_test_run();
}
