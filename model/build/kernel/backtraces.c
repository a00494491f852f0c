#include "build/kernel/backtraces.h"

/* perf's PERF_CONTEXT_MAX. From here up, and with all 32 bits set, an entry marks a boundary or a
 * cut in the backtrace. */
#define LOWEST_MARK ((guint64)-4095)

static TlFrameId
frame_at(TlMachine *machine, guint64 address)
{
  TlFrameId *frame = tl_map_slot(&machine->frames, address);

  if (!*frame)
    *frame = tl_builder_frame(machine->builder, &(TlFrame){.address = address});
  return *frame;
}

/* The addresses come innermost first, and a dump can be padded with zeros after the outermost. */
static TlStackId
add_part(TlMachine *machine, TlMeaning meaning, TlBacktracePart part, TlStackId stack)
{
  const TlArg *args = tl_buffer_items(&machine->scratch, TlArg);

  for (gsize i = tl_buffer_count(&machine->scratch, TlArg); i-- > 0;) {
    if ((args[i].type != TL_ARG_INT && args[i].type != TL_ARG_HEX) ||
        tl_vocabulary_backtrace_part(meaning, args[i].key) != part)
      continue;

    guint64 address = args[i].integer;
    if (address < LOWEST_MARK && address != G_MAXUINT32 && (address || stack))
      stack = tl_builder_stack(machine->builder, stack, frame_at(machine, address));
  }
  return stack;
}

void
tl_backtraces_read(TlMachine *machine, const TlKernelEvent *event, gint32 cpu, TlUtid utid)
{
  TlMeaning meaning = event->type->meaning;
  TlStackId stack = 0;

  tl_args_read(tl_builder_args(machine->builder), event->args, &machine->scratch);
  for (TlBacktracePart part = 0; part < TL_BACKTRACE_NONE; part++)
    stack = add_part(machine, meaning, part, stack);
  if (!stack && meaning != TL_MEANS_STACK_DUMP)
    return;
  tl_builder_add_sample(machine->builder,
                        &(TlSample){.ts = event->ts,
                                    .utid = utid,
                                    .cpu = cpu,
                                    .weight = 1,
                                    .unit = tl_builder_text(machine->builder, "samples"),
                                    .stack = stack,
                                    .triggered = true});
}
