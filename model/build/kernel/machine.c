#include "build/kernel/machine.h"

#include "build/kernel/addresses.h"

/* The kernel's PROC_PID_INIT_INO */
#define ROOT_NAMESPACE 0xEFFFFFFC

static void
registry_add(TlRegistry *registry, guint64 key, gpointer object)
{
  *tl_buffer_push(&registry->objects, gpointer) = object;
  *tl_map_slot(&registry->numbers, key) = tl_registry_count(registry);
}

static void
registry_clear(TlRegistry *registry)
{
  tl_map_clear(&registry->numbers);
  tl_buffer_clear(&registry->objects);
}

static void
id_space_clear(TlIdSpace *ids)
{
  tl_map_clear(&ids->tids);
  tl_map_clear(&ids->pids);
  tl_map_clear(&ids->retired_pids);
}

TlMachine *
tl_machine_new(TlBuilder *builder, TlBuffer *deferred_states, bool shares_ids)
{
  TlMachine *machine = g_new0(TlMachine, 1);

  machine->builder = builder;
  machine->deferred_states = deferred_states;
  machine->arena = tl_arena_new();
  machine->addresses = tl_addresses_new(builder);
  machine->ids.is_shared = shares_ids;
  return machine;
}

void
tl_machine_free(TlMachine *machine)
{
  registry_clear(&machine->cpus);
  tl_map_clear(&machine->first_cpus);

  tl_buffer_clear(&machine->tasks);
  id_space_clear(&machine->ids);
  for (gsize i = 0; i < tl_registry_count(&machine->namespaces); i++)
    id_space_clear(tl_registry_at(&machine->namespaces, i));
  registry_clear(&machine->namespaces);
  tl_map_clear(&machine->namesakes);
  tl_map_clear(&machine->listed_vtids);
  tl_map_clear(&machine->listed_levels);
  tl_map_clear(&machine->next_lives);
  tl_map_clear(&machine->heirs);
  tl_state_cache_clear(&machine->states);

  tl_buffer_clear(&machine->open_calls);
  tl_map_clear(&machine->open_counts);
  for (TlCallKind kind = 0; kind < TL_N_CALL_KINDS; kind++)
    tl_map_clear(&machine->call_names[kind]);
  tl_map_clear(&machine->irq_names);
  tl_map_clear(&machine->softirq_names);

  tl_map_clear(&machine->open_markers);
  tl_map_clear(&machine->frames);
  tl_addresses_free(machine->addresses);
  tl_buffer_clear(&machine->scratch);
  tl_arena_free(machine->arena);
  g_free(machine);
}

TlCpu *
tl_machine_add_cpu(TlMachine *machine, gint32 number)
{
  TlCpu *cpu = tl_arena_alloc(machine->arena, sizeof *cpu);

  *cpu = (TlCpu){.number = number,
                 .first_switch_ts = G_MAXINT64,
                 .first_tid = TL_NO_ID,
                 .calls.owner = TL_OWNER_CPU(number)};
  registry_add(&machine->cpus, (guint32)number, cpu);
  return cpu;
}

TlIdSpace *
tl_machine_namespace(TlMachine *machine, gint64 inode)
{
  if (inode == TL_NO_ID || inode == ROOT_NAMESPACE)
    return &machine->ids;

  TlIdSpace *ids = tl_registry_find(&machine->namespaces, inode);
  if (!ids) {
    ids = tl_arena_alloc(machine->arena, sizeof *ids);
    registry_add(&machine->namespaces, inode, ids);
  }
  return ids;
}
