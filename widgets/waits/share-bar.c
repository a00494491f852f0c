#include "waits/share-bar.h"

#include "controls.h"
#include "panels/state-split.h"

#define BAR_HEIGHT 10
#define SHARES_KEY "shares"

static double
total_time(const GArray *shares)
{
  double total = 0;

  for (guint i = 0; i < shares->len; i++)
    total += (double)g_array_index(shares, TlWaitShare, i).time;
  return total;
}

static const TlWaitShare *
share_at(GtkWidget *bar, double x)
{
  const GArray *shares = g_object_get_data(G_OBJECT(bar), SHARES_KEY);
  double time = total_time(shares) * x / MAX(gtk_widget_get_width(bar), 1);
  const TlWaitShare *share = &g_array_index(shares, TlWaitShare, 0);

  for (guint i = 1; i < shares->len && time > (double)share->time; i++, share++)
    time -= (double)share->time;
  return share;
}

static gboolean
on_query_tooltip(GtkWidget *bar, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text(tooltip, share_at(bar, x)->text);
  return TRUE;
}

static void
on_released(GtkWidget *bar, int n_presses, double x)
{
  gtk_widget_activate_action(bar, "waits.reveal", "u", share_at(bar, x)->longest);
}

GtkWidget *
tl_share_bar_new(const TlWaitSummary *summary)
{
  /* A state that has the colour of each kind. */
  static const char *const states[TL_WAIT_UNKNOWN + 1] = {
      [TL_WAIT_RUNNING] = "Running", [TL_WAIT_RUNNABLE] = "R", [TL_WAIT_BLOCKED] = "D"};
  GArray *shares = summary->shares;
  g_autofree TlStateShare *parts = g_new(TlStateShare, shares->len);

  for (guint i = 0; i < shares->len; i++) {
    const TlWaitShare *share = &g_array_index(shares, TlWaitShare, i);

    parts[i] =
        (TlStateShare){states[share->kind], .share = (double)share->time / total_time(shares)};
  }

  GtkWidget *bar = tl_state_bar_new(parts, shares->len);
  g_object_set(bar, "content-height", BAR_HEIGHT, "has-tooltip", TRUE, NULL);
  gtk_widget_set_cursor_from_name(bar, "pointer");
  tl_set_accessible_name(bar, summary->sentence);
  g_object_set_data(G_OBJECT(bar), SHARES_KEY, shares);
  g_signal_connect(bar, "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
  tl_add_controller(bar, gtk_gesture_click_new(), "released", G_CALLBACK(on_released));
  return bar;
}
