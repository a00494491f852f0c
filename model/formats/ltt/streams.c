#include "formats/ltt/streams.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

#define HIGHEST_CPU 4095

/* CHANNEL_CPU */
static bool
parse_kernel_name(TlLttStream *stream, TlSpan name)
{
  TlSpan number;
  guint64 cpu;

  stream->overwritten = tl_span_strip_prefix(&name, "flight-");
  if (!tl_span_split_last(name, "_", &name, &number) || !tl_span_to_uint(number, &cpu) ||
      cpu > HIGHEST_CPU)
    return false;
  stream->channel = name;
  stream->cpu = (gint32)cpu;
  return true;
}

/* PREFIX-TID.PID.CREATION */
static bool
parse_usertrace_name(TlLttStream *stream, TlSpan name)
{
  TlSpan prefix;
  gint64 numbers[3];

  if (!tl_span_split_last(name, "-", &prefix, &name))
    return false;
  for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
    TlSpan field;
    if (!tl_span_next_field(&name, ".", &field) || !tl_span_to_int(field, &numbers[i]))
      return false;
  }
  stream->tid = numbers[0];
  stream->pid = numbers[1];
  return name.size == 0;
}

static bool
parse_name(TlLttStream *stream, const TlFile *file)
{
  *stream = (TlLttStream){.file = file, .cpu = TL_NO_CPU, .tid = TL_NO_ID, .pid = TL_NO_ID};
  return parse_kernel_name(stream, tl_span(file->name)) ||
         parse_usertrace_name(stream, tl_span(file->name));
}

static bool
read_first_header(TlLttStream *stream, GError **error)
{
  guint8 bytes[TL_LTT_LONGEST_HEADER];
  gssize size = tl_file_read(stream->file, 0, bytes, sizeof bytes, error);

  if (size >= 0)
    stream->state = tl_ltt_block_parse(&stream->header, bytes, size);
  return size >= 0;
}

bool
tl_ltt_folder_has_streams(const TlFolder *folder)
{
  for (gsize i = 0; i < folder->n_files; i++) {
    TlLttStream stream;
    if (parse_name(&stream, folder->files[i]) && read_first_header(&stream, NULL) &&
        stream.state != TL_LTT_HEADER_ABSENT)
      return true;
  }
  return false;
}

bool
tl_ltt_stream_has_definitions(const TlLttStream *stream)
{
  bool has_markers = tl_ltt_block_has_markers(&stream->header);
  return tl_span_is(stream->channel, has_markers ? "metadata" : "facilities");
}

/* The folder of the trace that a file of the kernel is part of. */
static TlSpan
root_of(const TlLttStream *stream)
{
  TlSpan root = {stream->file->path, strlen(stream->file->path) - strlen(stream->file->name)};
  TlSpan parent = root;

  if (!tl_ltt_block_has_markers(&stream->header) && tl_span_strip_suffix(&parent, "control/") &&
      (parent.size == 0 || tl_span_has_suffix(parent, "/")))
    return parent;
  return root;
}

/* The first of the streams that can best speak for the trace. Never NULL. */
static const TlLttStream *
find_leader(GArray *streams)
{
  const TlLttStream *leader = &g_array_index(streams, TlLttStream, 0);
  guint best = 0;

  for (guint i = 0; i < streams->len; i++) {
    const TlLttStream *stream = &g_array_index(streams, TlLttStream, i);
    bool defines = stream->state > TL_LTT_HEADER_CUT && tl_ltt_stream_has_definitions(stream);
    guint rank = defines * (TL_LTT_HEADER_GOOD + 1) + stream->state;

    if (rank > best) {
      best = rank;
      leader = stream;
    }
  }
  return leader;
}

static bool
check_leader(const TlLttStream *leader, GError **error)
{
  const TlLttBlock *header = &leader->header;
  const char *path = leader->file->path;

  if (leader->state == TL_LTT_HEADER_UNSUPPORTED)
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("%s is in LTT format %u.%u; only 0.7, 0.8 and 2.3 to 2.6 can be read"), path,
                header->major, header->minor);
  else if (leader->state != TL_LTT_HEADER_GOOD)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the LTT block header at byte 0 of %s is cut or damaged"), path);
  else if (!tl_ltt_stream_has_definitions(leader))
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("this LTT trace has no readable %s file, which says what its events are"),
                tl_ltt_block_has_markers(header) ? "metadata_N" : "control/facilities_N");
  else if (header->clock.cycles == 0 || header->clock.nanoseconds == 0)
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("the LTT block header at byte 0 of %s gives the clock no frequency"), path);
  else
    return true;
  return false;
}

static bool
is_in_trace(const TlLttFiles *files, const TlLttStream *stream)
{
  if (stream->cpu != TL_NO_CPU)
    return tl_span_equal(root_of(stream), files->root);
  return !tl_ltt_block_has_markers(&files->header) &&
         strncmp(stream->file->path, files->root.text, files->root.size) == 0;
}

static bool
keep_stream(const TlLttFiles *files, const TlLttStream *stream, TlBuilder *builder)
{
  bool has_version = stream->state > TL_LTT_HEADER_CUT;

  if (!is_in_trace(files, stream)) {
    if (has_version)
      tl_builder_problem(builder, "skipped_files", 1,
                         _("Files of other LTT traces were left out; only the trace in “./%.*s” "
                           "is shown."),
                         (int)files->root.size, files->root.text);
  } else if (has_version && !tl_ltt_block_same_version(&stream->header, &files->header)) {
    tl_builder_problem(builder, "skipped_files", 1,
                       _("%s was left out: it is in format %u.%u, unlike the rest of the trace."),
                       stream->file->path, stream->header.major, stream->header.minor);
  } else if (stream->state <= TL_LTT_HEADER_BAD_SIZE) {
    tl_builder_problem(builder, "skipped_files", 1,
                       _("%s was left out: its first block header is cut or damaged."),
                       stream->file->path);
  } else {
    return true;
  }
  return false;
}

static bool
list_streams(GArray *streams, const TlFolder *folder, TlBuilder *builder, GError **error)
{
  for (gsize i = 0; i < folder->n_files; i++) {
    TlLttStream stream;
    bool named = parse_name(&stream, folder->files[i]);

    if (!read_first_header(&stream, error))
      return false;
    /* The daemon makes its files before it has anything to write in them. */
    if (named && stream.file->size)
      g_array_append_val(streams, stream);
    else if (stream.state != TL_LTT_HEADER_ABSENT)
      tl_builder_problem(builder, "skipped_files", 1,
                         _("%s was left out: its name gives neither a CPU nor a thread."),
                         stream.file->path);
  }
  if (streams->len == 0)
    g_set_error_literal(error, TL_ERROR, TL_ERROR_NOT_A_TRACE, _("there is no LTT stream file"));
  return streams->len > 0;
}

bool
tl_ltt_files_find(TlLttFiles *files, const TlFolder *folder, TlBuilder *builder, GError **error)
{
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(TlLttStream));

  if (!list_streams(candidates, folder, builder, error))
    return false;

  const TlLttStream *leader = find_leader(candidates);
  if (!check_leader(leader, error))
    return false;

  files->streams = g_array_new(FALSE, FALSE, sizeof(TlLttStream));
  files->root = root_of(leader);
  files->header = leader->header;
  for (guint i = 0; i < candidates->len; i++) {
    const TlLttStream *stream = &g_array_index(candidates, TlLttStream, i);
    if (keep_stream(files, stream, builder))
      g_array_append_vals(files->streams, stream, 1);
  }
  return true;
}

void
tl_ltt_files_clear(TlLttFiles *files)
{
  g_clear_pointer(&files->streams, g_array_unref);
}
