#include "record/jit/source.h"

#include <sys/stat.h>
#include <unistd.h>

#define PIECE_SIZE 65536

/* A process shares it with its children. It is from g_rc_box_new(). */
typedef struct {
  int fd;
  bool is_closed;
  bool has_ended;
} File;

/* The stretch of a file that applies to this process. */
typedef struct {
  File *file;
  bool is_inherited;
  guint64 offset;
  guint64 end;
  gint64 since;
  gint64 until;
} Part;

struct TlCodeSource {
  TlCodeFormat format;
  TlJitFaults *faults;
  /* An inherited file's faults are its writer's to count. */
  TlJitFaults ignored_faults;
  /* Those of its ancestors, the oldest first, and then its own. */
  GArray *parts;
  /* NULL until it is first advanced. */
  TlCodeMap *map;

  /* Of the part that is being read. */
  guint index;
  guint64 n_read;
  TlCodeParser parser;
  TlBuffer bytes;
  gsize n_parsed;
  /* All that was written up to this time has been read. */
  gint64 read_time;
  /* It has been parsed, and waits for its time. */
  bool has_event;
  TlCodeEvent event;
};

static void
clear_file(gpointer file)
{
  close(((File *)file)->fd);
}

static void
clear_part(gpointer part)
{
  g_rc_box_release_full(((Part *)part)->file, clear_file);
}

static void
begin_part(TlCodeSource *source, guint index)
{
  tl_code_parser_clear(&source->parser);
  tl_buffer_clear(&source->bytes);
  source->index = index;
  source->n_read = source->n_parsed = 0;
  source->parser = (TlCodeParser){source->format};
  source->read_time = G_MININT64;
  source->has_event = false;
}

TlCodeSource *
tl_code_source_new(TlCodeFormat format, TlJitFaults *faults)
{
  TlCodeSource *source = g_new(TlCodeSource, 1);

  *source = (TlCodeSource){format, faults, .parts = g_array_new(FALSE, FALSE, sizeof(Part))};
  g_array_set_clear_func(source->parts, clear_part);
  begin_part(source, 0);
  return source;
}

void
tl_code_source_free(TlCodeSource *source)
{
  tl_code_parser_clear(&source->parser);
  tl_buffer_clear(&source->bytes);
  g_clear_pointer(&source->map, tl_code_map_free);
  g_array_unref(source->parts);
  g_free(source);
}

TlCodeSource *
tl_code_source_fork(const TlCodeSource *parent, gint64 time)
{
  TlCodeSource *child = tl_code_source_new(parent->format, parent->faults);

  for (guint i = 0; i < parent->parts->len; i++) {
    Part part = g_array_index(parent->parts, Part, i);
    struct stat status;

    if (parent->format == TL_CODE_PERF_MAP && fstat(part.file->fd, &status) == 0)
      part.end = MIN(part.end, (guint64)status.st_size);
    part.until = MIN(part.until, time);
    part.is_inherited = true;
    part.file = g_rc_box_acquire(part.file);
    g_array_append_val(child->parts, part);
  }
  return child;
}

void
tl_code_source_set_file(TlCodeSource *source, int fd, guint64 offset, gint64 since)
{
  Part part = {g_rc_box_new0(File), false, offset, G_MAXINT64, since, G_MAXINT64};

  part.file->fd = fd;
  g_array_append_val(source->parts, part);
}

static File *
own_file(const TlCodeSource *source)
{
  guint count = source->parts->len;
  const Part *last = count ? &g_array_index(source->parts, Part, count - 1) : NULL;

  return last && !last->is_inherited ? last->file : NULL;
}

bool
tl_code_source_has_files(const TlCodeSource *source)
{
  return source->parts->len > 0;
}

int
tl_code_source_get_file(const TlCodeSource *source)
{
  return own_file(source) ? own_file(source)->fd : -1;
}

void
tl_code_source_close(TlCodeSource *source, bool has_ended)
{
  File *file = own_file(source);

  if (file)
    *file = (File){file->fd, true, has_ended};
}

/* Returns false at the end of what has been written. */
static bool
read_piece(TlCodeSource *source, const Part *part)
{
  TlBuffer *bytes = &source->bytes;
  guint64 offset = part->offset + source->n_read;
  gint64 now = tl_recording_now();

  if (source->n_parsed) {
    bytes->size -= source->n_parsed;
    memmove(bytes->data, bytes->data + source->n_parsed, bytes->size);
    source->n_parsed = 0;
  }

  gsize wanted = MIN(MAX(PIECE_SIZE, bytes->size), part->end - MIN(offset, part->end));
  ssize_t size = pread(part->file->fd, tl_buffer_reserve(bytes, wanted), wanted, (off_t)offset);
  if (size <= 0) {
    source->read_time = now;
    return false;
  }
  bytes->size += size;
  source->n_read += size;
  return true;
}

static bool
parse(TlCodeSource *source, bool is_end)
{
  gsize size = source->bytes.size - source->n_parsed;
  gsize used = size ? tl_code_parser_read(&source->parser,
                                          (const char *)source->bytes.data + source->n_parsed, size,
                                          is_end, &source->event)
                    : 0;

  source->n_parsed += used;
  return used != 0;
}

/* Only a jitdump is written late. The others have an event before its code runs. */
static bool
is_prompt(const TlCodeSource *source)
{
  return source->format != TL_CODE_JITDUMP;
}

static bool
take_event(TlCodeSource *source, const Part *part, gint64 time)
{
  source->parser.faults = part->is_inherited ? &source->ignored_faults : source->faults;
  while (!parse(source, false)) {
    if (source->parser.is_broken ||
        (is_prompt(source) && time <= source->read_time && !part->file->is_closed))
      return false;
    if (!read_piece(source, part))
      return part->file->has_ended && parse(source, true);
  }
  return true;
}

static void
apply_event(TlCodeSource *source, const Part *part)
{
  if (!source->map)
    source->map = tl_code_map_new();
  if (source->event.time >= part->since && !tl_code_map_apply(source->map, &source->event))
    source->parser.faults->counts[TL_JIT_SKIPPED_RECORD]++;
  source->has_event = false;
}

bool
tl_code_source_advance(TlCodeSource *source, gint64 time)
{
  while (source->index < source->parts->len) {
    const Part *part = &g_array_index(source->parts, Part, source->index);

    source->has_event = source->has_event || take_event(source, part, time);
    if (source->has_event && source->event.time <= part->until) {
      if (source->event.time > time)
        return true;
      apply_event(source, part);
    } else if (source->has_event || part->file->is_closed || source->parser.is_broken ||
               (part->is_inherited && is_prompt(source))) {
      begin_part(source, source->index + 1);
    } else {
      return is_prompt(source);
    }
  }
  return true;
}

TlSourceFrames
tl_code_source_resolve(TlCodeSource *source, guint64 address, const char **module)
{
  return source->map ? tl_code_map_resolve(source->map, address, module) : (TlSourceFrames){0};
}
