/* The application, with a log of its frames and of how long each turn of its main loop takes. With
 * no arguments, it is an empty libadwaita window instead.
 *
 * A line has a kind, the monotonic time, and for a turn its length and its CPU time, all in
 * seconds. */
#include "application.h"
#include "window.h"

#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SHORTEST_LOGGED_TURN 0.001

static double
now(void)
{
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* A clock that stops while other programs keep this thread from a processor. */
static double
own_time(void)
{
  char text[128] = "";
  int descriptor = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  double time = now();
  const char *waited = read(descriptor, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;

  close(descriptor);
  return time - (waited ? g_ascii_strtod(waited, NULL) / 1e9 : 0);
}

static double
cpu_time(void)
{
  struct timespec time;

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void
log_line(const char *kind, double length, double cpu)
{
  const double numbers[] = {now(), length, cpu};
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  fputs(kind, stdout);
  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++)
    printf(" %s", g_ascii_dtostr(text, sizeof text, numbers[i]));
  putchar('\n');
  fflush(stdout);
}

static int
poll_and_log(GPollFD *descriptors, guint count, int timeout)
{
  static double woken;
  static double cpu_when_woken;
  double length = own_time() - woken;

  if (woken > 0 && length > SHORTEST_LOGGED_TURN)
    log_line("turn", length, cpu_time() - cpu_when_woken);

  int n_ready = g_poll(descriptors, count, timeout);
  woken = own_time();
  cpu_when_woken = cpu_time();
  return n_ready;
}

static void
on_painted(GtkWidget *window)
{
  TlTab *tab = TL_IS_WINDOW(window) ? tl_window_get_tab(TL_WINDOW(window)) : NULL;

  log_line(!TL_IS_WINDOW(window) || (tab && tl_tab_get_view(tab)) ? "frame" : "blank", 0, 0);
}

static void
on_realize(GtkWidget *window)
{
  g_signal_connect_object(gtk_widget_get_frame_clock(window), "after-paint", G_CALLBACK(on_painted),
                          window, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void
on_window_added(GtkApplication *application, GtkWindow *window)
{
  g_signal_connect(window, "realize", G_CALLBACK(on_realize), NULL);
}

static void
show_empty_window(GtkApplication *application)
{
  GtkWidget *window = adw_application_window_new(application);

  adw_application_window_set_content(ADW_APPLICATION_WINDOW(window), adw_header_bar_new());
  gtk_window_set_default_size(GTK_WINDOW(window), 1280, 800);
  gtk_window_present(GTK_WINDOW(window));
}

int
main(int argc, char **argv)
{
  g_autoptr(GApplication) application =
      argc > 1 ? tl_application_new() : G_APPLICATION(adw_application_new("org.example.Empty", 0));

  if (argc == 1)
    g_signal_connect(application, "activate", G_CALLBACK(show_empty_window), NULL);
  g_signal_connect(application, "window-added", G_CALLBACK(on_window_added), NULL);
  g_main_context_set_poll_func(NULL, poll_and_log);
  return g_application_run(application, argc, argv);
}
