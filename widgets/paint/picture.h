/* What the window would draw, as a file's bytes. */
#pragma once

#include "analysis/scope.h"
#include "notes/notes.h"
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
  /* Optional. A range takes the place of their zoom. */
  const TlNotes *notes;
} TlPicture;

GBytes *tl_picture_render(const TlPicture *picture, TlScope *scope, GError **error);

/* What any painter draws. Its size is in units, of @scale pixels each. */
typedef struct {
  int width;
  int height;
  int scale;
  void (*paint)(TlCanvas *canvas, gconstpointer data);
  gconstpointer data;
} TlPainting;

GBytes *tl_painting_render(const TlPainting *painting, TlPictureFormat format, GError **error);
