#include "build/kernel/backtraces.h"

#include "build/kernel/addresses.h"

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

/* A tracepoint's place is worth a backtrace only if it has a name. */
static TlStackId
add_address(TlMachine *machine, const TlKernelEvent *event, TlUtid utid, TlBacktracePart part,
            const TlArg *arg, TlStackId stack)
{
  TlAddressKind kind =
      g_str_has_suffix(arg->key, "[0]") ? TL_ADDRESS_OF_INSTRUCTION : TL_ADDRESS_OF_RETURN;
  TlPlaceId place = part == TL_BACKTRACE_KERNEL
                        ? 0
                        : tl_addresses_name(machine, event, utid, arg->integer, kind).place;

  if (place)
    return tl_builder_place_stack(machine->builder, stack, place);
  if (part == TL_BACKTRACE_TRACEPOINT)
    return stack;
  return tl_builder_stack(machine->builder, stack, frame_at(machine, arg->integer));
}

/* The addresses come innermost first, and a dump can be padded with zeros after the outermost. */
static TlStackId
add_part(TlMachine *machine, const TlKernelEvent *event, TlUtid utid, TlBacktracePart part,
         TlStackId stack)
{
  const TlArg *args = tl_buffer_items(&machine->scratch, TlArg);

  for (gsize i = tl_buffer_count(&machine->scratch, TlArg); i-- > 0;) {
    if ((args[i].type != TL_ARG_INT && args[i].type != TL_ARG_HEX) ||
        tl_vocabulary_backtrace_part(event->type->meaning, args[i].key) != part)
      continue;

    guint64 address = args[i].integer;
    if (address < LOWEST_MARK && address != G_MAXUINT32 && (address || stack))
      stack = add_address(machine, event, utid, part, &args[i], stack);
  }
  return stack;
}

void
tl_backtraces_read(TlMachine *machine, const TlKernelEvent *event, gint32 cpu, TlUtid utid)
{
  TlStackId stack = 0;

  tl_args_read(tl_builder_args(machine->builder), event->args, &machine->scratch);
  for (TlBacktracePart part = 0; part < TL_BACKTRACE_NONE; part++)
    stack = add_part(machine, event, utid, part, stack);
  if (!stack && event->type->meaning != TL_MEANS_STACK_DUMP)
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
