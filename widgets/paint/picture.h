/* What the window would draw as a trace first opens, as a file's bytes. */
#pragma once

#include "analysis/scope.h"
#include "notes/notes.h"
#include "paint/painting.h"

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
