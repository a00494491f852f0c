#include "formats/perfetto/tally.h"

#include <glib/gi18n-lib.h>

static const struct {
  const char *kind;
  const char *message;
} faults[TL_PF_N_FAULTS] = {
    [TL_PF_LOST_PACKETS] = {"lost_packets", N_("The tracer lost packets at this many places. "
                                               "Larger buffers prevent this.")},
    [TL_PF_LOST_FTRACE] = {"lost_events", N_("The kernel lost events at this many places, because "
                                             "its buffers were full.")},
    [TL_PF_LOST_SAMPLES] = {"lost_events", N_("The kernel lost samples.")},
    [TL_PF_HELD_SAMPLES] = {"lost_samples", N_("The recording stops short, and lacks the samples "
                                               "that waited for the names of generated code.")},
    [TL_PF_NO_STATE] = {"missing_state",
                        N_("Packets that depend on earlier, lost packets were skipped.")},
    [TL_PF_NO_INTERNED] = {"missing_interned_data",
                           N_("Names or backtraces that the trace never defines are missing.")},
    [TL_PF_NO_TIME] = {"missing_time", N_("Events with no usable time were skipped.")},
    [TL_PF_NO_CLOCK] = {"unknown_clock",
                        N_("Events whose clock is not tied to the trace’s were skipped.")},
    [TL_PF_NO_DESCRIPTOR] =
        {"missing_descriptor",
         N_("Tracks that the trace never describes have no thread or process.")},
    [TL_PF_NO_COUNTER_TRACK] = {"missing_track", N_("Counter values with no track were skipped.")},
    [TL_PF_NO_ID] = {"missing_id", N_("Async and flow events with no id were skipped.")},
    [TL_PF_UNUSED_SNAPSHOT] = {"unused_clock_snapshot",
                               N_("Clock readings were ignored: there were too many at once, or "
                                  "they were far out of order.")},
    [TL_PF_UNKNOWN_TYPE] = {"unsupported_event",
                            N_("Track events that are not slices or counters are not shown.")},
    [TL_PF_ASYNC_FLOW] = {"unsupported_flow", N_("Flows at legacy async slices are not shown.")},
    [TL_PF_TYPED_ARGUMENTS] = {"unsupported_arguments",
                               N_("Arguments in a program’s own message types are not shown.")},
    [TL_PF_LONG_ARGUMENTS] = {"incomplete_arguments",
                              N_("Some events lack arguments: their keys were too long.")},
    [TL_PF_OTHER_STATISTICS] = {"unsupported_data",
                                N_("System statistics other than memory use are not shown.")},
    [TL_PF_OTHER_MACHINE] = {"unsupported_data",
                             N_("Packets from other machines than the first are not shown.")},
    [TL_PF_TOO_MANY_CPUS] = {"too_many_cpus",
                             N_("Kernel events of CPUs from 4096 up were skipped.")},
};

/* The schema's names for the commoner kinds of data. */
static const char *const payload_names[TL_PF_PAYLOAD_LIMIT] = {
    [0] = "extension",
    [4] = "inode_file_map",
    [5] = "chrome_events",
    [37] = "profile_packet",
    [38] = "battery",
    [39] = "android_log",
    [40] = "power_rails",
    [49] = "perfetto_metatrace",
    [52] = "gpu_counter_event",
    [53] = "gpu_render_stage_event",
    [54] = "streaming_profile_packet",
    [56] = "heap_graph",
    [57] = "graphics_frame_event",
    [61] = "module_symbols",
    [62] = "vulkan_memory_event",
    [63] = "gpu_log",
    [64] = "deobfuscation_mapping",
    [65] = "vulkan_api_event",
    [68] = "smaps_packet",
    [71] = "gpu_mem_total_event",
    [73] = "memory_tracker_snapshot",
    [76] = "frame_timeline_event",
    [82] = "translation_table",
    [84] = "statsd_atom",
    [95] = "etw_events",
    [117] = "generic_kernel_task_state_event",
};

void
tl_pf_tally_damage(TlPfTally *tally, guint64 offset)
{
  if (tally->faults[TL_PF_DAMAGED]++ == 0 || offset < tally->first_damage)
    tally->first_damage = offset;
}

static void
report_payloads(const TlPfTally *tally, TlBuilder *builder)
{
  for (guint number = 0; number < TL_PF_PAYLOAD_LIMIT; number++) {
    if (payload_names[number])
      tl_builder_problem(builder, "unsupported_data", tally->payloads[number],
                         _("Packets of kind “%s” are not shown."), payload_names[number]);
    else if (tally->payloads[number])
      tl_builder_problem(builder, "unsupported_data", tally->payloads[number],
                         _("Packets with their data in field %u are not shown."), number);
  }
}

void
tl_pf_tally_report(const TlPfTally *tally, TlBuilder *builder)
{
  tl_builder_problem(builder, "damaged", tally->faults[TL_PF_DAMAGED],
                     _("Packets that are malformed were skipped in whole or in part, first at byte "
                       "%llu."),
                     (unsigned long long)tally->first_damage);
  for (TlPfFault fault = 0; fault < TL_PF_N_FAULTS; fault++)
    if (faults[fault].kind)
      tl_builder_problem(builder, faults[fault].kind, tally->faults[fault], "%s",
                         _(faults[fault].message));
  report_payloads(tally, builder);
  tl_report_unknown_phases(builder, tally->unknown_phases);
}
