#pragma once

/* The real path of the trace folder that the file seems to be a part of, or NULL. Whether that
 * folder is a trace is for the importers to say. */
char *tl_find_enclosing_folder(const char *path);
