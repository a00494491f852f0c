#include "formats/json/backtraces.h"

#include "formats/json/names.h"

#include <glib/gi18n-lib.h>

typedef struct {
  gint64 ts;
  double weight;
  /* Without @utid, these two and @command find or make the thread. */
  gint64 pid;
  gint64 tid;
  TlStringId command;
  TlUtid utid;
  TlStringId unit;
  TlKey frame;
  gint32 cpu;
} Sample;

void
tl_json_backtraces_clear(TlJsonBacktraces *backtraces)
{
  tl_json_frame_tree_clear(&backtraces->tree);
  tl_buffer_clear(&backtraces->samples);
}

/* By its text, since a frame is "7" where it is defined and often 7 where it is used. */
static TlKey
read_frame_id(TlBuilder *builder, TlJsonScanner *scanner)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (!tl_json_has_text(&value) || value.text.size == 0)
    return 0;
  return tl_builder_key(builder, value.text.bytes, value.text.size);
}

static void
read_frame(TlJsonBacktraces *backtraces, TlJsonScanner *scanner, TlKey id)
{
  TlBuilder *builder = backtraces->builder;
  TlFrame frame = {0};
  TlKey parent = 0;

  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "name"))
      frame.name = tl_json_read_name(scanner, builder);
    else if (tl_json_text_is(key, "category"))
      frame.module = tl_json_read_name(scanner, builder);
    else if (tl_json_text_is(key, "parent"))
      parent = read_frame_id(builder, scanner);
    else
      tl_json_skip(scanner);
  }
  if (scanner->fault)
    return;

  tl_json_frame_tree_define(&backtraces->tree, id, tl_builder_frame(builder, &frame));
  if (parent)
    tl_json_frame_tree_link(&backtraces->tree, id, parent);
}

void
tl_json_backtraces_read_frames(TlJsonBacktraces *backtraces, TlJsonScanner *scanner)
{
  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText id; tl_json_next_key(scanner, &id);)
    read_frame(backtraces, scanner, tl_builder_key(backtraces->builder, id.bytes, id.size));
  backtraces->has_frames = true;
}

void
tl_json_backtraces_read_sample(TlJsonBacktraces *backtraces, TlJsonScanner *scanner)
{
  TlBuilder *builder = backtraces->builder;
  Sample sample = {.ts = TL_NO_TIME, .weight = 1, .pid = TL_NO_ID, .tid = TL_NO_ID};
  gint64 cpu = TL_NO_CPU;
  bool weighted = false;

  if (!tl_json_enter(scanner, '{'))
    return;
  for (TlJsonText key; tl_json_next_key(scanner, &key);) {
    if (tl_json_text_is(key, "ts"))
      tl_json_read_microseconds(scanner, &sample.ts);
    else if (tl_json_text_is(key, "weight"))
      weighted = tl_json_read_real(scanner, &sample.weight);
    else if (tl_json_text_is(key, "pid"))
      tl_json_read_integer(scanner, &sample.pid);
    else if (tl_json_text_is(key, "tid"))
      tl_json_read_integer(scanner, &sample.tid);
    else if (tl_json_text_is(key, "cpu"))
      tl_json_read_integer(scanner, &cpu);
    else if (tl_json_text_is(key, "comm"))
      sample.command = tl_json_read_name(scanner, builder);
    else if (tl_json_text_is(key, "name"))
      sample.unit = tl_json_read_name(scanner, builder);
    else if (tl_json_text_is(key, "sf"))
      sample.frame = read_frame_id(builder, scanner);
    else
      tl_json_skip(scanner);
  }
  if (scanner->fault)
    return;

  sample.cpu = cpu >= 0 && cpu <= G_MAXINT32 ? cpu : TL_NO_CPU;
  if (!weighted)
    sample.unit = 0;
  backtraces->n_untimed += sample.ts == TL_NO_TIME;
  *tl_buffer_push(&backtraces->samples, Sample) = sample;
}

void
tl_json_backtraces_add_sample(TlJsonBacktraces *backtraces, gint64 ts, TlUtid utid, TlKey frame)
{
  *tl_buffer_push(&backtraces->samples, Sample) =
      (Sample){.ts = ts, .weight = 1, .utid = utid, .frame = frame, .cpu = TL_NO_CPU};
}

TlStackId
tl_json_backtraces_stack(TlJsonBacktraces *backtraces, TlKey frame)
{
  return frame ? tl_json_frame_tree_stack(&backtraces->tree, backtraces->builder, frame) : 0;
}

static TlUtid
find_thread(TlBuilder *builder, const Sample *sample)
{
  gint64 tid = sample->tid == TL_NO_ID ? sample->pid : sample->tid;
  if (sample->utid || tid == TL_NO_ID)
    return sample->utid;

  TlUtid utid =
      sample->pid == TL_NO_ID
          ? tl_builder_thread(builder, tid)
          : tl_builder_process_thread(builder, tl_builder_process(builder, sample->pid), tid);
  if (sample->command && !tl_builder_get_thread(builder, utid)->name)
    tl_builder_name_thread(builder, utid, sample->command, TL_NAME_GUESSED);
  return utid;
}

void
tl_json_backtraces_finish(TlJsonBacktraces *backtraces)
{
  TlBuilder *builder = backtraces->builder;

  for (gsize i = 0; i < tl_buffer_count(&backtraces->samples, Sample); i++) {
    const Sample *read = &tl_buffer_items(&backtraces->samples, Sample)[i];
    TlSample sample = {.ts = read->ts, .cpu = read->cpu, .weight = read->weight};

    sample.utid = find_thread(builder, read);
    sample.unit = read->unit ? read->unit : tl_builder_text(builder, "samples");
    sample.stack = tl_json_backtraces_stack(backtraces, read->frame);
    tl_builder_add_sample(builder, &sample);
  }

  if (backtraces->n_untimed > 0)
    tl_builder_problem(builder, "untimed_samples", backtraces->n_untimed,
                       _("Some samples have no time, so they are not on the timeline."));
  tl_json_frame_tree_report(&backtraces->tree, builder);
}
