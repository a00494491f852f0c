/* What the parts of an export to Chrome's JSON share. */
#pragma once

#include "export/identities.h"

typedef struct {
  TlExport *export;
  const TlTrace *trace;
  GString *text;
  TlExportIds ids;
  /* The process that stands in for the owner of CPUs and global tracks, or 0 until it is needed. */
  gint64 system_pid;
  /* Whether the array or object that is being written has an item yet. */
  bool has_items;
  /* By id: whether the file refers to it. */
  bool *used_stacks;
} TlJsonExport;

/* Either can be TL_NO_ID. */
typedef struct {
  gint64 pid;
  gint64 tid;
} TlJsonPlace;

/* The owner's own thread or process, as far as it has them. */
TlJsonPlace tl_json_export_place(TlJsonExport *self, TlOwner owner);
/* A new thread, for a track that is not a thread's main one. */
TlJsonPlace tl_json_export_new_thread(TlJsonExport *self, TlTrackId id);

/* Appends @value over 10 to the power of @places, with no zeros at the end of its fraction. */
void tl_json_append_decimal(GString *text, gint64 value, guint places);

/* Appends a value alone. */
void tl_json_export_real(TlJsonExport *self, double real);

/* Starts the next item of an array or of an object. */
void tl_json_export_item(TlJsonExport *self);
/* Starts an event, which the caller ends with a brace. */
void tl_json_export_begin(TlJsonExport *self, char phase, TlJsonPlace place, gint64 ts);
/* Each adds a member, after a comma. NULL text and stack 0 add nothing. */
void tl_json_export_integer(TlJsonExport *self, const char *key, gint64 value);
void tl_json_export_time(TlJsonExport *self, const char *key, gint64 nanoseconds);
void tl_json_export_text(TlJsonExport *self, const char *key, const char *text);
void tl_json_export_stack(TlJsonExport *self, TlStackId stack);
void tl_json_export_args(TlJsonExport *self, TlArgsId id);
void tl_json_export_arg_list(TlJsonExport *self, const TlArg *args, gsize count);
void tl_json_export_place_and_time(TlJsonExport *self, TlJsonPlace place, gint64 ts);

void tl_json_export_slices(TlJsonExport *json);
/* Adds a member to the outermost object, if there is any. */
void tl_json_export_scheduling(TlJsonExport *self);
