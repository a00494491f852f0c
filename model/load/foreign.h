/* Files that Tracelane knows and does not read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* If data that starts with @head is one, sets @error to a message with the command that converts
 * it. @path is NULL unless the data is a plain file. */
bool tl_refuse_foreign(const char *head, const char *path, GError **error);
