#include "load/archive.h"

#include "base/error.h"
#include "base/memory.h"
#include "load/archive-reader.h"
#include "load/stream.h"

#include <archive_entry.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <unistd.h>

#define TAR_HEADER_SIZE 512
#define TAR_CHECKSUM_OFFSET 148
#define TAR_CHECKSUM_SIZE 8

/* The oldest form of tar has no magic number, but every form has a checksum. */
static bool
is_tar_header(const char *header)
{
  char field[TAR_CHECKSUM_SIZE + 1] = "";
  guint64 sum = ' ' * TAR_CHECKSUM_SIZE;

  memcpy(field, header + TAR_CHECKSUM_OFFSET, TAR_CHECKSUM_SIZE);
  for (gsize i = 0; i < TAR_HEADER_SIZE; i++) {
    if (i < TAR_CHECKSUM_OFFSET || i >= TAR_CHECKSUM_OFFSET + TAR_CHECKSUM_SIZE)
      sum += (guint8)header[i];
  }
  return memchr(header, '\0', TAR_HEADER_SIZE) && g_ascii_strtoull(field, NULL, 8) == sum;
}

const char *
tl_archive_detect(const char *head, gsize size)
{
  if (g_str_has_prefix(head, "PK\3\4") || g_str_has_prefix(head, "PK\5\6"))
    return "zip";
  return size >= TAR_HEADER_SIZE && is_tar_header(head) ? "tar" : NULL;
}

typedef struct {
  TlArchiveReader *reader;
  TlMonitor *monitor;
  TlFileSet *files;
  int descriptor;
  guint64 size;
  guint64 growth;
  GError *damage;
} Extraction;

/* Returns false if the fault is not the archive's own. */
static bool
note_fault(Extraction *extraction, GError **error)
{
  if (extraction->reader->source_error) {
    tl_archive_reader_explain(extraction->reader, error);
    return false;
  }
  if (!extraction->damage)
    tl_archive_reader_explain(extraction->reader, &extraction->damage);
  return true;
}

/* Deflated entries and the holes of sparse ones make the copy larger than the archive. */
static bool
grow_to(Extraction *extraction, guint64 size, GError **error)
{
  guint64 accounted = extraction->reader->n_source_bytes + extraction->growth;
  guint64 growth = size > accounted ? size - accounted : 0;

  extraction->size = MAX(extraction->size, size);
  extraction->growth += growth;
  return tl_monitor_count_growth(extraction->monitor, growth, error);
}

static bool
fail_to_write(GError **error)
{
  tl_set_error_from_errno(error);
  g_prefix_error(error, "%s: ", _("cannot unpack it into a temporary file"));
  return false;
}

static bool
write_fully(int descriptor, guint64 offset, const guint8 *bytes, gsize size, GError **error)
{
  for (gsize done = 0; done < size;) {
    gssize written =
        TEMP_FAILURE_RETRY(pwrite(descriptor, bytes + done, size - done, offset + done));
    if (written < 0)
      return fail_to_write(error);
    done += written;
  }
  return true;
}

static bool
copy_data(Extraction *extraction, GError **error)
{
  guint64 start = extraction->size;

  for (;;) {
    const void *bytes = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    int status = archive_read_data_block(extraction->reader->archive, &bytes, &size, &offset);

    if (status != ARCHIVE_OK && status != ARCHIVE_EOF && !note_fault(extraction, error))
      return false;
    /* A zip that is cut just after an entry's data gives the last block along with the error. */
    if (offset < 0 || (status < ARCHIVE_OK && size == 0))
      return true;
    /* At the end, the offset is past any last hole. */
    if (!grow_to(extraction, start + offset + size, error) ||
        !write_fully(extraction->descriptor, start + offset, bytes, size, error))
      return false;
    if (status != ARCHIVE_OK)
      return true;
  }
}

static bool
extract_entry(Extraction *extraction, struct archive_entry *entry, GError **error)
{
  const char *path = archive_entry_pathname(entry);
  const char *target = archive_entry_hardlink(entry);
  guint64 start = extraction->size;

  path = path ? path : "?";
  if (archive_entry_is_encrypted(entry)) {
    g_set_error_literal(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                        _("the archive is encrypted; unpack it first"));
    return false;
  }
  if (target)
    return tl_file_set_add_link(extraction->files, path, target, error);
  if (archive_entry_filetype(entry) == AE_IFLNK)
    return tl_file_set_skip(extraction->files, path,
                            _("it is a link; unpack the archive to follow it"), error);
  if (archive_entry_filetype(entry) != AE_IFREG)
    return true;
  return copy_data(extraction, error) &&
         tl_file_set_add(extraction->files, path, start, extraction->size - start, error);
}

/* libarchive takes a tar that is cut between two entries for a whole one. */
static bool
lacks_end_mark(struct archive *archive)
{
  return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
         archive_read_header_position(archive) == archive_filter_bytes(archive, 0);
}

static bool
extract_entries(Extraction *extraction, GError **error)
{
  struct archive *archive = extraction->reader->archive;

  archive_read_support_format_tar(archive);
  /* It needs no index, so it also reads a pipe, or a zip that is cut. */
  archive_read_support_format_zip_streamable(archive);
  if (!tl_archive_reader_open(extraction->reader, tl_monitor_get_cancellable(extraction->monitor)))
    return note_fault(extraction, error);

  while (tl_monitor_check(extraction->monitor, error)) {
    struct archive_entry *entry;
    int status = archive_read_next_header(archive, &entry);
    bool has_entry = status == ARCHIVE_OK || status == ARCHIVE_WARN;

    if (status == ARCHIVE_EOF)
      return !lacks_end_mark(archive) || note_fault(extraction, error);
    if (has_entry ? !extract_entry(extraction, entry, error) : !note_fault(extraction, error))
      return false;
    if (status == ARCHIVE_FATAL)
      return true;
  }
  return false;
}

/* libarchive drops a name that the thread's locale cannot spell. */
static bool
extract_with_utf8_names(Extraction *extraction, GError **error)
{
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t previous = uselocale(utf8);
  bool extracted = extract_entries(extraction, error);

  uselocale(previous);
  g_clear_pointer(&utf8, freelocale);
  return extracted;
}

TlFileSet *
tl_archive_extract(const char *kind, GInputStream *stream, TlMonitor *monitor, GError **damage,
                   GError **error)
{
  int descriptor = tl_memory_open_temporary(error);
  if (descriptor < 0)
    return NULL;

  g_autoptr(TlFileSet) files = tl_file_set_new_packed(descriptor, monitor);
  g_autoptr(TlArchiveReader) reader = tl_archive_reader_new(kind, stream);
  Extraction extraction = {reader, monitor, files, descriptor};

  /* Half of the progress that is left is kept for reading what comes out. */
  gint64 reserve = tl_monitor_expect(monitor, 0);
  tl_monitor_expect(monitor, reserve);
  bool extracted = extract_with_utf8_names(&extraction, error) &&
                   (ftruncate(descriptor, extraction.size) == 0 || fail_to_write(error));
  tl_monitor_expect(monitor, -reserve);

  *damage = extraction.damage;
  return extracted ? g_steal_pointer(&files) : NULL;
}
