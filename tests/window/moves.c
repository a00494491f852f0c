#include "moves.h"

#include "hands.h"
#include "painted.h"
#include "screen.h"
#include "stand-ins.h"
#include "table/table-view.h"
#include "traces.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define FRAME_MS 17
#define MAX_WINDOWS 4
#define MAX_TABS 4

static int
below(const Round *round, guint limit)
{
  return g_rand_int_range(round->random, 0, (gint32)limit);
}

static bool
one_in(const Round *round, guint count)
{
  return below(round, count) == 0;
}

/* One of the parts of @choices between bars. */
static const char *
one_of(const Round *round, const char *choices)
{
  g_auto(GStrv) parts = g_strsplit(choices, "|", -1);

  return g_string_chunk_insert_const(round->texts, parts[below(round, g_strv_length(parts))]);
}

static const char *
any_trace(const Round *round)
{
  return round->traces[below(round, N_ROUND_TRACES)];
}

/* Keys */

static void
press_one_of(const Round *round, const char *keys)
{
  send_input("key --delay 0 %s", one_of(round, keys));
}

/* GTK 4.8's chooser of emoji leaks. */
static void
offer_no_emoji(GtkWidget *focus)
{
  if (GTK_IS_TEXT(focus) || GTK_IS_TEXT_VIEW(focus))
    g_object_set(focus, "input-hints", GTK_INPUT_HINT_NO_EMOJI, NULL);
}

static void
press_plain_key(const Round *round)
{
  GtkWidget *focus = gtk_window_get_focus(front_window());

  offer_no_emoji(focus);
  /* GTK 4.8's text view can leak when the cursor moves down. */
  if (GTK_IS_TEXT_VIEW(focus))
    press_one_of(round, "w|space|Left|Return|Escape|Tab|Home|Menu|BackSpace");
  else
    press_one_of(round,
                 "w|w|s|a|d|f|f|r|r|m|t|y|y|p|c|0|plus|minus|bracketleft|bracketright|slash|"
                 "space|Left|Right|Right|Up|Down|Down|shift+Up|shift+Down|alt+Left|alt+Right|"
                 "Return|Return|shift+Return|Escape|Escape|Tab|Tab|shift+Tab|Home|End|Page_Up|"
                 "Page_Down|Menu|F10|BackSpace|Delete");
}

static void
press_view_key(const Round *round)
{
  press_one_of(round, "w|s|a|d|f|r|t|y|p|c|0|plus|bracketright|slash|Left|Escape|Tab|Home|Delete");
}

static void
press_shortcut(const Round *round)
{
  press_one_of(round,
               "ctrl+1|ctrl+2|ctrl+2|ctrl+3|ctrl+3|ctrl+4|ctrl+5|ctrl+6|ctrl+f|ctrl+l|ctrl+a|"
               "ctrl+c|ctrl+v|ctrl+z|ctrl+b|ctrl+b|ctrl+Return|ctrl+Tab|ctrl+shift+Page_Up");
}

static void
hold_or_let_go(const Round *round)
{
  if (one_in(round, 2))
    send_input("keydown %s", one_of(round, "w|s|a|d"));
  else
    let_go_of_all();
}

void
let_go_of_all(void)
{
  send_input("keyup --delay 0 w s a d mouseup 1 mouseup 2 mouseup 3");
}

/* It is put in at once, as by pasting. Key by key, it would hardly ever be a query. */
static void
enter_text(const Round *round)
{
  GtkWidget *focus = gtk_window_get_focus(front_window());

  if (GTK_IS_TEXT(focus)) {
    gtk_editable_set_text(GTK_EDITABLE(focus),
                          one_of(round, "|a|e|s|1|main|sched|cpu=0|-e|(|.*|<b>&|_é\t\033|-20ms|"
                                        "1us|3s|9000000000s|-4000000000s"));
    press_one_of(round, "Return|Return|shift+Return|Down");
  } else if (GTK_IS_TEXT_VIEW(focus) && gtk_text_view_get_editable(GTK_TEXT_VIEW(focus))) {
    gtk_text_buffer_set_text(
        gtk_text_view_get_buffer(GTK_TEXT_VIEW(focus)),
        one_of(round, "|select|select * from slice|select * from sched|select * from counter|"
                      "select * from thread_state|select ts, dur, name from slice limit 99|"
                      "select ts, dur as value from slice|select count(*) from slice, slice, slice|"
                      "select x'ff00' as \"a_<b\", null, 1e999, cast(x'c328' as text)|"
                      "select 9223372036854775807 as ts, -1 as dur union select -5, 1e18|"
                      "select 0 as ts, 1e999 as value|select 1 where 0|create view v as select 1"),
        -1);
    press_one_of(round, "ctrl+Return");
    run_main_loop(4 * FRAME_MS);
    if (one_in(round, 2) && front_window() && gtk_window_get_focus(front_window()))
      gtk_widget_activate_action(gtk_window_get_focus(front_window()), "sql.add-track", NULL);
  } else {
    press_one_of(round, "ctrl+f|ctrl+l|ctrl+5|m");
  }
}

/* The pointer */

static bool
move_onto(const Round *round, GType type)
{
  g_autoptr(GPtrArray) targets = list_targets(type);
  if (targets->len == 0)
    return false;

  GtkWidget *widget = targets->pdata[below(round, targets->len)];
  /* What is drawn tends to be at the top. */
  double down = g_rand_double(round->random) * (one_in(round, 2) ? 1 : 0.5);
  Point point = point_in(widget, g_rand_double(round->random) * gtk_widget_get_width(widget),
                         down * gtk_widget_get_height(widget));

  g_test_message("  onto a %s", G_OBJECT_TYPE_NAME(widget));
  send_input("mousemove %d %d", MAX(point.x, 0), MAX(point.y, 0));
  return true;
}

static void
hover(const Round *round)
{
  if (!move_onto(round, one_in(round, 4) ? TL_TYPE_TABLE_VIEW : TL_TYPE_PAINTED))
    move_onto(round, GTK_TYPE_WIDGET);
}

static void
click_here(Button button)
{
  send_input("mousedown %d", button);
  run_main_loop(FRAME_MS);
  send_input("mouseup %d", button);
}

static void
click_control(const Round *round)
{
  if (move_onto(round, GTK_TYPE_WIDGET))
    click_here(BUTTON_LEFT);
}

static bool
is_hovered_text(GtkWidget *widget, gconstpointer unused)
{
  return (GTK_IS_EDITABLE(widget) || GTK_IS_TEXT_VIEW(widget) || GTK_IS_LABEL(widget)) &&
         gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_PRELIGHT;
}

static void
click_drawing(const Round *round)
{
  static const Button others[] = {BUTTON_RIGHT,  BUTTON_RIGHT, BUTTON_RIGHT,
                                  BUTTON_MIDDLE, BUTTON_BACK,  BUTTON_FORWARD};

  hover(round);
  run_main_loop(FRAME_MS);
  /* GTK 4.8 warns of its own menu for text, which opens at the press. */
  click_here(one_in(round, 3) && !find_matching(NULL, is_hovered_text, NULL)
                 ? others[below(round, G_N_ELEMENTS(others))]
                 : BUTTON_LEFT);
  if (one_in(round, 5))
    click_here(BUTTON_LEFT);
}

static void
turn_wheel(const Round *round)
{
  const char *key = one_of(round, "ctrl|ctrl|shift|Super_L");
  int notches = 1 + below(round, 12);

  hover(round);
  send_input("keydown %s click --delay 0 --repeat %d %d keyup %s", key, notches,
             WHEEL_UP + below(round, one_in(round, 4) ? 4 : 2), key);
}

/* Windows, tabs and files */

static void
close_something(const Round *round)
{
  if (one_in(round, 5))
    g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "quit", NULL);
  else if (one_in(round, 5) && front_window())
    gtk_window_close(front_window());
  else
    press_one_of(round, "ctrl+w");
}

/* While what was just started is still under way. */
static void
perhaps_interrupt(const Round *round)
{
  if (one_in(round, 6)) {
    g_test_message("  and close");
    close_something(round);
  } else {
    run_main_loop(8 * FRAME_MS);
  }
}

static void
use_main_menu(const Round *round)
{
  const char *action = one_of(
      round, "win.open|win.open-folder|win.open-example|win.add|win.add|win.add-symbols|win.align|"
             "win.align|win.align|win.save-notes|win.reload|win.reload|win.export-trace|"
             "win.export-trace|win.export-picture|win.export-picture|win.copy-picture|win.compare|"
             "win.compare|win.compare-ranges|win.record");

  g_test_message("  %s", action);
  if (TL_IS_WINDOW(front_window()))
    gtk_widget_activate_action(GTK_WIDGET(front_window()), action, NULL);
  perhaps_interrupt(round);
}

static void
open_file(const Round *round)
{
  GtkWindow *window = front_window();

  if (TL_IS_WINDOW(window) && count_tabs() < MAX_TABS)
    tl_window_open_each(TL_WINDOW(window), (const char *[]){any_trace(round), NULL});
  perhaps_interrupt(round);
}

static void
choose_path(const Round *round, GtkFileChooserAction action)
{
  const char *path = test_path(one_of(round, "saved|saved|saved.svg|saved.gz|missing/saved"));

  if (action == GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER)
    path = test_path("");
  else if (one_in(round, 6) == (action == GTK_FILE_CHOOSER_ACTION_SAVE))
    path = any_trace(round);
  g_test_message("choose %s", path);
  answer_chooser(one_in(round, 8) ? NULL : path);
  perhaps_interrupt(round);
}

static void
damage_file(const Round *round)
{
  const char *path = any_trace(round);
  GStatBuf file;

  if (g_stat(path, &file) != 0 || !S_ISREG(file.st_mode))
    return;
  if (one_in(round, 2))
    g_assert_no_errno(truncate(path, (off_t)(g_rand_double(round->random) * (double)file.st_size)));
  else
    g_rename(test_path("saved"), path);
}

static void
resize(const Round *round)
{
  int width = one_in(round, 3) ? 1 + below(round, 1280) : 1100;

  gtk_window_set_default_size(front_window(), width, width == 1100 ? 700 : 1 + below(round, 800));
}

static void
switch_window(const Round *round)
{
  g_autoptr(GPtrArray) windows = list_windows();

  if (windows->len > MAX_WINDOWS)
    gtk_window_close(front_window());
  else if (!gtk_window_get_modal(front_window()))
    gtk_window_present(windows->pdata[below(round, windows->len)]);
}

static void
switch_colours(const Round *round)
{
  adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                     one_in(round, 2) ? ADW_COLOR_SCHEME_FORCE_DARK
                                                      : ADW_COLOR_SCHEME_DEFAULT);
}

/* Long enough for a tooltip, a delayed search or a slow answer. */
static void
pause_a_while(const Round *round)
{
  run_main_loop(below(round, 600));
}

static void
answer_dialog(const Round *round)
{
  press_one_of(round, "Return|Return|Escape|alt+e|alt+a");
}

/* Dragging */

static bool
is_hovered_tab_bar(GtkWidget *widget, gconstpointer unused)
{
  return ADW_IS_TAB_BAR(widget) && gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_PRELIGHT;
}

/* GTK 4.8 warns if any popover opens once a press has left its widget, so none of these opens one.
 */
static void
interrupt_drag(const Round *round)
{
  static void (*const interruptions[])(const Round *round) = {
      press_shortcut, press_shortcut, press_view_key,  press_view_key, turn_wheel,
      use_main_menu,  open_file,      close_something, resize,
  };

  if (front_window() && !is_choosing(&(GtkFileChooserAction){0}))
    interruptions[below(round, G_N_ELEMENTS(interruptions))](round);
  run_main_loop(FRAME_MS);
}

static void
drag_somewhere(const Round *round)
{
  Button button = one_in(round, 6) ? BUTTON_MIDDLE : BUTTON_LEFT;

  if (!one_in(round, 4) || !move_onto(round, GTK_TYPE_WIDGET))
    hover(round);
  run_main_loop(FRAME_MS);
  /* The libraries warn of a tab that is closed in mid-drag, or dropped on a bare X screen. */
  if (find_matching(NULL, is_hovered_tab_bar, NULL))
    return;
  send_input("mousedown %d", button);
  for (int i = 0; i < 2; i++) {
    int right = below(round, 500) - 250;

    send_input("mousemove_relative -- %d %d", right, below(round, 200) - 100);
    run_main_loop(FRAME_MS);
  }
  if (one_in(round, 4))
    interrupt_drag(round);
  send_input("mouseup %d", button);
  if (front_window())
    return_to_screen(front_window());
}

/* The choice */

typedef struct {
  int weight;
  const char *name;
  void (*make)(const Round *round);
} Move;

#define MOVE(weight, function)                                                                     \
  {                                                                                                \
    weight, #function, function                                                                    \
  }

static const Move moves[] = {
    MOVE(50, press_plain_key), MOVE(22, press_shortcut), MOVE(3, hold_or_let_go),
    MOVE(14, enter_text),      MOVE(4, hover),           MOVE(30, click_control),
    MOVE(36, click_drawing),   MOVE(14, drag_somewhere), MOVE(8, turn_wheel),
    MOVE(11, use_main_menu),   MOVE(2, open_file),       MOVE(1, close_something),
    MOVE(1, damage_file),      MOVE(3, resize),          MOVE(3, switch_window),
    MOVE(1, switch_colours),   MOVE(1, pause_a_while),
};

static Move
choose_move(const Round *round)
{
  GtkWindow *window = front_window();
  TlTab *tab = TL_IS_WINDOW(window) ? tl_window_get_tab(TL_WINDOW(window)) : NULL;
  int total = 0;
  const Move *move = moves;

  /* Left to chance, most moves would find nothing to act on. */
  if (gtk_window_get_transient_for(window) && one_in(round, 3))
    return (Move)MOVE(0, answer_dialog);
  if (find_widget_in(window, GTK_TYPE_POPOVER) && one_in(round, 2))
    return (Move)MOVE(0, click_control);
  if (TL_IS_WINDOW(window) && !(tab && tl_tab_get_view(tab)) && one_in(round, 2))
    return tab ? (Move)MOVE(0, close_something) : (Move)MOVE(0, open_file);

  for (gsize i = 0; i < G_N_ELEMENTS(moves); i++)
    total += moves[i].weight;
  for (int left = below(round, total); left >= move->weight; move++)
    left -= move->weight;
  return *move;
}

void
make_random_move(const Round *round)
{
  GtkFileChooserAction action;

  if (is_choosing(&action)) {
    choose_path(round, action);
  } else if (!front_window()) {
    g_application_activate(g_application_get_default());
    wait_until(front_window());
  } else {
    Move move = choose_move(round);

    g_test_message("%s in a %s", move.name, G_OBJECT_TYPE_NAME(front_window()));
    move.make(round);
  }
  run_main_loop(one_in(round, 4) ? 0 : FRAME_MS);
}
