#include "record/native/call-frames.h"

#include <dwarf.h>

#define MAX_OPERANDS 8
#define WORD sizeof(guint64)
/* bx, bp, r12 to r15, and the return address */
#define PRESERVED_REGISTERS 0x1f048U

typedef struct {
  const TlCallFrame *frame;
  /* The canonical frame address, which is the caller's stack pointer. */
  guint64 base;
  guint64 operands[MAX_OPERANDS];
  guint n_operands;
} Machine;

TlCallFrame
tl_call_frame_of(const TlPerfSample *sample)
{
  /* The place in a sample of each register, in DWARF's order. */
  static const guint8 places[TL_N_REGISTERS] = {0,  3,  2,  1,  4,  5,  6,  7, 9,
                                                10, 11, 12, 13, 14, 15, 16, 8};
  TlCallFrame frame = {
      .is_interrupted = true, .stack = sample->stack, .stack_size = sample->stack_size};

  for (gsize i = 0; i < TL_N_REGISTERS; i++)
    frame.registers[i] = sample->registers[places[i]];
  frame.stack_start = frame.registers[TL_REGISTER_SP];
  return frame;
}

static bool
load(const TlCallFrame *frame, guint64 address, guint64 *value)
{
  guint64 offset = address - frame->stack_start;

  if (frame->stack_size < WORD || offset > frame->stack_size - WORD)
    return false;
  memcpy(value, frame->stack + offset, WORD);
  return true;
}

/* Expressions. The operations are those that compilers, linkers and assembly code use for frames.
 */

static bool
push(Machine *machine, guint64 value)
{
  if (machine->n_operands == MAX_OPERANDS)
    return false;
  machine->operands[machine->n_operands++] = value;
  return true;
}

static bool
push_register(Machine *machine, guint64 number, guint64 offset)
{
  return number < TL_N_REGISTERS && push(machine, machine->frame->registers[number] + offset);
}

static bool
combine(Machine *machine, guint8 operation)
{
  if (machine->n_operands < 2)
    return false;

  guint64 right = machine->operands[--machine->n_operands];
  guint64 left = machine->operands[--machine->n_operands];
  switch (operation) {
  case DW_OP_plus:
    return push(machine, left + right);
  case DW_OP_minus:
    return push(machine, left - right);
  case DW_OP_mul:
    return push(machine, left * right);
  case DW_OP_and:
    return push(machine, left & right);
  case DW_OP_shl:
    return push(machine, left << (right % 64));
  case DW_OP_ge:
    return push(machine, (gint64)left >= (gint64)right);
  default:
    return false;
  }
}

static bool
execute(Machine *machine, const Dwarf_Op *op)
{
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    return push(machine, op->atom - DW_OP_lit0);
  if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    return push(machine, op->number);
  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return push_register(machine, op->atom - DW_OP_breg0, op->number);

  switch (op->atom) {
  case DW_OP_call_frame_cfa:
    return push(machine, machine->base);
  case DW_OP_bregx:
    return push_register(machine, op->number, op->number2);
  case DW_OP_regx:
    return push_register(machine, op->number, 0);
  case DW_OP_plus_uconst:
    return push(machine, op->number) && combine(machine, DW_OP_plus);
  case DW_OP_deref: {
    guint64 *top = machine->n_operands ? &machine->operands[machine->n_operands - 1] : NULL;
    return top && load(machine->frame, *top, top);
  }
  case DW_OP_stack_value:
    return true;
  default:
    return combine(machine, op->atom);
  }
}

static bool
evaluate(Machine *machine, const Dwarf_Op *ops, size_t n_ops, guint64 *value)
{
  machine->n_operands = 0;
  for (size_t i = 0; i < n_ops; i++)
    if (!execute(machine, &ops[i]))
      return false;
  if (machine->n_operands == 0)
    return false;
  *value = machine->operands[machine->n_operands - 1];
  return true;
}

/* Stepping */

/* Leaves @value alone if the rules do not give it. */
static bool
recover(Machine *machine, Dwarf_Frame *rules, int number, guint64 *value)
{
  Dwarf_Op room[3];
  Dwarf_Op *ops = NULL;
  size_t n_ops = 0;
  guint64 result = 0;

  if (dwarf_frame_register(rules, number, room, &ops, &n_ops) != 0 ||
      !evaluate(machine, ops, n_ops, &result))
    return false;
  if (ops[n_ops - 1].atom != DW_OP_stack_value && ops[n_ops - 1].atom != DW_OP_regx)
    return load(machine->frame, result, value);
  *value = result;
  return true;
}

TlStep
tl_call_frame_step(TlCallFrame *frame, Dwarf_Frame *rules)
{
  Machine machine = {frame};
  TlCallFrame caller = *frame;
  Dwarf_Op *ops = NULL;
  size_t n_ops = 0;

  if (dwarf_frame_info(rules, NULL, NULL, &caller.is_interrupted) != TL_REGISTER_IP ||
      dwarf_frame_cfa(rules, &ops, &n_ops) != 0 || !evaluate(&machine, ops, n_ops, &machine.base))
    return TL_STEP_NO_CALLER;
  if (!recover(&machine, rules, TL_REGISTER_IP, &caller.registers[TL_REGISTER_IP])) {
    if (machine.base <= frame->stack_start + frame->stack_size)
      return TL_STEP_NO_CALLER;
    return machine.base == frame->registers[TL_REGISTER_BP] + 2 * WORD ? TL_STEP_POINTS_PAST_COPY
                                                                       : TL_STEP_PAST_COPY;
  }

  /* After a function has popped a register, the rules may still give its place, which lies below
   * the copy. The register then has the caller's value already. */
  caller.registers[TL_REGISTER_SP] = machine.base;
  for (int number = 0; number < TL_REGISTER_IP; number++)
    if (caller.is_interrupted || PRESERVED_REGISTERS >> number & 1)
      recover(&machine, rules, number, &caller.registers[number]);
  *frame = caller;
  return TL_STEP_TAKEN;
}

TlStep
tl_call_frame_step_by_pointer(TlCallFrame *frame)
{
  guint64 *registers = frame->registers;
  guint64 base = registers[TL_REGISTER_BP];

  if (base < registers[TL_REGISTER_SP] || base % WORD != 0)
    return TL_STEP_NO_CALLER;
  if (!load(frame, base + WORD, &registers[TL_REGISTER_IP]))
    return TL_STEP_POINTS_PAST_COPY;
  load(frame, base, &registers[TL_REGISTER_BP]);
  registers[TL_REGISTER_SP] = base + 2 * WORD;
  frame->is_interrupted = false;
  return TL_STEP_TAKEN;
}
