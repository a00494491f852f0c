/* A worker cannot know where the first event of its piece starts, so it guesses: at the first
 * object that has a phase. Its work is used only if the text before that point, parsed from a
 * known position, ends between two events. Otherwise the piece is parsed again from there. */
#include "formats/json/pieces.h"

#include "base/parallel.h"

#define PIECE_SIZE ((gsize)512 * 1024)
#define RETRY_FACTOR 4

typedef struct {
  TlJsonScanner *scanner;
  TlBuilder *builder;
  TlJsonEvents *events;
  /* Tells the taking stage that the array is over. */
  gint stopped;

  /* What was committed but not consumed. It starts at a known position, at this offset. */
  TlBuffer pending;
  guint64 offset;
  bool searching;
  bool closed;
  bool too_long;
  /* An event longer than a piece is tried again only when its text has at least doubled. */
  gsize retry_size;
  guint n_past_end;
  TlJsonBatch *batch;
} Reader;

typedef struct {
  TlBuffer text;
  TlJsonBatch *batch;
  TlArgsWriter *writer;
} Worker;

static gpointer
new_worker(gpointer data)
{
  Worker *worker = g_new0(Worker, 1);

  worker->batch = tl_json_batch_new();
  return worker;
}

static void
free_worker(gpointer data)
{
  Worker *worker = data;

  tl_buffer_clear(&worker->text);
  tl_json_batch_free(worker->batch);
  g_free(worker);
}

static bool
take(gpointer worker_data, gpointer data)
{
  Worker *worker = worker_data;
  Reader *reader = data;

  if (g_atomic_int_get(&reader->stopped))
    return false;
  tl_json_take_raw(reader->scanner, &worker->text, PIECE_SIZE);
  if (worker->text.size == 0)
    return false;
  worker->writer = tl_args_new_writer(tl_builder_args(reader->builder));
  return true;
}

static void
work(gpointer data)
{
  Worker *worker = data;

  tl_json_batch_parse(worker->batch, &worker->text, true, worker->writer);
  tl_args_flush(worker->writer);
}

static void
parse_pending(Reader *reader)
{
  tl_json_pad(&reader->pending);
  tl_json_batch_parse(reader->batch, &reader->pending, reader->searching,
                      tl_builder_args_writer(reader->builder));
}

/* Counting down from the limit keeps all the tries together close to the cost of the last. */
static gsize
choose_retry_size(gsize failed_size)
{
  gsize size = TL_JSON_MAX_SIZE;

  while (size / RETRY_FACTOR > failed_size * 2)
    size /= RETRY_FACTOR;
  return size;
}

/* Adds the events that were parsed from @text, which is at @offset, and keeps the rest of it. */
static void
accept(Reader *reader, TlJsonBatch *batch, const TlBuffer *text, guint64 offset)
{
  const guint8 *rest = text->data + batch->rest;
  gsize size = text->size - batch->rest;

  tl_json_events_add(reader->events, batch, offset);
  reader->pending.size = 0;
  memmove(tl_buffer_extend(&reader->pending, size), rest, size);

  reader->offset = offset + batch->rest;
  reader->searching = batch->searching;
  reader->closed = batch->closed;
  reader->too_long = !batch->closed && size > TL_JSON_MAX_SIZE;
  reader->retry_size = choose_retry_size(size);
  g_atomic_int_set(&reader->stopped, reader->closed || reader->too_long);
}

static void
accept_pending(Reader *reader)
{
  accept(reader, reader->batch, &reader->pending, reader->offset);
}

static bool
commit(gpointer worker_data, gpointer data)
{
  Worker *worker = worker_data;
  Reader *reader = data;
  const TlBuffer *text = &worker->text;
  guint64 offset = reader->offset + reader->pending.size;
  gsize guess = worker->batch->first_event;
  gsize appended = 0;

  reader->n_past_end += reader->closed;
  if (!reader->closed && guess < text->size && reader->pending.size <= PIECE_SIZE) {
    appended = guess;
    tl_buffer_append(&reader->pending, text->data, guess);
    parse_pending(reader);
    if (!reader->batch->closed && reader->batch->rest == reader->pending.size) {
      accept_pending(reader);
      accept(reader, worker->batch, text, offset);
      return true;
    }
  }

  /* Pieces that were taken past the array's end are gathered here, for the scanner. */
  tl_buffer_append(&reader->pending, text->data + appended, text->size - appended);
  if (!reader->closed && reader->pending.size >= reader->retry_size) {
    parse_pending(reader);
    accept_pending(reader);
  }
  return !reader->too_long;
}

bool
tl_json_read_events(TlJsonScanner *scanner, TlBuilder *builder, TlJsonEvents *events)
{
  static const TlPipeline pipeline = {new_worker, free_worker, take, work, commit};
  g_autoptr(TlJsonBatch) batch = tl_json_batch_new();
  Reader reader = {scanner, builder, events, .offset = tl_json_offset(scanner), .batch = batch};

  tl_pipeline_run(&pipeline, &reader);
  if (!reader.stopped) {
    parse_pending(&reader);
    accept_pending(&reader);
  }

  /* Later ids count the writers before them, and must not show how far the threads ran ahead. */
  for (guint i = reader.n_past_end; i < TL_PARALLEL_MAX_THREADS; i++)
    tl_args_new_writer(tl_builder_args(builder));

  if (reader.closed)
    tl_json_return_raw(scanner, (const char *)reader.pending.data, reader.pending.size);
  else if (reader.too_long)
    tl_json_fail(scanner, TL_JSON_FAULT_TOO_LONG, reader.offset);
  else if (reader.pending.size > 0)
    tl_json_fail(scanner, TL_JSON_FAULT_CUT, scanner->end_offset);
  tl_buffer_clear(&reader.pending);
  return reader.closed;
}
