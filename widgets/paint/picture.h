/* What the window would draw, as a file's bytes. */
#pragma once

#include "analysis/scope.h"

#include <gio/gio.h>

typedef enum {
  TL_PICTURE_PNG,
  TL_PICTURE_SVG,
  TL_PICTURE_PDF,
} TlPictureFormat;

typedef enum {
  TL_PICTURE_TIMELINE,
  TL_PICTURE_FLAME_GRAPH,
} TlPictureView;

#define TL_PICTURE_MIN_SIZE 100
#define TL_PICTURE_MAX_SIZE 16384

typedef struct {
  TlPictureFormat format;
  TlPictureView view;
  int width;
  int height;
  bool dark;
} TlPicture;

GBytes *tl_picture_render(const TlPicture *picture, TlScope *scope, GError **error);
