#include "export/changes.h"

#include <glib/gi18n-lib.h>

static const struct {
  const char *kind;
  const char *message;
} descriptions[TL_N_CHANGES] = {
    [TL_CHANGE_SHIFTED_TIMES] = {"shifted_times",
                                 N_("The format has no negative times, so all times were made "
                                    "later by this many nanoseconds.")},
    [TL_CHANGE_MAPPED_PIDS] =
        {"mapped_pids",
         N_("Processes whose id is missing, reused or out of range were given another.")},
    [TL_CHANGE_MAPPED_TIDS] =
        {"mapped_tids",
         N_("Threads whose id is missing, reused or out of range were given another.")},
    [TL_CHANGE_NO_SLICES] = {"omitted_slices", N_("Slices were left out.")},
    [TL_CHANGE_ENDED_SLICES] = {"ended_slices",
                                N_("Slices with no end now end with the slice around them.")},
    [TL_CHANGE_FLATTENED_SLICES] = {"flattened_slices",
                                    N_("The range has no length, so its slices no longer nest.")},
    [TL_CHANGE_NO_THREAD_TIMES] = {"omitted_cpu_times",
                                   N_("The CPU times of slices were left out.")},
    [TL_CHANGE_PREFIXED_ARGUMENTS] =
        {"prefixed_arguments", N_("The keys of arguments now start with the format’s own prefix.")},
    [TL_CHANGE_LONG_ARGUMENTS] = {"omitted_arguments",
                                  N_("Arguments whose keys are too long were left out.")},
    [TL_CHANGE_UNDEFINED_NUMBERS] = {"undefined_numbers",
                                     N_("Values that are not a number became null.")},
    [TL_CHANGE_TRACKS_AS_THREADS] = {"tracks_as_threads",
                                     N_("Named tracks became threads of their own.")},
    [TL_CHANGE_NO_FLOWS] = {"omitted_flows", N_("Flows were left out.")},
    [TL_CHANGE_LOOSE_FLOWS] = {"loose_flows",
                               N_("Flows may now start or end at a neighbouring slice.")},
    [TL_CHANGE_NO_COUNTERS] = {"omitted_counters", N_("Counter values were left out.")},
    [TL_CHANGE_RENAMED_COUNTERS] = {"renamed_counters", N_("Counters were given longer names.")},
    [TL_CHANGE_NO_SCHEDULING] = {"omitted_scheduling", N_("Context switches were left out.")},
    [TL_CHANGE_ADDED_IDLE] = {"added_idle",
                              N_("Gaps in a CPU’s scheduling are now its idle task.")},
    [TL_CHANGE_ENDLESS_SCHEDULING] =
        {"endless_scheduling",
         N_("What was running on each CPU at the end of the range has no end.")},
    [TL_CHANGE_NO_END_STATES] =
        {"omitted_end_states",
         N_("The states in which threads left a CPU were left out of the scheduling.")},
    [TL_CHANGE_OVERLAPS] =
        {"shortened_overlaps",
         N_("Scheduling and thread states that overlap the next now end where it starts.")},
    [TL_CHANGE_NO_STATES] = {"omitted_states", N_("Thread states were left out.")},
    [TL_CHANGE_ADDED_STATES] =
        {"added_states",
         N_("Thread states were added or split where context switches disagree with them.")},
    [TL_CHANGE_NO_STATE_DETAILS] =
        {"omitted_state_details",
         N_("Thread states that start at a context switch lost their waker or CPU.")},
    [TL_CHANGE_NO_EVENTS] = {"omitted_events",
                             N_("Records of the tracer were left out of the list of events.")},
    [TL_CHANGE_EVENTS_AS_SLICES] = {"events_as_slices",
                                    N_("Records of the tracer became instant slices.")},
    [TL_CHANGE_PLACED_EVENTS] =
        {"placed_events", N_("Records of the tracer that name no usable CPU were put on CPU 0.")},
    [TL_CHANGE_UNTIMED_SAMPLES] = {"untimed_samples", N_("Samples with no time were left out.")},
    [TL_CHANGE_OTHER_SAMPLES] = {"omitted_samples",
                                 N_("Samples in other units than the main one were left out.")},
    [TL_CHANGE_UNTRIGGERED_SAMPLES] = {"periodic_samples",
                                       N_("Samples of single events now pass for periodic ones.")},
    [TL_CHANGE_ROUNDED_WEIGHTS] =
        {"rounded_weights", N_("The weights of samples were rounded to whole numbers from 0 up.")},
    [TL_CHANGE_NO_SAMPLE_ARGUMENTS] = {"omitted_sample_arguments",
                                       N_("Arguments of samples were left out.")},
    [TL_CHANGE_NO_FRAME_PLACES] = {"omitted_frame_places",
                                   N_("Frames lost their file, line or address.")},
    [TL_CHANGE_SUMMED] = {"summed", N_("Samples or slices were summed by the names in their "
                                       "stacks, without times, threads, files or arguments.")},
    [TL_CHANGE_CLEANED_NAMES] = {"cleaned_names",
                                 N_("Characters that would break a line were replaced in names.")},
};

GArray *
tl_export_describe_changes(const TlExportChanges *changes)
{
  GArray *problems = g_array_new(FALSE, FALSE, sizeof(TlProblem));

  for (TlExportChange change = 0; change < TL_N_CHANGES; change++) {
    TlProblem problem = {descriptions[change].kind, changes->counts[change],
                         _(descriptions[change].message)};

    if (problem.count)
      g_array_append_val(problems, problem);
  }
  return problems;
}
