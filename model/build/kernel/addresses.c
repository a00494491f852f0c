#include "build/kernel/addresses.h"

#include "build/kernel/loaded-files.h"

#include <glib/gi18n-lib.h>

/* Stands for every process whose records do not give its number. */
#define UNKNOWN_PROCESS 0

typedef struct {
  TlLoadedFiles *files;
  /* From an address to the number of its name, counted from 1. They hold until @next_change. */
  TlMap name_numbers[TL_N_ADDRESS_KINDS];
  TlBuffer names;
  gint64 next_change;
} Process;

struct TlAddresses {
  TlBuilder *builder;
  /* From a pid namespace and a pid to the number of a Process, counted from 1. */
  TlMap process_numbers;
  TlBuffer processes;
  guint64 n_without_file;
  guint64 n_without_process;
};

TlAddresses *
tl_addresses_new(TlBuilder *builder)
{
  TlAddresses *addresses = g_new0(TlAddresses, 1);

  addresses->builder = builder;
  return addresses;
}

static void
forget_names(Process *process)
{
  for (TlAddressKind kind = 0; kind < TL_N_ADDRESS_KINDS; kind++)
    tl_map_clear(&process->name_numbers[kind]);
  tl_buffer_clear(&process->names);
}

void
tl_addresses_free(TlAddresses *addresses)
{
  for (gsize i = 0; i < tl_buffer_count(&addresses->processes, Process); i++) {
    Process *process = &tl_buffer_items(&addresses->processes, Process)[i];

    forget_names(process);
    tl_loaded_files_free(process->files);
  }
  tl_buffer_clear(&addresses->processes);
  tl_map_clear(&addresses->process_numbers);
  g_free(addresses);
}

static guint64
process_key(TlMachine *machine, gint64 namespace, gint64 pid)
{
  if (pid <= 0)
    return UNKNOWN_PROCESS;
  return tl_map_pair(tl_machine_namespace(machine, namespace) == &machine->ids ? 0 : namespace,
                     pid);
}

static Process *
get_process(TlAddresses *addresses, guint64 key)
{
  guint32 *number = tl_map_slot(&addresses->process_numbers, key);

  if (G_UNLIKELY(!*number)) {
    *tl_buffer_push(&addresses->processes, Process) =
        (Process){tl_loaded_files_new(), .next_change = G_MININT64};
    *number = tl_buffer_count(&addresses->processes, Process);
  }
  return &tl_buffer_items(&addresses->processes, Process)[*number - 1];
}

static gint64
integer_at(const TlArg *args, gssize position, gint64 otherwise)
{
  return position >= 0 && (args[position].type == TL_ARG_INT || args[position].type == TL_ARG_HEX)
             ? args[position].integer
             : otherwise;
}

void
tl_addresses_preview(TlMachine *machine, const TlRecordStream *stream)
{
  for (gsize i = 0; i < tl_buffer_count(&stream->previews, TlRecord); i++) {
    const TlRecord *record = &tl_buffer_items(&stream->previews, TlRecord)[i];
    const TlRecordType *type = tl_record_stream_get_type(stream, record->type);
    gssize positions[TL_N_FIELDS];

    if (type->meaning != TL_MEANS_LOADED_FILE)
      continue;

    gsize n_args = tl_args_read(tl_builder_args(machine->builder), record->args, &machine->scratch);
    const TlArg *args = tl_buffer_items(&machine->scratch, TlArg);
    tl_vocabulary_find_fields(type->meaning, args, n_args, positions);

    guint64 key = process_key(machine, integer_at(args, positions[TL_CONTEXT_NAMESPACE], TL_NO_ID),
                              integer_at(args, positions[TL_CONTEXT_VPID], stream->tracer.pid));
    tl_loaded_files_add_record(get_process(machine->addresses, key)->files, record->ts,
                               tl_builder_get_string(machine->builder, type->name), args, n_args);
  }
}

static bool
is_from_userspace(const TlKernelEvent *event)
{
  return tl_event_tracer(event)->kind == TL_TRACER_LTTNG_USERSPACE;
}

static guint64
event_process_key(TlMachine *machine, const TlKernelEvent *event, TlUtid utid)
{
  TlBuilder *builder = machine->builder;
  gint64 pid = tl_event_integer(event, TL_CONTEXT_VPID);

  if (pid == TL_NO_ID && is_from_userspace(event))
    pid = tl_event_tracer(event)->pid;
  else if (pid == TL_NO_ID && utid)
    pid = tl_builder_get_process(builder, tl_builder_get_thread(builder, utid)->upid)->pid;
  return process_key(machine, tl_event_integer(event, TL_CONTEXT_NAMESPACE), pid);
}

static TlAddressName
name_in_file(TlBuilder *builder, const TlLoadedFile *file, guint64 address, TlAddressKind kind)
{
  TlBinary *binary = tl_builder_find_binary(builder, file->path, &file->build_id, &file->link);
  TlSourceFrames frames = {0};

  if (binary)
    frames = tl_binary_resolve(binary, address - file->bias - (kind == TL_ADDRESS_OF_RETURN));
  if (frames.count == 0)
    return (TlAddressName){0};
  if (kind == TL_ADDRESS_OF_FUNCTION)
    frames.count = 1;

  TlFrame bare = {.module = tl_builder_text(builder, file->path), .address = address};
  TlAddressName name = {tl_builder_text(builder, frames.frames[0].function),
                        tl_builder_place(builder, &bare, frames)};
  if (kind == TL_ADDRESS_OF_FUNCTION)
    name.stack = tl_builder_place_stack(builder, 0, name.place);
  return name;
}

/* Without numbers, the records can be trusted only if they are of a single process. */
static TlAddressName
work_out(TlAddresses *addresses, Process *process, guint64 key, guint64 address, TlAddressKind kind)
{
  if (key == UNKNOWN_PROCESS && tl_loaded_files_count_dumps(process->files) > 1) {
    addresses->n_without_process++;
    return (TlAddressName){0};
  }

  const TlLoadedFile *file = tl_loaded_files_find(process->files, address);
  if (file)
    return name_in_file(addresses->builder, file, address, kind);
  addresses->n_without_file += kind == TL_ADDRESS_OF_FUNCTION;
  return (TlAddressName){0};
}

TlAddressName
tl_addresses_name(TlMachine *machine, const TlKernelEvent *event, TlUtid utid, guint64 address,
                  TlAddressKind kind)
{
  if (!is_from_userspace(event) && !machine->has[TL_MEANS_LOADED_FILE])
    return (TlAddressName){0};

  guint64 key = event_process_key(machine, event, utid);
  if (key == UNKNOWN_PROCESS && !is_from_userspace(event))
    return (TlAddressName){0};

  Process *process = get_process(machine->addresses, key);
  if (G_UNLIKELY(event->ts >= process->next_change)) {
    forget_names(process);
    process->next_change = tl_loaded_files_advance(process->files, event->ts);
  }

  guint32 *number = tl_map_slot(&process->name_numbers[kind], address);
  if (G_UNLIKELY(!*number)) {
    TlAddressName name = work_out(machine->addresses, process, key, address, kind);

    *tl_buffer_push(&process->names, TlAddressName) = name;
    *number = tl_buffer_count(&process->names, TlAddressName);
  }
  return tl_buffer_items(&process->names, TlAddressName)[*number - 1];
}

void
tl_addresses_finish(TlAddresses *addresses)
{
  tl_builder_problem(addresses->builder, "unknown_binary", addresses->n_without_file,
                     _("The trace does not say which file holds some functions, so they have no "
                       "names; record lttng_ust_statedump:* and lttng_ust_lib:*."));
  tl_builder_problem(addresses->builder, "unknown_binary", addresses->n_without_process,
                     _("The trace does not say which process some addresses are of, so they have "
                       "no names; record the vpid context."));
}
