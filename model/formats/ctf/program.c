#include "formats/ctf/program.h"

#include "formats/ctf/compiler.h"

static void
clear_stream(gpointer data)
{
  TlCtfStreamProgram *stream = data;
  tl_map_clear(&stream->events);
}

void
tl_ctf_program_free(TlCtfProgram *program)
{
  tl_ctf_metadata_free(program->metadata);
  g_array_unref(program->ops);
  g_array_unref(program->choices);
  g_array_unref(program->streams);
  tl_map_clear(&program->stream_ids);
  g_array_unref(program->events);
  g_free(program);
}

/* Early tracers and perf leave it unsaid that their times are on the trace's one clock. */
static const TlCtfClock *
default_clock(const TlCtfMetadata *metadata)
{
  static const TlCtfClock nanoseconds = {.frequency = TL_CTF_NANOSECONDS};
  gpointer only = NULL;

  if (g_hash_table_size(metadata->clocks) == 1) {
    GHashTableIter clocks;
    g_hash_table_iter_init(&clocks, metadata->clocks);
    g_hash_table_iter_next(&clocks, NULL, &only);
  }
  return only ? only : &nanoseconds;
}

static void
compile_stream(TlCtfProgram *program, TlCtfCompiler *compiler, guint index)
{
  const TlCtfMetadata *metadata = program->metadata;
  const TlCtfStreamClass *class = &g_array_index(metadata->stream_classes, TlCtfStreamClass, index);
  TlCtfStreamProgram *stream = &g_array_index(program->streams, TlCtfStreamProgram, index);

  stream->id = class->id;
  stream->clock = class->clock ? g_hash_table_lookup(metadata->clocks, class->clock) : NULL;
  *tl_map_slot(&program->stream_ids, class->id) = index + 1;

  tl_ctf_compiler_enter(compiler, stream, NULL);
  tl_ctf_compiler_add(compiler, TL_CTF_PACKET_CONTEXT, class->packet_context);
  stream->packet_context = tl_ctf_compiler_end(compiler);
  tl_ctf_compiler_add(compiler, TL_CTF_EVENT_HEADER, class->event_header);
  stream->keys_vary = tl_ctf_compiler_add(compiler, TL_CTF_COMMON_CONTEXT, class->common_context);
  stream->event_header = tl_ctf_compiler_end(compiler);

  if (!stream->clock)
    stream->clock = default_clock(metadata);
}

static void
compile_event(TlCtfProgram *program, TlCtfCompiler *compiler, const TlCtfEventClass *class)
{
  guint32 number = tl_map_get(&program->stream_ids, class->stream_class);
  /* No packet can hold an event of a stream that is not declared. */
  if (!number)
    return;

  TlCtfStreamProgram *stream = &g_array_index(program->streams, TlCtfStreamProgram, number - 1);
  TlCtfEventProgram event = {.name = class->name, .keys_vary = stream->keys_vary};
  if (!event.name) {
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, class->id);
    event.name = tl_ctf_metadata_keep(program->metadata, id);
  }

  tl_ctf_compiler_enter(compiler, stream, class);
  event.keys_vary |=
      tl_ctf_compiler_add(compiler, TL_CTF_SPECIFIC_CONTEXT, class->specific_context);
  event.keys_vary |= tl_ctf_compiler_add(compiler, TL_CTF_PAYLOAD, class->payload);
  event.fields = tl_ctf_compiler_end(compiler);

  g_array_append_val(program->events, event);
  *tl_map_slot(&stream->events, class->id) = program->events->len;
  stream->default_event = stream->events.count == 1 ? class->id : 0;
}

/* Works out once what the decoder would otherwise ask of every field. */
static void
simplify(GArray *ops)
{
  for (guint i = 0; i < ops->len; i++) {
    TlCtfOp *op = &g_array_index(ops, TlCtfOp, i);

    if (op->code == TL_CTF_OP_INTEGER && op->alignment_mask >= 7 && !op->is_big_endian &&
        !op->reverses_bits && op->shown_as != TL_ARG_BOOL) {
      op->plain_mask = G_MAXUINT64 >> (64 - op->bits);
      op->sign_bit = (guint64)op->is_signed << (op->bits - 1);
    }
    if (op->code == TL_CTF_OP_JUMP && op->alignment_mask == 0 &&
        g_array_index(ops, TlCtfOp, op->target).code == TL_CTF_OP_END)
      *op = g_array_index(ops, TlCtfOp, op->target);
  }
}

TlCtfProgram *
tl_ctf_program_new(TlCtfMetadata *metadata, GError **error)
{
  g_autoptr(TlCtfProgram) program = g_new0(TlCtfProgram, 1);

  /* A trace with one stream need not declare it. */
  if (metadata->stream_classes->len == 0)
    g_array_set_size(metadata->stream_classes, 1);

  program->metadata = metadata;
  program->ops = g_array_new(FALSE, FALSE, sizeof(TlCtfOp));
  program->choices = g_array_new(FALSE, FALSE, sizeof(TlCtfChoice));
  program->n_slots = 1;
  program->events = g_array_new(FALSE, FALSE, sizeof(TlCtfEventProgram));
  program->streams = g_array_new(FALSE, TRUE, sizeof(TlCtfStreamProgram));
  g_array_set_clear_func(program->streams, clear_stream);
  g_array_set_size(program->streams, metadata->stream_classes->len);

  g_autoptr(TlCtfCompiler) compiler = tl_ctf_compiler_new(program);
  tl_ctf_compiler_add(compiler, TL_CTF_PACKET_HEADER, metadata->packet_header);
  program->packet_header = tl_ctf_compiler_end(compiler);
  for (guint i = 0; i < program->streams->len; i++)
    compile_stream(program, compiler, i);
  for (guint i = 0; i < metadata->event_classes->len; i++)
    compile_event(program, compiler, &g_array_index(metadata->event_classes, TlCtfEventClass, i));

  if (!tl_ctf_compiler_check(compiler, error))
    return NULL;
  simplify(program->ops);
  return g_steal_pointer(&program);
}
