/* The tables of the details. */
#include "analysis/inspect/arg-value.h"
#include "analysis/inspect/details-private.h"
#include "store/describe.h"
#include "store/links.h"

#include <glib/gi18n-lib.h>

#define MAX_LIST_COLUMNS 4

typedef struct {
  TlDetails *details;
  TlList list;
  TlShownAs types[MAX_LIST_COLUMNS];
  TlResult *result;
} ListWriter;

/* @columns end at one with no title. */
static ListWriter
begin_list(TlDetails *details, TlList list, const TlRowColumn *columns)
{
  ListWriter writer = {details, list};
  const char *titles[MAX_LIST_COLUMNS + 1] = {0};

  for (guint i = 0; columns[i].title; i++) {
    titles[i] = columns[i].title;
    writer.types[i] = columns[i].type;
  }
  writer.result = tl_result_new(titles);
  return writer;
}

static void
add_link_row(ListWriter *writer, const TlValue *row, TlItem target)
{
  GArray **targets = &writer->details->targets[writer->list];

  if (!*targets)
    *targets = g_array_new(FALSE, FALSE, sizeof(TlItem));
  g_array_append_val(*targets, target);
  tl_result_add(writer->result, row);
}

static void
end_list(ListWriter *writer)
{
  if (writer->result->n_rows > 0)
    writer->details->lists[writer->list] =
        tl_rows_of_result(writer->result, writer->types, writer->details->origin);
  else
    tl_result_free(writer->result);
}

void
tl_details_list_arguments(TlDetails *details, TlArgsId id)
{
  g_auto(TlCellScratch) scratch = TL_CELL_SCRATCH_INIT;
  gsize count = tl_args_read(details->trace->args, id, &scratch.args);
  ListWriter writer =
      begin_list(details, TL_LIST_ARGUMENTS, (TlRowColumn[]){{_("Argument")}, {_("Value")}, {0}});

  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&scratch.args, TlArg)[i];

    tl_result_add(writer.result,
                  (TlValue[]){tl_value_text(arg->key), tl_arg_value(arg, scratch.text)});
  }
  end_list(&writer);
}

static char *
describe_source_line(const TlTrace *trace, const TlFrame *frame)
{
  const char *file = tl_trace_string(trace, frame->file);

  return file && frame->line ? g_strdup_printf("%s:%u", file, frame->line) : g_strdup(file);
}

void
tl_details_list_backtrace(TlDetails *details, TlStackId stack)
{
  const TlTrace *trace = details->trace;
  TlRowColumn columns[MAX_LIST_COLUMNS] = {{_("Backtrace")}};
  bool has_modules = false;
  bool has_files = false;

  for (; stack; stack = trace->stacks[stack].parent) {
    TlFrameId frame = trace->stacks[stack].frame;

    g_array_append_val(details->frames, frame);
    has_modules |= trace->frames[frame].module != 0;
    has_files |= trace->frames[frame].file != 0;
  }
  if (has_modules)
    columns[1] = (TlRowColumn){_("Module"), TL_AS_PATH};
  if (has_files)
    columns[1 + has_modules] = (TlRowColumn){_("Source"), TL_AS_PATH};

  ListWriter writer = begin_list(details, TL_LIST_BACKTRACE, columns);
  for (guint i = 0; i < details->frames->len; i++) {
    const TlFrame *frame = &trace->frames[g_array_index(details->frames, TlFrameId, i)];
    g_autofree char *source = describe_source_line(trace, frame);
    TlValue row[MAX_LIST_COLUMNS] = {tl_value_text(tl_trace_string(trace, frame->name)),
                                     tl_value_text(tl_trace_string(trace, frame->module))};

    row[1 + has_modules] = tl_value_text(source);
    tl_result_add(writer.result, row);
  }
  end_list(&writer);
}

void
tl_details_list_ancestors(TlDetails *details, TlItem item)
{
  ListWriter writer =
      begin_list(details, TL_LIST_ANCESTORS,
                 (TlRowColumn[]){{_("Inside"), TL_AS_LINK}, {_("Duration"), TL_AS_DURATION}, {0}});

  for (item = tl_item_parent(item); item.lane; item = tl_item_parent(item)) {
    g_autofree char *name = tl_describe_item(details->trace, item);
    TlValue row[] = {tl_value_text(name), tl_value_integer(tl_item_get(item, TL_COLUMN_DUR))};

    add_link_row(&writer, row, item);
  }
  end_list(&writer);
}

void
tl_details_list_links(TlDetails *details, TlItem item)
{
  const TlTrace *trace = details->trace;
  g_autoptr(GArray) links = tl_links_of(trace, item);
  bool flows = item.lane->kind == TL_KIND_SLICE;
  ListWriter writer =
      begin_list(details, TL_LIST_LINKS,
                 (TlRowColumn[]){{flows ? _("Flow") : _("Wakeup"), TL_AS_LINK},
                                 {_("Delay"), TL_AS_DURATION},
                                 {item.lane->kind == TL_KIND_STATE ? NULL : _("Track")},
                                 {0}});

  for (guint i = 0; i < links->len; i++) {
    const TlLink *link = &g_array_index(links, TlLink, i);
    bool arrives = tl_item_equal(link->to, item);
    TlItem other = arrives ? link->from : link->to;
    /* A flow is known only to leave its slice at some time, so it is timed from the start. */
    gint64 departure = flows ? tl_item_start(link->from) : link->from_ts;
    g_autofree char *track = tl_describe_track(trace, other.lane->track);
    g_autofree char *name = tl_describe_item(trace, other);
    const char *who = other.lane->kind == TL_KIND_STATE ? track : name;
    g_autofree char *text =
        arrives ? g_strdup_printf(_("From %s"), who) : g_strdup_printf(_("To %s"), who);

    add_link_row(&writer,
                 (TlValue[]){tl_value_text(text), tl_value_integer(link->to_ts - departure),
                             tl_value_text(track)},
                 other);
  }
  end_list(&writer);
}

void
tl_details_list_ran(TlDetails *details, const char *title, TlLabelTimes *threads)
{
  gsize count;
  const TlLabelTime *times = tl_label_times_finish(threads, &count);
  ListWriter writer = begin_list(
      details, TL_LIST_RAN,
      (TlRowColumn[]){
          {title, TL_AS_LINK}, {_("Time"), TL_AS_DURATION}, {_("Share"), TL_AS_SHARE}, {0}});

  for (gsize i = 0; i < count; i++) {
    g_autofree char *name = tl_describe_thread(details->trace, times[i].label);

    add_link_row(&writer,
                 (TlValue[]){tl_value_text(name), tl_value_real(times[i].time),
                             tl_value_real(times[i].time / threads->total)},
                 times[i].longest);
  }
  end_list(&writer);
}

/* Counts the rows in the range over all layers of a track, and finds the first outermost one. */
static guint64
count_track_rows(const TlScope *scope, TlTrackId id, TlItem *first)
{
  const TlTrace *trace = scope->trace;
  guint64 count = 0;

  do {
    for (guint32 depth = 0; depth < trace->tracks[id].n_lanes; depth++) {
      const TlLane *lane = &trace->tracks[id].lanes[depth];
      TlRowRange rows = tl_scope_rows(scope, lane);

      if (rows.first < rows.end && count == 0)
        *first = (TlItem){lane, rows.first};
      count += rows.end - rows.first;
    }
  } while (++id < trace->track_limit && trace->tracks[id].layer > 0);
  return count;
}

void
tl_details_list_tracks(TlDetails *details, const TlScope *scope)
{
  static const char *const kinds[TL_N_KINDS] = {
      [TL_KIND_SLICE] = N_("Slices"),   [TL_KIND_SCHED] = N_("Runs"),
      [TL_KIND_STATE] = N_("States"),   [TL_KIND_COUNTER] = N_("Values"),
      [TL_KIND_SAMPLE] = N_("Samples"), [TL_KIND_MARK] = N_("Events"),
  };
  const TlTrace *trace = scope->trace;
  ListWriter writer = begin_list(
      details, TL_LIST_TRACKS,
      (TlRowColumn[]){{_("Track"), TL_AS_LINK}, {_("Count"), TL_AS_COUNT}, {_("Of")}, {0}});

  for (TlTrackId id = 1; id < trace->track_limit; id++) {
    const char *kind = kinds[trace->tracks[id].kind];
    bool listed = kind && trace->tracks[id].layer == 0 && tl_scope_has_track(scope, id);
    TlItem first = {0};
    guint64 count = listed ? count_track_rows(scope, id, &first) : 0;
    if (count == 0)
      continue;

    g_autofree char *name = tl_describe_track(trace, id);
    add_link_row(
        &writer,
        (TlValue[]){tl_value_text(name), tl_value_integer((gint64)count), tl_value_text(_(kind))},
        first);
  }
  end_list(&writer);
}
