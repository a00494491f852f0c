#include "build/kernel/call-names.h"

/* The numbers have been these since Linux 2.6.32. LTT's kernels are older, and list their own. */
static const char *const softirq_names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                            "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};

static const char *const syscall_prefixes[] = {"sys_", "ptregs_", "stub_"};

static TlStringId
take_text(TlMachine *machine, char *text)
{
  g_autofree char *owned = text;
  return tl_builder_text(machine->builder, owned);
}

static TlStringId
irq_name(TlMachine *machine, const char *handler)
{
  TlStringId *name = tl_map_slot(&machine->irq_names, tl_builder_text(machine->builder, handler));

  if (!*name)
    *name = take_text(machine, g_strdup_printf("IRQ (%s)", handler));
  return *name;
}

/* From a symbol such as "sys_read+0x0/0x70". */
static TlStringId
symbol_name(TlMachine *machine, TlCallKind kind, const char *symbol)
{
  for (gsize i = 0; kind == TL_CALL_KIND_SYSCALL && i < G_N_ELEMENTS(syscall_prefixes); i++) {
    if (g_str_has_prefix(symbol, syscall_prefixes[i])) {
      symbol += strlen(syscall_prefixes[i]);
      break;
    }
  }
  return tl_builder_string(machine->builder, symbol, strcspn(symbol, "+"));
}

void
tl_call_names_add_labels(TlMachine *machine, const TlRecordStream *stream)
{
  const TlNumberName *labels = tl_buffer_items(&stream->syscall_labels, TlNumberName);

  for (gsize i = 0; i < tl_buffer_count(&stream->syscall_labels, TlNumberName); i++)
    *tl_map_slot(&machine->call_names[TL_CALL_KIND_SYSCALL], labels[i].number) =
        tl_builder_text(machine->builder, tl_interner_get(&stream->texts, labels[i].text).bytes);
}

void
tl_call_names_preview(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event)
{
  const char *text = tl_event_text(event, TL_FIELD_NAME);

  if (text && *text && tl_event_has(event, TL_FIELD_NUMBER))
    *tl_map_slot(&machine->call_names[kind], tl_event_integer(event, TL_FIELD_NUMBER)) =
        kind == TL_CALL_KIND_IRQ ? irq_name(machine, text) : symbol_name(machine, kind, text);
}

static char *
spell_number(const TlMachine *machine, TlCallKind kind, gint64 number)
{
  if (kind == TL_CALL_KIND_FUNCTION)
    return g_strdup_printf("0x%" G_GINT64_MODIFIER "x", (guint64)number);
  if (kind == TL_CALL_KIND_TRAP)
    return g_strdup_printf("trap %" G_GINT64_FORMAT, number);
  if (kind == TL_CALL_KIND_IRQ)
    return g_strdup_printf("IRQ (%" G_GINT64_FORMAT ")", number);
  if (kind == TL_CALL_KIND_SOFTIRQ && !machine->is_ltt &&
      (guint64)number < G_N_ELEMENTS(softirq_names))
    return g_strdup(softirq_names[number]);
  return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

TlStringId
tl_call_name(TlMachine *machine, TlCallKind kind, const TlKernelEvent *event)
{
  const char *handler = tl_event_text(event, TL_FIELD_NAME);

  if (event->type->call_name)
    return event->type->call_name;
  if (handler)
    return kind == TL_CALL_KIND_IRQ ? irq_name(machine, handler)
                                    : tl_builder_text(machine->builder, handler);
  /* Perfetto gives a kernel function's symbol in place of its address. */
  if (tl_event_text(event, TL_FIELD_NUMBER))
    return tl_builder_text(machine->builder, tl_event_text(event, TL_FIELD_NUMBER));
  if (!tl_event_has(event, TL_FIELD_NUMBER))
    return event->type->name;

  gint64 number = tl_event_integer(event, TL_FIELD_NUMBER);
  TlStringId *name = tl_map_slot(&machine->call_names[kind], number);
  if (G_UNLIKELY(!*name))
    *name = take_text(machine, spell_number(machine, kind, number));
  return *name;
}
