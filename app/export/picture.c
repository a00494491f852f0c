/* Export Picture and Copy Picture. The widgets paint themselves, so it is what the screen shows. */
#include "paint/picture.h"
#include "export/actions.h"
#include "export/asking.h"
#include "export/saving.h"
#include "flame/view.h"
#include "timeline/overview.h"
#include "timeline/timeline.h"

#include <glib/gi18n-lib.h>

enum {
  QUESTION_FORMAT,
  QUESTION_VIEW,
};

typedef enum {
  /* Whichever of the other two is in use. */
  VIEW_CURRENT,
  VIEW_TIMELINE,
  VIEW_FLAME_GRAPH,
} View;

/* From the top. Each can be NULL. */
typedef struct {
  GtkWidget *widgets[2];
} Parts;

static GtkWidget *
find_shown(GtkWidget *widget, GType type)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped(widget))
    return NULL;
  if (G_TYPE_CHECK_INSTANCE_TYPE(widget, type))
    return gtk_widget_get_width(widget) > 0 && gtk_widget_get_height(widget) > 0 ? widget : NULL;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = find_shown(child, type);
  return found;
}

static View
current_view(TlTab *tab)
{
  GtkWidget *flame = find_shown(GTK_WIDGET(tab), TL_TYPE_FLAME_VIEW);

  if (flame && (gtk_widget_is_focus(flame) || !find_shown(GTK_WIDGET(tab), TL_TYPE_TIMELINE)))
    return VIEW_FLAME_GRAPH;
  return VIEW_TIMELINE;
}

static void
paint_parts(TlCanvas *canvas, gconstpointer data)
{
  const Parts *parts = data;
  int top = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(parts->widgets) && parts->widgets[i]; i++) {
    TlPainted *painted = TL_PAINTED(parts->widgets[i]);
    int height = gtk_widget_get_height(parts->widgets[i]);
    g_auto(TlCanvas) part;

    tl_canvas_init_part(&part, canvas, top, top + height);
    tl_canvas_clip(&part, 0, height);
    TL_PAINTED_GET_CLASS(painted)->paint(painted, &part, tl_painted_get_style(painted));
    top += height;
  }
}

static GBytes *
render(TlTab *tab, View view, TlPictureFormat format, GError **error)
{
  GtkWidget *root = GTK_WIDGET(tab);
  Parts parts = {{find_shown(root, TL_TYPE_OVERVIEW), find_shown(root, TL_TYPE_TIMELINE)}};
  TlPainting painting = {
      .scale = gtk_widget_get_scale_factor(root), .paint = paint_parts, .data = &parts};

  if ((view == VIEW_CURRENT ? current_view(tab) : view) == VIEW_FLAME_GRAPH)
    parts = (Parts){{find_shown(root, TL_TYPE_FLAME_VIEW)}};
  for (gsize i = 0; i < G_N_ELEMENTS(parts.widgets) && parts.widgets[i]; i++) {
    painting.width = MAX(painting.width, gtk_widget_get_width(parts.widgets[i]));
    painting.height += gtk_widget_get_height(parts.widgets[i]);
  }
  if (painting.height > 0)
    return tl_painting_render(&painting, format, error);
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED,
                      _("Neither the timeline nor the flame graph is shown."));
  return NULL;
}

void
tl_copy_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  TlTab *tab = tl_window_get_tab(window);
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) bytes = render(tab, VIEW_CURRENT, TL_PICTURE_PNG, &error);
  g_autoptr(GdkTexture) texture = bytes ? gdk_texture_new_from_bytes(bytes, &error) : NULL;

  if (!texture) {
    tl_show_export_failure(window, error);
    return;
  }
  gdk_clipboard_set_texture(gtk_widget_get_clipboard(window), texture);
  tl_window_toast(window, _("Picture copied"));
}

static const char *
ending(const guint *answers)
{
  return tl_picture_endings[answers[QUESTION_FORMAT]];
}

static void
save(TlTab *tab, const guint *answers, const char *path)
{
  TlPictureFormat format = answers[QUESTION_FORMAT];
  g_autoptr(GError) error = NULL;

  /* An ending that the user typed wins. */
  tl_picture_format_of(path, &format);

  g_autoptr(GBytes) bytes = render(tab, answers[QUESTION_VIEW], format, &error);
  if (bytes)
    tl_save_bytes(tab, path, bytes);
  else
    tl_show_export_failure(GTK_WIDGET(tab), error);
}

void
tl_export_picture(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const TlExportKind kind = {ending, save};
  TlTab *tab = tl_window_get_tab(window);
  GtkWindow *dialog = tl_export_dialog_new(window, _("Export Picture"), &kind);

  tl_export_dialog_add_group(dialog, _("Format"));
  tl_export_dialog_add_choice(dialog, TL_PICTURE_PNG, "PNG", _("The pixels of the screen"));
  tl_export_dialog_add_choice(dialog, TL_PICTURE_SVG, "SVG",
                              _("Shapes and real text, for the web or an editor"));
  tl_export_dialog_add_choice(dialog, TL_PICTURE_PDF, "PDF", _("Shapes and real text, for print"));
  if (find_shown(GTK_WIDGET(tab), TL_TYPE_TIMELINE) &&
      find_shown(GTK_WIDGET(tab), TL_TYPE_FLAME_VIEW)) {
    tl_export_dialog_add_group(dialog, _("View"));
    tl_export_dialog_add_choice(dialog, VIEW_TIMELINE, _("Timeline"), NULL);
    gtk_check_button_set_active(
        tl_export_dialog_add_choice(dialog, VIEW_FLAME_GRAPH, _("Flame Graph"), NULL),
        current_view(tab) == VIEW_FLAME_GRAPH);
  }
  gtk_window_present(dialog);
}
