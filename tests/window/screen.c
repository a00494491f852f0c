#include "screen.h"

#include "opening.h"
#include "store/describe.h"

static GtkWidget *
find_under(GtkWidget *widget, Matches matches, gconstpointer wanted)
{
  if (!gtk_widget_get_mapped(widget))
    return NULL;

  GtkWidget *found = matches(widget, wanted) ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_under(child, matches, wanted);
  return found;
}

GtkWidget *
find_matching(gpointer ancestor, Matches matches, gconstpointer wanted)
{
  if (ancestor)
    return find_under(ancestor, matches, wanted);

  g_autoptr(GList) windows = gtk_window_list_toplevels();
  GtkWidget *found = NULL;
  for (GList *window = windows; window && !found; window = window->next)
    found = find_under(window->data, matches, wanted);
  return found;
}

static bool
has_type(GtkWidget *widget, gconstpointer type)
{
  return g_type_is_a(G_OBJECT_TYPE(widget), *(const GType *)type);
}

static bool
has_text(GtkWidget *widget, gconstpointer pattern)
{
  g_autofree char *text = NULL;

  if (GTK_IS_LABEL(widget))
    text = g_strdup(gtk_label_get_text(GTK_LABEL(widget)));
  else if (GTK_IS_INSCRIPTION(widget))
    text = g_strdup(gtk_inscription_get_text(GTK_INSCRIPTION(widget)));
  else if (GTK_IS_TEXT_VIEW(widget))
    g_object_get(gtk_text_view_get_buffer(GTK_TEXT_VIEW(widget)), "text", &text, NULL);
  return text && g_pattern_match_simple(pattern, text);
}

static bool
has_tooltip(GtkWidget *widget, gconstpointer pattern)
{
  const char *text = gtk_widget_get_tooltip_text(widget);

  return text && g_pattern_match_simple(pattern, text);
}

gpointer
find_widget_in(gpointer ancestor, GType type)
{
  return find_matching(ancestor, has_type, &type);
}

gpointer
find_widget(GType type)
{
  return find_widget_in(NULL, type);
}

GtkWidget *
find_text_in(gpointer ancestor, const char *pattern)
{
  return find_matching(ancestor, has_text, pattern);
}

GtkWidget *
find_text(const char *pattern)
{
  return find_text_in(NULL, pattern);
}

GtkWidget *
find_tooltip(const char *pattern)
{
  return find_matching(NULL, has_tooltip, pattern);
}

/* A menu gets its separators after it has appeared, and then grows. */
static bool
is_in_growing_popover(GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native(widget);
  if (!GTK_IS_POPOVER(native))
    return false;

  GtkWidget *content = gtk_popover_get_child(GTK_POPOVER(native));
  int natural;
  gtk_widget_measure(content, GTK_ORIENTATION_VERTICAL, gtk_widget_get_allocated_width(content),
                     NULL, &natural, NULL, NULL);
  return gtk_widget_get_allocated_height(content) < natural;
}

/* What has just appeared may not be in its place yet, so this checks that the pointer is on it. */
static bool
point_at_match(GtkWidget *ancestor, Matches matches, const char *pattern, Point *point)
{
  GtkWidget *widget = find_matching(ancestor, matches, pattern);
  if (!widget || gtk_widget_get_height(widget) == 0 || is_in_growing_popover(widget))
    return false;

  *point = middle_of(widget);
  move_to(*point);
  widget = find_matching(ancestor, matches, pattern);
  return widget && gtk_widget_get_state_flags(widget) & GTK_STATE_FLAG_PRELIGHT &&
         middle_of(widget).y == point->y;
}

static void
click_match(GtkWidget *ancestor, Matches matches, const char *pattern)
{
  Point point;

  for (gint64 since = g_get_monotonic_time(); !point_at_match(ancestor, matches, pattern, &point);)
    keep_waiting(since, pattern);
  click(point);
}

void
click_text_in(gpointer ancestor, const char *pattern)
{
  click_match(ancestor, has_text, pattern);
}

void
click_text(const char *pattern)
{
  click_text_in(NULL, pattern);
}

void
click_tooltip(const char *pattern)
{
  click_match(NULL, has_tooltip, pattern);
}

static void
keep_result(GObject *source, GAsyncResult *result, gpointer slot)
{
  *(GAsyncResult **)slot = g_object_ref(result);
}

bool
clipboard_reads(const char *pattern)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard(gdk_display_get_default());
  g_autoptr(GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async(clipboard, NULL, keep_result, &result);
  wait_until(result);

  g_autofree char *text = gdk_clipboard_read_text_finish(clipboard, result, NULL);
  return text && g_pattern_match_simple(pattern, text);
}

int
count_tabs(void)
{
  AdwTabView *tabs = find_widget(ADW_TYPE_TAB_VIEW);

  return tabs ? adw_tab_view_get_n_pages(tabs) : 0;
}

const char *
window_title(void)
{
  return gtk_window_get_title(GTK_WINDOW(the_window()));
}

void
wait_for_trace(const char *title)
{
  wait_until(g_str_equal(window_title(), title) && find_widget(TL_TYPE_TRACE_VIEW) &&
             !tl_tab_is_loading(tl_window_get_tab(the_window())));
  settle();
}

void
open_trace(const char *path)
{
  const char *paths[] = {path, NULL};
  g_autofree char *title = tl_paths_title(paths);

  tl_window_open_each(the_window(), paths);
  wait_for_trace(title);
}

TlViewState *
the_state(void)
{
  return tl_trace_view_get_state(tl_tab_get_view(tl_window_get_tab(the_window())));
}

TlTimeline *
the_timeline(void)
{
  TlTimeline *timeline = find_widget(TL_TYPE_TIMELINE);

  g_assert_nonnull(timeline);
  return timeline;
}

TlScene
the_scene(void)
{
  return tl_timeline_get_scene(the_timeline());
}

TlViewport
resting_view(void)
{
  wait_until(tl_viewport_equal(tl_view_state_get_viewport(the_state()),
                               tl_view_state_get_destination(the_state())));
  return tl_view_state_get_viewport(the_state());
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
  gint64 difference = tl_item_start(*(const TlItem *)a) - tl_item_start(*(const TlItem *)b);

  return (difference > 0) - (difference < 0);
}

TlItem
find_item(TlKind kind, const char *name, guint index)
{
  const TlTrace *trace = tl_view_state_get_trace(the_state());
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(TlItem));

  for (guint32 i = 0; i < trace->kinds[kind].n_lanes; i++) {
    for (TlItem item = {&trace->kinds[kind].lanes[i]}; item.row < item.lane->n_rows; item.row++) {
      g_autofree char *shown = tl_describe_item(trace, item);
      if (g_str_equal(shown, name))
        g_array_append_val(items, item);
    }
  }
  if (index >= items->len)
    g_error("There are only %u items called %s", items->len, name);
  g_array_sort(items, compare_starts);
  return g_array_index(items, TlItem, index);
}

TlItem
find_slice(const char *name, guint index)
{
  return find_item(TL_KIND_SLICE, name, index);
}

static TlBand *
find_band_among(const GPtrArray *bands, const char *title)
{
  TlBand *found = NULL;

  for (guint i = 0; bands && i < bands->len && !found; i++) {
    TlBand *band = bands->pdata[i];
    g_autofree char *shown = tl_band_full_title(band);

    found = g_str_equal(shown, title) ? band : find_band_among(band->members, title);
  }
  return found;
}

TlBand *
find_band(const char *title)
{
  TlBand *band = find_band_among(tl_view_state_get_layout(the_state())->headings, title);

  if (!band)
    g_error("There is no band called %s", title);
  return band;
}

static Point
point_in_rows(double x, TlRows rows)
{
  TlScene scene = the_scene();
  double y = (rows.top + rows.bottom) / 2.0;

  g_assert_true(x >= 0 && x < scene.width && y >= 0 && y < scene.height);
  return point_in(GTK_WIDGET(the_timeline()), x, y);
}

static double
resting_x(gint64 ts)
{
  resting_view();

  TlScene scene = the_scene();
  return tl_scene_x(&scene, ts);
}

Point
point_of_item(TlItem item)
{
  double x = resting_x((tl_item_start(item) + tl_item_end(item)) / 2);
  TlScene scene = the_scene();
  TlRows rows;

  g_assert_true(tl_scene_lane_rows(&scene, item.lane, &rows));
  return point_in_rows(x, rows);
}

Point
point_at_time(const TlBand *band, gint64 ts)
{
  double x = resting_x(ts);
  TlScene scene = the_scene();

  return point_in_rows(x, band ? tl_scene_band_rows(&scene, band) : (TlRows){0, TL_RULER_HEIGHT});
}

Point
point_of_name(const TlBand *band)
{
  TlScene scene = the_scene();

  return point_in_rows(tl_scene_lanes_left(&scene) / 2.0, tl_scene_band_rows(&scene, band));
}

bool
is_selected(TlItem item)
{
  return tl_item_equal(tl_view_state_get_item(the_state()), item);
}

bool
is_in_view(TlItem item)
{
  double left = resting_x(tl_item_start(item));
  double right = resting_x(tl_item_end(item));
  TlScene scene = the_scene();
  TlRows rows;

  return tl_layout_find_lane(scene.layout, item.lane).band->visible &&
         tl_scene_lane_rows(&scene, item.lane, &rows) && rows.top >= TL_RULER_HEIGHT &&
         rows.bottom <= scene.height && left >= tl_scene_lanes_left(&scene) &&
         right <= scene.width && right - left >= 8;
}

bool
is_near(gint64 a, gint64 b)
{
  return ABS(resting_x(a) - resting_x(b)) <= 2;
}

void
choose_file(const char *path, const char *button)
{
  wait_until(find_widget(GTK_TYPE_FILE_CHOOSER_DIALOG));

  GtkWindow *dialog = find_widget(GTK_TYPE_FILE_CHOOSER_DIALOG);
  wait_until(gtk_window_is_active(dialog));
  press(g_str_equal(button, "Open") ? "ctrl+l" : "ctrl+a");
  type_text(path);
  /* GTK 4.22 leaves parts of its completions after the cursor. */
  press("shift+End Delete");
  wait_until(gtk_widget_is_sensitive(find_text_in(dialog, button)));
  press("Return");
  wait_until(!find_widget(GTK_TYPE_FILE_CHOOSER_DIALOG));
}
