#include "formats/instruments/xml-layouts.h"

#include "formats/instruments/schema.h"

#include <stdbool.h>

/* More than the kinds of table in a run, and few enough that the search is never slow. */
#define MAX_DECLARED_TRIED 256

#define SAMPLE_COLUMNS "time:sample-time thread process core thread-state "
#define INTERVAL_COLUMNS "start:start-time duration "

/* The first columns of each, as mnemonic:type, or as one word where those are the same. */
static const struct {
  const char *name;
  const char *columns;
} common_tables[] = {
    {"time-profile", SAMPLE_COLUMNS "weight stack:backtrace"},
    {"cpu-profile", SAMPLE_COLUMNS "weight:cycle-weight stack:backtrace"},
    {"counters-profile", SAMPLE_COLUMNS "stack:backtrace weight:any counters-array:pmc-events"},
    {"time-sample", "time:sample-time thread core-index:core thread-state "
                    "cp-kernel-callstack:kperf-bt cp-user-callstack:kperf-bt "
                    "sample-type:time-sample-kind"},
    {"thread-state", "start:start-time thread state:thread-state duration process core cputime:any "
                     "waittime:any priority:sched-priority note:any summary:any "
                     "made-runnable-by-thread:thread"},
    {"thread-state", "start:start-time thread state:thread-state duration process core cputime:any "
                     "waittime:any priority:sched-priority"},
    {"os-signpost", "time:event-time thread process event-type scope:string "
                    "identifier:os-signpost-identifier name:signpost-name format-string backtrace "
                    "subsystem category message:any"},
    {"potential-hangs", INTERVAL_COLUMNS "hang-type thread process"},
    {"virtual-memory", INTERVAL_COLUMNS "thread operation:vm-op process cputime:any waittime:any "
                                        "address size:size-in-bytes backtrace"},
    {"fs-syscall", INTERVAL_COLUMNS "end:event-time syscall signature:narrative type:string "
                                    "arg1:any arg2:any arg3:any arg4:any return:any process "
                                    "backtrace thread"},
    {"syscall", "start:start-time thread syscall duration process"},
    {"runloop-intervals", INTERVAL_COLUMNS "interval-type:short-string interval-identifier:any "
                                           "nesting-level:any containment-level mode:any "
                                           "is-main:boolean thread process"},
};

TlXctraceLayout *
tl_xctrace_layout_new(const char *name)
{
  TlXctraceLayout *layout = g_new(TlXctraceLayout, 1);

  layout->name = g_strdup(name);
  layout->mnemonics = g_ptr_array_new_with_free_func(g_free);
  layout->types = g_ptr_array_new_with_free_func(g_free);
  return layout;
}

void
tl_xctrace_layout_free(TlXctraceLayout *layout)
{
  g_free(layout->name);
  g_ptr_array_unref(layout->mnemonics);
  g_ptr_array_unref(layout->types);
  g_free(layout);
}

void
tl_xctrace_layout_add_column(TlXctraceLayout *layout, const char *mnemonic, const char *type)
{
  g_ptr_array_add(layout->mnemonics, tl_xctrace_copy_name(mnemonic));
  g_ptr_array_add(layout->types, tl_xctrace_copy_name(type));
}

static bool
tag_fits(const char *tag, const char *type)
{
  return g_str_equal(tag, type) || g_str_equal(tag, "sentinel") || g_str_equal(type, "any") ||
         (g_str_has_suffix(tag, "backtrace") && g_str_has_suffix(type, "backtrace"));
}

/* Columns past the end of @layout are named after their tags. */
static TlXctraceLayout *
fit(const TlXctraceLayout *layout, const char *const *tags, guint n_tags)
{
  guint n_known = layout->types->len;

  for (guint i = 0; i < n_known; i++) {
    if (i == n_tags || !tag_fits(tags[i], g_ptr_array_index(layout->types, i)))
      return NULL;
  }

  TlXctraceLayout *fitted = tl_xctrace_layout_new(layout->name);
  for (guint i = 0; i < n_tags; i++) {
    const char *mnemonic = i < n_known ? g_ptr_array_index(layout->mnemonics, i) : tags[i];
    g_autofree char *numbered = g_strdup_printf("%s-%u", mnemonic, i + 1);
    tl_xctrace_layout_add_column(fitted, i < n_known ? mnemonic : numbered, tags[i]);
  }
  return fitted;
}

static TlXctraceLayout *
common_layout(gsize index)
{
  TlXctraceLayout *layout = tl_xctrace_layout_new(common_tables[index].name);
  g_auto(GStrv) columns = g_strsplit(common_tables[index].columns, " ", -1);

  for (GStrv column = columns; *column; column++) {
    g_auto(GStrv) words = g_strsplit(*column, ":", 2);
    tl_xctrace_layout_add_column(layout, words[0], words[1] ? words[1] : words[0]);
  }
  return layout;
}

TlXctraceLayout *
tl_xctrace_layout_guess(const GPtrArray *declared, const char *const *tags, guint n_tags)
{
  TlXctraceLayout *found = NULL;

  for (guint age = 1; !found && age <= MIN(declared->len, MAX_DECLARED_TRIED); age++) {
    const TlXctraceLayout *layout = g_ptr_array_index(declared, declared->len - age);
    if (layout->types->len == n_tags)
      found = fit(layout, tags, n_tags);
  }
  for (gsize i = 0; !found && i < G_N_ELEMENTS(common_tables); i++) {
    g_autoptr(TlXctraceLayout) layout = common_layout(i);
    found = fit(layout, tags, n_tags);
  }
  return found;
}
