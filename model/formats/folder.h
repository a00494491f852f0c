/* The files of a folder or of an archive, at any depth. Any thread can read them. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct TlFile TlFile;

struct TlFile {
  /* From the top of the folder, with slashes: "kernel/metadata". */
  const char *path;
  /* The part of the path after the last slash. */
  const char *name;
  guint64 size;
  /* The loader's way to the bytes. */
  gssize (*read)(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error);
  /* Optional. Its way from an editor's byte order mark or UTF-16 to plain UTF-8. */
  GBytes *(*decode)(const TlFile *file, GBytes *bytes, GError **error);
};

typedef struct {
  /* Regular files only, in strcmp() order of their paths, with none of a desktop's clutter. */
  const TlFile *const *files;
  gsize n_files;
} TlFolder;

/* Returns the file with that path, or NULL. */
const TlFile *tl_folder_find(const TlFolder *folder, const char *path);

/* Returns the number of bytes read, which is @size unless the file ends first, or -1. */
gssize tl_file_read(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error);
/* Reads and decodes the whole file. A NUL follows the bytes. */
GBytes *tl_file_load(const TlFile *file, GError **error);
