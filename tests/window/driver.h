/* Runs the real application in the test's own process, and works it from outside with xdotool.
 *
 * Each test gets a new, empty window. The functions that give input return once the window has
 * handled it and drawn a frame. For what takes longer, there is wait_until(). */
#pragma once

#include "window.h"

typedef struct {
  const char *path;
  void (*run)(void);
} WindowTest;

int run_window_tests(int argc, char **argv, const WindowTest *tests, gsize n_tests);

TlWindow *the_window(void);
/* Empties the folder of notes and views. */
void forget_notes(void);

/* Runs the main loop until @condition holds, and fails the test if that takes far too long. */
#define wait_until(condition)                                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    gint64 since_ = g_get_monotonic_time();                                                        \
    while (!(condition))                                                                           \
      keep_waiting(since_, G_STRLOC ": " #condition);                                              \
  }                                                                                                \
  G_STMT_END

void keep_waiting(gint64 since, const char *condition);
/* Handles the events that have been sent so far, and waits for a frame that shows their effect. */
void settle(void);

/* Starts a program, which ends with the test program at the latest. */
GSubprocess *start_program(GSubprocessFlags flags, const char *const *argv);
void wait_for_success(GSubprocess *program);
void run_command(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* On the screen. */
typedef struct {
  int x;
  int y;
} Point;

typedef enum {
  BUTTON_LEFT = 1,
  BUTTON_MIDDLE,
  BUTTON_RIGHT,
  WHEEL_UP,
  WHEEL_DOWN,
  WHEEL_LEFT,
  WHEEL_RIGHT,
  BUTTON_BACK,
  BUTTON_FORWARD,
} Button;

Point point_in(GtkWidget *widget, double x, double y);
Point middle_of(GtkWidget *widget);

/* One after another, as xdotool names them: "ctrl+f Return". A number is a key code. */
void press(const char *keys);
void hold(const char *key);
void let_go(const char *key);
void type_text(const char *text);

void move_to(Point point);
void click(Point point);
void click_with(Button button, Point point);
void double_click(Point point);
/* Leaves the button down. */
void begin_drag(Button button, Point from, Point to);
void release_button(Button button);
void drag(Point from, Point to);
