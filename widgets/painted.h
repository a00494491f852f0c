/* A widget whose whole area is drawn by the shared painter. It follows the desktop's colour
 * scheme, contrast, font and scale. */
#pragma once

#include "paint/canvas.h"
#include "paint/style.h"

#include <gtk/gtk.h>

#define TL_TYPE_PAINTED (tl_painted_get_type())
G_DECLARE_DERIVABLE_TYPE(TlPainted, tl_painted, TL, PAINTED, GtkWidget)

struct _TlPaintedClass {
  GtkWidgetClass parent_class;

  /* Covers every pixel. The widget's children are drawn over it. */
  void (*paint)(TlPainted *self, TlCanvas *canvas, const TlStyle *style);
};

/* It is replaced when the settings change, and the widget is then measured again. */
const TlStyle *tl_painted_get_style(TlPainted *self);

/* Shows a popover at a point, in place of any earlier one. A subclass that uses these chains up
 * its size_allocate(). */
void tl_painted_pop_up(TlPainted *self, GtkPopover *popover, double x, double y);
void tl_painted_show_menu(TlPainted *self, GMenuModel *menu, double x, double y);
