/* Runs a painter into PNG, SVG or PDF. */
#pragma once

#include "paint/canvas.h"

#include <gio/gio.h>

typedef enum {
  TL_PICTURE_PNG,
  TL_PICTURE_SVG,
  TL_PICTURE_PDF,
  TL_N_PICTURE_FORMATS,
} TlPictureFormat;

/* By format: ".png" and so on. */
extern const char *const tl_picture_endings[TL_N_PICTURE_FORMATS];

/* Finds the format that a name ends in. */
bool tl_picture_format_of(const char *path, TlPictureFormat *format);

/* What any painter draws. Its size is in units, of @scale pixels each. */
typedef struct {
  int width;
  int height;
  int scale;
  void (*paint)(TlCanvas *canvas, gconstpointer data);
  gconstpointer data;
} TlPainting;

GBytes *tl_painting_render(const TlPainting *painting, TlPictureFormat format, GError **error);
