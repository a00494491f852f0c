#include "packed-folder.h"

#include "support/seeds.h"

#define MARK_SIZE (sizeof TEST_FILE_MARK - 1)

static gssize
read_file(const TlFile *file, guint64 offset, void *buffer, gsize size, GError **error)
{
  memcpy(buffer, ((const FuzzFile *)file)->bytes + offset, size);
  return size;
}

static void
free_file(gpointer data)
{
  FuzzFile *file = data;

  g_free((char *)file->file.path);
  g_free(file);
}

/* Of two files with one path, the first stays. */
static void
add_in_order(GPtrArray *files, char *path, const char *bytes, gsize size)
{
  const char *slash = strrchr(path, '/');
  FuzzFile *file = g_new(FuzzFile, 1);
  guint place = 0;
  int order = 1;

  *file = (FuzzFile){{path, slash ? slash + 1 : path, size, read_file}, bytes};
  while (place < files->len && (order = strcmp(path, ((TlFile *)files->pdata[place])->path)) > 0)
    place++;
  if (order == 0 || !*file->file.name)
    free_file(file);
  else
    g_ptr_array_insert(files, place, file);
}

GPtrArray *
fuzz_split_files(const char *bytes, gsize size)
{
  GPtrArray *files = g_ptr_array_new_with_free_func(free_file);
  const char *end = bytes + size;

  for (const char *mark = memmem(bytes, size, TEST_FILE_MARK, MARK_SIZE); mark;) {
    const char *path = mark + MARK_SIZE;
    const char *newline = memchr(path, '\n', end - path);
    if (!newline)
      break;

    const char *content = newline + 1;
    mark = memmem(content, end - content, TEST_FILE_MARK, MARK_SIZE);
    add_in_order(files, g_strndup(path, newline - path), content, (mark ? mark : end) - content);
  }
  return files;
}
