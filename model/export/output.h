/* A file that is being written. It takes its name only once it is whole, so a failure leaves any
 * file that had the name as it was. Every error starts with that name. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct TlOutput TlOutput;

/* "-" is standard output. That, a pipe or a device is written directly, and a link is followed.
 * It refuses a file that is part of any of @inputs, the paths of traces, which can be NULL. */
TlOutput *tl_output_new(const char *path, const char *const *inputs, GError **error);
/* Removes a file that never took its name. */
void tl_output_free(TlOutput *output);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlOutput, tl_output_free)

/* It has no buffer, and a program that this one starts does not inherit it. */
GOutputStream *tl_output_get_stream(TlOutput *output);
/* The path of the unfinished file, for a library that opens it itself. NULL if it is direct. */
const char *tl_output_get_draft(TlOutput *output);
/* Puts the name in front of an error from elsewhere, and returns false. */
bool tl_output_blame(TlOutput *output, GError **error);

/* Gives the file its name early, for one that is of use even if it is never finished. */
bool tl_output_publish(TlOutput *output, GError **error);
/* Closes the file, and gives it its name. */
bool tl_output_finish(TlOutput *output, GError **error);
/* Writes @bytes and finishes. */
bool tl_output_finish_with(TlOutput *output, GBytes *bytes, GError **error);
