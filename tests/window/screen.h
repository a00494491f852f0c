/* What the window shows, and where on the screen. All of it is about the selected tab. */
#pragma once

#include "driver.h"
#include "timeline/timeline.h"

typedef bool (*Matches)(GtkWidget *widget, gconstpointer wanted);

/* These find only what is on screen, in any of the application's windows, and else return NULL. */
GtkWidget *find_matching(gpointer ancestor, Matches matches, gconstpointer wanted);
gpointer find_widget(GType type);
gpointer find_widget_in(gpointer ancestor, GType type);
/* A label or text view whose text matches a pattern with * and ?. */
GtkWidget *find_text(const char *pattern);
GtkWidget *find_text_in(gpointer ancestor, const char *pattern);
GtkWidget *find_tooltip(const char *pattern);

/* These wait for it to appear. */
void click_text(const char *pattern);
void click_text_in(gpointer ancestor, const char *pattern);
void click_tooltip(const char *pattern);

/* Answers the file chooser that is about to appear, whose button reads @button. */
void choose_file(const char *path, const char *button);

bool clipboard_reads(const char *pattern);

int count_tabs(void);
const char *window_title(void);
/* Waits for the tab that has this title to be selected and to show its trace. */
void wait_for_trace(const char *title);
void open_trace(const char *path);

TlViewState *the_state(void);
TlTimeline *the_timeline(void);
TlScene the_scene(void);
/* Waits for the view to come to rest. */
TlViewport resting_view(void);

/* By what it is called on screen. Among those of one name, @index counts in order of time. */
TlItem find_item(TlKind kind, const char *name, guint index);
TlItem find_slice(const char *name, guint index);
/* By its title with its detail: "worker 11". */
TlBand *find_band(const char *title);

Point point_of_item(TlItem item);
/* A NULL @band is the ruler. */
Point point_at_time(const TlBand *band, gint64 ts);
Point point_of_name(const TlBand *band);

bool is_selected(TlItem item);
/* Whether it is in view, at rest, and wide enough to be seen. */
bool is_in_view(TlItem item);
/* Whether two times are no more than two pixels apart. */
bool is_near(gint64 a, gint64 b);
