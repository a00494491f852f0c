#include "build/kernel/interrupts.h"

#include "build/kernel/calls.h"

/* For each way into an interrupt, the way out. */
static const TlMeaning exits[TL_N_MEANINGS] = {
    [TL_MEANS_IRQ_ENTRY] = TL_MEANS_IRQ_EXIT,
    [TL_MEANS_SOFTIRQ_ENTRY] = TL_MEANS_SOFTIRQ_EXIT,
    [TL_MEANS_TIMER_ENTRY] = TL_MEANS_TIMER_EXIT,
    [TL_MEANS_IPI_ENTRY] = TL_MEANS_IPI_EXIT,
};

void
tl_interrupts_follow(const TlMachine *machine, TlCpu *cpu, TlMeaning meaning)
{
  /* These happen in no interrupt, so any that is still open has lost its exit. */
  if (meaning == TL_MEANS_SWITCH || meaning == TL_MEANS_SYSCALL_ENTRY ||
      meaning == TL_MEANS_RAW_SYSCALL_ENTRY)
    cpu->n_interrupts = 0;

  if (machine->has[exits[meaning]] && cpu->n_interrupts < G_N_ELEMENTS(cpu->interrupts))
    cpu->interrupts[cpu->n_interrupts++] = meaning;
  for (guint depth = cpu->n_interrupts; depth-- > 0;) {
    if (exits[cpu->interrupts[depth]] == meaning) {
      cpu->n_interrupts = depth;
      break;
    }
  }
}

static TlStringId
softirq_name(TlMachine *machine, TlStringId vector)
{
  TlStringId *name = tl_map_slot(&machine->softirq_names, vector);

  if (!*name) {
    g_autofree char *text =
        g_strdup_printf("softirq (%s)", tl_builder_get_string(machine->builder, vector));
    *name = tl_builder_text(machine->builder, text);
  }
  return *name;
}

TlStringId
tl_interrupts_name(TlMachine *machine, const TlCpu *cpu, const TlKernelEvent *event)
{
  TlMeaning entry = cpu->n_interrupts ? cpu->interrupts[cpu->n_interrupts - 1] : TL_MEANS_NOTHING;
  TlRecordContext context = tl_event_has(event, TL_FIELD_STATE)
                                ? tl_record_context(tl_event_integer(event, TL_FIELD_STATE))
                                : event->context;

  /* The kernel's own word counts for more than entries and exits, which can be missing. */
  if (context == TL_RECORD_IN_TASK)
    return 0;
  if (entry == TL_MEANS_TIMER_ENTRY)
    return tl_builder_text(machine->builder, "timer");
  if (entry == TL_MEANS_IPI_ENTRY && context != TL_RECORD_IN_SOFTIRQ)
    return tl_builder_text(machine->builder, "IPI");
  if (entry == TL_MEANS_IRQ_ENTRY && context != TL_RECORD_IN_SOFTIRQ)
    return tl_calls_innermost(machine, &cpu->calls, TL_CALL_KIND_IRQ);
  if (entry == TL_MEANS_SOFTIRQ_ENTRY && context != TL_RECORD_IN_IRQ)
    return softirq_name(machine, tl_calls_innermost(machine, &cpu->calls, TL_CALL_KIND_SOFTIRQ));
  if (context == TL_RECORD_IN_UNKNOWN)
    return 0;
  return tl_builder_text(machine->builder, context == TL_RECORD_IN_IRQ ? "IRQ" : "softirq");
}
