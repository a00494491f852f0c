#include "formats/perfetto/system.h"

#include "formats/perfetto/descriptors.h"
#include "formats/perfetto/rows.h"

#define KILOBYTE 1024.0

enum {
  TREE_PROCESSES = 1,
  TREE_THREADS = 2,
};

enum {
  LISTED_PROCESS_PID = 1,
  LISTED_PROCESS_COMMAND_LINE = 3,
};

enum {
  LISTED_THREAD_TID = 1,
  LISTED_THREAD_NAME = 2,
  LISTED_THREAD_PID = 3,
  LISTED_THREAD_LIMIT,
};

#define STATS_PROCESSES 1
#define STATS_OOM_SCORE 10

enum {
  SYSTEM_MEMINFO = 1,
  SYSTEM_COLLECTION_END = 9,
};

enum {
  MEMINFO_KEY = 1,
  MEMINFO_VALUE = 2,
};

/* By field number. */
static const char *const process_memory_names[] = {
    [2] = "mem.virt",      [3] = "mem.rss",  [4] = "mem.rss.anon", [5] = "mem.rss.file",
    [6] = "mem.rss.shmem", [7] = "mem.swap", [8] = "mem.locked",   [9] = "mem.rss.watermark",
};

/* By key. */
static const char *const meminfo_names[] = {
    NULL,
    "MemTotal",
    "MemFree",
    "MemAvailable",
    "Buffers",
    "Cached",
    "SwapCached",
    "Active",
    "Inactive",
    "Active(anon)",
    "Inactive(anon)",
    "Active(file)",
    "Inactive(file)",
    "Unevictable",
    "Mlocked",
    "SwapTotal",
    "SwapFree",
    "Dirty",
    "Writeback",
    "AnonPages",
    "Mapped",
    "Shmem",
    "Slab",
    "SReclaimable",
    "SUnreclaim",
    "KernelStack",
    "PageTables",
    "CommitLimit",
    "Committed_AS",
    "VmallocTotal",
    "VmallocUsed",
    "VmallocChunk",
    "CmaTotal",
    "CmaFree",
    "Gpu",
    "Zram",
    "Misc",
    "ION_heap",
    "ION_heap_pool",
};

static TlWire
program_name(TlWire process)
{
  TlWire name = {0};
  guint n_entries = 0;

  for (TlField field; tl_wire_next(&process, &field);)
    if (field.number == LISTED_PROCESS_COMMAND_LINE && n_entries++ == 0)
      name = field.bytes;

  /* A program that rewrites its command line leaves one string. */
  const guint8 *space = memchr(tl_wire_text(name), ' ', tl_wire_size(name));
  if (n_entries == 1 && space)
    name.end = space;
  return name;
}

static void
list_process(TlPfImporter *importer, TlWire process)
{
  TlBuilder *builder = importer->builder;
  gint64 pid = tl_wire_find(process, LISTED_PROCESS_PID).integer;

  if (pid <= 0)
    return;
  tl_pf_system_thread(importer, pid, pid);
  tl_builder_name_process(builder, tl_builder_process(builder, pid),
                          tl_pf_name(importer, program_name(process)), TL_NAME_LISTED);
}

static void
list_thread(TlPfImporter *importer, TlWire thread)
{
  TlField fields[LISTED_THREAD_LIMIT];
  tl_wire_read(thread, fields, LISTED_THREAD_LIMIT);

  if (fields[LISTED_THREAD_TID].integer <= 0)
    return;

  TlUtid utid = tl_pf_system_thread(importer, fields[LISTED_THREAD_PID].integer,
                                    fields[LISTED_THREAD_TID].integer);
  tl_builder_name_thread(importer->builder, utid,
                         tl_pf_name(importer, fields[LISTED_THREAD_NAME].bytes), TL_NAME_LISTED);
}

void
tl_pf_read_process_tree(TlPfImporter *importer, TlWire tree)
{
  for (TlField field; tl_wire_next(&tree, &field);) {
    if (field.number == TREE_PROCESSES)
      list_process(importer, field.bytes);
    else if (field.number == TREE_THREADS)
      list_thread(importer, field.bytes);
  }
}

static void
read_process_memory(TlPfImporter *importer, TlWire process)
{
  gint64 pid = tl_wire_find(process, LISTED_PROCESS_PID).integer;
  TlOwner owner = TL_OWNER_PROCESS(tl_builder_process(importer->builder, pid));

  for (TlField field; tl_wire_next(&process, &field);) {
    if (field.number < G_N_ELEMENTS(process_memory_names) && process_memory_names[field.number])
      tl_pf_add_named_counter(importer, owner, process_memory_names[field.number],
                              (double)field.integer * KILOBYTE);
    else if (field.number == STATS_OOM_SCORE)
      tl_pf_add_named_counter(importer, owner, "oom_score_adj", (double)field.integer);
  }
}

void
tl_pf_read_process_stats(TlPfImporter *importer, TlWire stats)
{
  for (TlField field; tl_wire_next(&stats, &field);)
    if (field.number == STATS_PROCESSES)
      read_process_memory(importer, field.bytes);
}

void
tl_pf_read_system_stats(TlPfImporter *importer, TlWire stats)
{
  for (TlField field; tl_wire_next(&stats, &field);) {
    guint64 key =
        field.number == SYSTEM_MEMINFO ? tl_wire_find(field.bytes, MEMINFO_KEY).integer : 0;

    if (key > 0 && key < G_N_ELEMENTS(meminfo_names))
      tl_pf_add_named_counter(importer, TL_OWNER_NONE, meminfo_names[key],
                              (double)tl_wire_find(field.bytes, MEMINFO_VALUE).integer * KILOBYTE);
    else if (field.number != SYSTEM_COLLECTION_END)
      tl_pf_count(importer, TL_PF_OTHER_STATISTICS);
  }
}
