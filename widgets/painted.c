#include "painted.h"

#include "controls.h"

#include <adwaita.h>

/* The size of GNOME's default font, 11 points, in pixels. */
#define USUAL_FONT_SIZE (11 * 96 / 72.0)

typedef struct {
  TlStyle *style;
  GtkWidget *popover;
} TlPaintedPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE(TlPainted, tl_painted, GTK_TYPE_WIDGET)

const TlStyle *
tl_painted_get_style(TlPainted *self)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(self);
  if (priv->style)
    return priv->style;

  AdwStyleManager *manager = adw_style_manager_get_default();
  PangoContext *context = gtk_widget_get_pango_context(GTK_WIDGET(self));
  const PangoFontDescription *font = pango_context_get_font_description(context);
  double size = pango_units_to_double(pango_font_description_get_size(font));

  if (!pango_font_description_get_size_is_absolute(font))
    size *= pango_cairo_context_get_resolution(context) / 72;
  priv->style =
      tl_style_new(tl_palette_get(adw_style_manager_get_dark(manager),
                                  adw_style_manager_get_high_contrast(manager)),
                   pango_font_description_get_family(font), MAX(size / USUAL_FONT_SIZE, 1),
                   gtk_widget_get_scale_factor(GTK_WIDGET(self)));
  return priv->style;
}

void
tl_painted_pop_up(TlPainted *self, GtkPopover *popover, double x, double y)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(self);

  tl_pop_up(self, &priv->popover, popover, x, y);
}

void
tl_painted_show_menu(TlPainted *self, GMenuModel *menu, double x, double y)
{
  tl_painted_pop_up(self, tl_context_menu_new(menu), x, y);
}

static void
tl_painted_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(TL_PAINTED(widget));

  if (priv->popover)
    gtk_popover_present(GTK_POPOVER(priv->popover));
}

static void
tl_painted_unmap(GtkWidget *widget)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(TL_PAINTED(widget));

  GTK_WIDGET_CLASS(tl_painted_parent_class)->unmap(widget);
  tl_pop_down(priv->popover);
}

static void
forget_style(TlPainted *self)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(self);

  g_clear_pointer(&priv->style, tl_style_free);
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void
tl_painted_system_setting_changed(GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS(tl_painted_parent_class)->system_setting_changed(widget, setting);
  forget_style(TL_PAINTED(widget));
}

static void
tl_painted_root(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(tl_painted_parent_class)->root(widget);
  forget_style(TL_PAINTED(widget));
}

static GdkTexture *
paint_texture(TlPainted *self, int width, int height)
{
  const TlStyle *style = tl_painted_get_style(self);
  int pixel_width = width * style->scale;
  int pixel_height = height * style->scale;
  int stride = cairo_format_stride_for_width(CAIRO_FORMAT_ARGB32, pixel_width);
  gsize size = (gsize)stride * pixel_height;
  guint8 *pixels = g_malloc(size);
  cairo_surface_t *surface = cairo_image_surface_create_for_data(pixels, CAIRO_FORMAT_ARGB32,
                                                                 pixel_width, pixel_height, stride);
  TlCanvas canvas;

  tl_canvas_init(&canvas, surface, width, height, style->scale);
  TL_PAINTED_GET_CLASS(self)->paint(self, &canvas, style);
  tl_canvas_clear(&canvas);
  cairo_surface_destroy(surface);

  g_autoptr(GBytes) bytes = g_bytes_new_take(pixels, size);
  return gdk_memory_texture_new(pixel_width, pixel_height, GDK_MEMORY_DEFAULT, bytes, stride);
}

static void
tl_painted_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  int width = gtk_widget_get_width(widget);
  int height = gtk_widget_get_height(widget);

  if (width > 0 && height > 0) {
    g_autoptr(GdkTexture) texture = paint_texture(TL_PAINTED(widget), width, height);
    gtk_snapshot_append_texture(snapshot, texture, &GRAPHENE_RECT_INIT(0, 0, width, height));
  }
  GTK_WIDGET_CLASS(tl_painted_parent_class)->snapshot(widget, snapshot);
}

static void
tl_painted_dispose(GObject *object)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(TL_PAINTED(object));

  g_clear_pointer(&priv->popover, gtk_widget_unparent);
  G_OBJECT_CLASS(tl_painted_parent_class)->dispose(object);
}

static void
tl_painted_finalize(GObject *object)
{
  TlPaintedPrivate *priv = tl_painted_get_instance_private(TL_PAINTED(object));

  g_clear_pointer(&priv->style, tl_style_free);
  G_OBJECT_CLASS(tl_painted_parent_class)->finalize(object);
}

static void
tl_painted_class_init(TlPaintedClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = tl_painted_dispose;
  G_OBJECT_CLASS(klass)->finalize = tl_painted_finalize;
  GTK_WIDGET_CLASS(klass)->unmap = tl_painted_unmap;
  GTK_WIDGET_CLASS(klass)->root = tl_painted_root;
  GTK_WIDGET_CLASS(klass)->size_allocate = tl_painted_size_allocate;
  GTK_WIDGET_CLASS(klass)->snapshot = tl_painted_snapshot;
  GTK_WIDGET_CLASS(klass)->system_setting_changed = tl_painted_system_setting_changed;
}

static void
tl_painted_init(TlPainted *self)
{
  AdwStyleManager *manager = adw_style_manager_get_default();

  g_signal_connect_object(manager, "notify::dark", G_CALLBACK(forget_style), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(manager, "notify::high-contrast", G_CALLBACK(forget_style), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect(self, "notify::scale-factor", G_CALLBACK(forget_style), NULL);
}
