#include "formats/ftrace/reader.h"

#include "base/error.h"
#include "base/parallel.h"
#include "formats/ftrace/line.h"
#include "formats/ftrace/payload.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlLinePiece piece;
  TlRecordStream *stream;
  GString *scratch;
  TlFtraceTally tally;
  /* TlLoss items. The first @n_timed_losses have the time of the event that follows them. */
  TlBuffer losses;
  gsize n_timed_losses;
  gint64 last_ts;
} Worker;

void
tl_ftrace_reader_init(TlFtraceReader *reader, TlImport *import)
{
  *reader = (TlFtraceReader){.import = import, .records = tl_records_new(import->builder)};
}

void
tl_ftrace_reader_clear(TlFtraceReader *reader)
{
  g_clear_pointer(&reader->records, tl_records_free);
}

static gpointer
new_worker(gpointer data)
{
  Worker *worker = g_new0(Worker, 1);

  worker->scratch = g_string_new(NULL);
  return worker;
}

static void
free_worker(gpointer data)
{
  Worker *worker = data;

  tl_line_piece_clear(&worker->piece);
  g_string_free(worker->scratch, TRUE);
  tl_buffer_clear(&worker->losses);
  g_free(worker);
}

static bool
take_piece(gpointer worker_data, gpointer data)
{
  Worker *worker = worker_data;
  const TlFtraceReader *reader = data;

  if (!reader->source(reader->source_data, &worker->piece))
    return false;
  worker->stream = tl_records_new_stream(reader->records, &(TlTracer){.kind = TL_TRACER_FTRACE});
  worker->tally = (TlFtraceTally){0};
  worker->losses.size = worker->n_timed_losses = 0;
  worker->last_ts = TL_NO_TIME;
  return true;
}

static guint64
add_counts(guint64 a, guint64 b)
{
  return MIN(a, G_MAXINT64 / 2) + MIN(b, G_MAXINT64 / 2);
}

static void
add_event(Worker *worker, const TlFtraceLine *line)
{
  /* systrace appends this to tie its clocks together. It did not happen at time 0. */
  if (line->ts == 0 && tl_span_find(line->body, "trace_event_clock_sync"))
    return;

  TlRecordStream *stream = worker->stream;
  TlArgsWriter *args = tl_record_stream_args(stream);
  TlSpan name = tl_ftrace_payload_read(line->body, args, worker->scratch);

  tl_record_stream_add(stream,
                       &(TlRecord){.ts = line->ts,
                                   .type = tl_record_stream_type(stream, name.text, name.size),
                                   .cpu = line->cpu,
                                   .tid = line->tid,
                                   .pid = line->pid,
                                   .args = tl_args_end(args),
                                   .context = line->context});
  if (line->task.size && !tl_span_is(line->task, "<...>"))
    tl_record_stream_guess_name(stream, line->tid, line->task.text, line->task.size);

  worker->tally.n_events++;
  worker->tally.n_ticked += line->counts_ticks;
  worker->last_ts = line->ts;
  while (worker->n_timed_losses < tl_buffer_count(&worker->losses, TlLoss))
    tl_buffer_items(&worker->losses, TlLoss)[worker->n_timed_losses++].ts = line->ts;
}

static void
read_line(Worker *worker, TlSpan text, guint64 number, bool unterminated)
{
  TlFtraceTally *tally = &worker->tally;
  TlFtraceLine line;
  TlFtraceLineKind kind = tl_ftrace_line_read(text, &line);

  if (unterminated && (kind == TL_FTRACE_UNKNOWN ||
                       (kind == TL_FTRACE_EVENT && tl_ftrace_payload_is_cut(line.body)))) {
    tally->cut_line = number;
  } else if (kind == TL_FTRACE_EVENT) {
    add_event(worker, &line);
  } else if (kind == TL_FTRACE_LOSS) {
    tally->n_lost = add_counts(tally->n_lost, line.n_lost);
    *tl_buffer_push(&worker->losses, TlLoss) = (TlLoss){worker->last_ts, line.cpu};
  } else if (kind == TL_FTRACE_OVERRUN) {
    tally->n_overwritten = add_counts(tally->n_overwritten, line.n_lost);
  } else if (kind == TL_FTRACE_GRAPH) {
    tally->n_graph_lines++;
  } else if (kind == TL_FTRACE_UNKNOWN && tally->n_unknown++ == 0) {
    tally->first_unknown = number;
  }
}

static void
read_piece(gpointer data)
{
  Worker *worker = data;
  TlSpan rest = tl_line_piece_text(&worker->piece);
  guint64 number = worker->piece.first_line;

  for (TlSpan text; tl_span_next_line(&rest, &text); number++)
    read_line(worker, text, number, rest.size == 0 && worker->piece.unterminated);
  tl_record_stream_close(worker->stream);
}

static bool
commit_piece(gpointer worker_data, gpointer data)
{
  const Worker *worker = worker_data;
  TlFtraceReader *reader = data;
  TlFtraceTally *total = &reader->tally;
  const TlLoss *losses = tl_buffer_items(&worker->losses, TlLoss);

  for (gsize i = 0; i < tl_buffer_count(&worker->losses, TlLoss); i++)
    if (losses[i].ts != TL_NO_TIME)
      tl_builder_mark_loss(reader->import->builder, losses[i].ts, losses[i].cpu);

  if (total->n_unknown == 0)
    total->first_unknown = worker->tally.first_unknown;
  total->n_events += worker->tally.n_events;
  total->n_ticked += worker->tally.n_ticked;
  total->n_lost = add_counts(total->n_lost, worker->tally.n_lost);
  total->n_overwritten = add_counts(total->n_overwritten, worker->tally.n_overwritten);
  total->n_graph_lines += worker->tally.n_graph_lines;
  total->n_unknown += worker->tally.n_unknown;
  total->cut_line = MAX(total->cut_line, worker->tally.cut_line);
  return true;
}

void
tl_ftrace_reader_read(TlFtraceReader *reader, TlFtraceSource source, gpointer data)
{
  static const TlPipeline pipeline = {new_worker, free_worker, take_piece, read_piece,
                                      commit_piece};

  reader->source = source;
  reader->source_data = data;
  tl_pipeline_run(&pipeline, reader);
}

/* The builder ignores a count of 0. */
static void
report_problems(TlBuilder *builder, const TlFtraceTally *tally)
{
  tl_builder_problem(builder, "lost_events", tally->n_lost,
                     _("The kernel dropped events because its buffer was full."));
  tl_builder_problem(builder, "overwritten_events", tally->n_overwritten,
                     _("The kernel overwrote its oldest events, so some CPUs start late."));
  tl_builder_problem(builder, "unknown_lines", tally->n_unknown,
                     _("Lines that are not ftrace events were skipped, the first at line %llu."),
                     (unsigned long long)tally->first_unknown);
  tl_builder_problem(builder, "unknown_lines", tally->n_graph_lines,
                     _("Lines in the kernel's function_graph layout were skipped."));
  tl_builder_problem(builder, "truncated", tally->cut_line != 0,
                     _("The text ends in the middle of line %llu, which was left out."),
                     (unsigned long long)tally->cut_line);
  tl_builder_problem(builder, "unknown_clock", tally->n_ticked,
                     _("The trace's clock counts ticks, which are shown as nanoseconds."));
}

bool
tl_ftrace_reader_finish(TlFtraceReader *reader, GError **error)
{
  const TlFtraceTally *tally = &reader->tally;
  guint64 unread = tally->n_unknown ? tally->first_unknown : tally->cut_line;

  if (tally->n_events > 0) {
    report_problems(reader->import->builder, tally);
    return tl_records_finish(reader->records, reader->import->cancellable, error);
  }
  if (tally->n_graph_lines)
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("this is the kernel's function_graph layout, which Tracelane does not read; "
                  "record with “trace-cmd record -p function_graph”, and convert that with "
                  "“trace-cmd report -t”"));
  else if (unread)
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("no ftrace events: line %llu is not “TASK-TID [CPU] SECONDS: EVENT: FIELDS”"),
                (unsigned long long)unread);
  else
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("the ftrace text holds no events"));
  return false;
}
