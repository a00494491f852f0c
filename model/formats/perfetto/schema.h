/* The numbers from Perfetto's schema, and all else that the importer and the writer must agree on.
 * The fields of each of ftrace's events are in ftrace-events.c. */
#pragma once

#include <glib.h>

/* The tag before each packet: field 1, with a length. */
#define TL_PF_PACKET_TAG 0x0a

/* TracePacket */
enum {
  PACKET_FTRACE = 1,
  PACKET_PROCESS_TREE = 2,
  PACKET_UID = 3,
  PACKET_CHROME_EVENTS = 5,
  PACKET_CLOCK_SNAPSHOT = 6,
  PACKET_SYSTEM_STATS = 7,
  PACKET_TIMESTAMP = 8,
  PACKET_PROCESS_STATS = 9,
  PACKET_SEQUENCE = 10,
  PACKET_TRACK_EVENT = 11,
  PACKET_INTERNED_DATA = 12,
  PACKET_FLAGS = 13,
  PACKET_STATE_CLEARED = 41,
  PACKET_PREVIOUS_DROPPED = 42,
  PACKET_PROCESS_DESCRIPTOR = 43,
  PACKET_THREAD_DESCRIPTOR = 44,
  PACKET_SYSTEM_INFO = 45,
  PACKET_DEFLATED = 50,
  PACKET_CLOCK = 58,
  PACKET_DEFAULTS = 59,
  PACKET_TRACK_DESCRIPTOR = 60,
  PACKET_PERF_SAMPLE = 66,
  PACKET_PID = 79,
  PACKET_FIRST_OF_SEQUENCE = 87,
  PACKET_MACHINE = 98,
  PACKET_ATTRIBUTES = 126,
  PACKET_ZSTD = 133,
  PACKET_STACK_SAMPLE = 135,
};

enum {
  FLAG_STATE_CLEARED = 1 << 0,
  FLAG_NEEDS_STATE = 1 << 1,
};

/* TrackDescriptor */
enum {
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_CHROME_PROCESS = 6,
  TRACK_CHROME_THREAD = 7,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_RANK = 12,
  TRACK_ATRACE_NAME = 13,
  TRACK_DESCRIPTION = 14,
  TRACK_LIMIT,
};

/* ProcessDescriptor */
enum {
  PROCESS_PID = 1,
  PROCESS_SORT_INDEX = 3,
  PROCESS_CHROME_TYPE = 4,
  PROCESS_NAME = 6,
  PROCESS_LABELS = 8,
  PROCESS_LIMIT,
};

/* CounterDescriptor */
enum {
  COUNTER_TYPE = 1,
  COUNTER_MULTIPLIER = 4,
  COUNTER_INCREMENTAL = 5,
  COUNTER_LIMIT,
};

enum {
  COUNTER_TYPE_THREAD_TIME = 1,
  COUNTER_TYPE_INSTRUCTIONS = 2,
};

/* Running totals, from the thread's descriptor on. */
typedef enum {
  TL_PF_TIMESTAMP_US,
  TL_PF_THREAD_TIME_US,
  TL_PF_INSTRUCTIONS,
  TL_PF_N_TOTALS,
} TlPfTotal;

/* ThreadDescriptor */
enum {
  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_SORT_INDEX = 3,
  THREAD_CHROME_TYPE = 4,
  THREAD_NAME = 5,
  /* Followed by the other totals, in the order of TlPfTotal. */
  THREAD_FIRST_REFERENCE = 6,
  THREAD_LIMIT = THREAD_FIRST_REFERENCE + TL_PF_N_TOTALS,
};

/* TrackEvent */
enum {
  TL_PF_EVENT_TIMESTAMP_DELTA = 1,
  TL_PF_EVENT_THREAD_TIME_DELTA = 2,
  TL_PF_EVENT_CATEGORY_IIDS = 3,
  TL_PF_EVENT_ANNOTATIONS = 4,
  TL_PF_EVENT_TASK = 5,
  TL_PF_EVENT_LEGACY = 6,
  TL_PF_EVENT_INSTRUCTIONS_DELTA = 8,
  TL_PF_EVENT_TYPE = 9,
  TL_PF_EVENT_NAME_IID = 10,
  TL_PF_EVENT_TRACK = 11,
  TL_PF_EVENT_EXTRA_INTEGERS = 12,
  TL_PF_EVENT_TIMESTAMP = 16,
  TL_PF_EVENT_THREAD_TIME = 17,
  TL_PF_EVENT_INSTRUCTIONS = 20,
  TL_PF_EVENT_LOG = 21,
  TL_PF_EVENT_CATEGORIES = 22,
  TL_PF_EVENT_NAME = 23,
  TL_PF_EVENT_INTEGER = 30,
  TL_PF_EVENT_EXTRA_INTEGER_TRACKS = 31,
  TL_PF_EVENT_LOCATION = 33,
  TL_PF_EVENT_LOCATION_IID = 34,
  TL_PF_EVENT_OLD_FLOWS = 36,
  TL_PF_EVENT_OLD_ENDING_FLOWS = 42,
  TL_PF_EVENT_REAL = 44,
  TL_PF_EVENT_EXTRA_REAL_TRACKS = 45,
  TL_PF_EVENT_EXTRA_REALS = 46,
  TL_PF_EVENT_FLOWS = 47,
  TL_PF_EVENT_ENDING_FLOWS = 48,
  TL_PF_EVENT_CALLSTACK = 55,
  TL_PF_EVENT_CALLSTACK_IID = 56,
};

/* TrackEvent.Type */
enum {
  TYPE_BEGIN = 1,
  TYPE_END = 2,
  TYPE_INSTANT = 3,
  TYPE_COUNTER = 4,
};

/* DebugAnnotation */
enum {
  ANNOTATION_NAME_IID = 1,
  ANNOTATION_BOOL = 2,
  ANNOTATION_UINT = 3,
  ANNOTATION_INT = 4,
  ANNOTATION_DOUBLE = 5,
  ANNOTATION_STRING = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_NESTED = 8,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_ENTRIES = 11,
  ANNOTATION_ITEMS = 12,
  ANNOTATION_PROTO = 14,
  ANNOTATION_STRING_IID = 17,
};

/* What the keys of debug annotations start with. */
#define TL_PF_ANNOTATION_PREFIX "debug."

#define CALLSTACK_FRAMES 2

/* Mapping */
enum {
  MAPPING_BUILD_ID = 2,
  MAPPING_LOAD_BIAS = 6,
  MAPPING_PATH = 7,
};

/* Frame */
enum {
  FRAME_FUNCTION = 2,
  FRAME_MAPPING = 3,
  FRAME_ADDRESS = 4,
  FRAME_FILE = 5,
  FRAME_LINE = 6,
  FRAME_LIMIT,
};

/* PerfSample */
enum {
  SAMPLE_CPU = 1,
  SAMPLE_PID = 2,
  SAMPLE_TID = 3,
  SAMPLE_CALLSTACK = 4,
  SAMPLE_RECORDS_LOST = 17,
  SAMPLE_PRODUCER_EVENT = 19,
  SAMPLE_LIMIT,
};

/* FtraceEventBundle */
enum {
  TL_PF_BUNDLE_CPU = 1,
  TL_PF_BUNDLE_EVENTS = 2,
  TL_PF_BUNDLE_LOST = 3,
  TL_PF_BUNDLE_COMPACT = 4,
  TL_PF_BUNDLE_CLOCK = 5,
  TL_PF_BUNDLE_FTRACE_TIME = 6,
  TL_PF_BUNDLE_BOOT_TIME = 7,
  TL_PF_BUNDLE_DESCRIPTORS = 11,
  TL_PF_BUNDLE_LIMIT,
};

/* FtraceEvent */
enum {
  EVENT_TIMESTAMP = 1,
  EVENT_TID = 2,
  EVENT_FLAGS = 5,
  EVENT_GENERIC = 327,
};

/* An unknown thread. Perfetto drops an event that has no EVENT_TID at all. */
#define EVENT_NO_TID G_MAXUINT32

/* GenericFtraceEvent */
enum {
  GENERIC_NAME = 1,
  GENERIC_FIELDS = 2,
};

enum {
  GENERIC_FIELD_NAME = 1,
  GENERIC_FIELD_TEXT = 3,
  GENERIC_FIELD_INT = 4,
  GENERIC_FIELD_UINT = 5,
  GENERIC_FIELD_LIMIT,
};

/* Any interned message */
#define ENTRY_IID 1
#define TL_PF_INTERNED_TEXT 2

typedef enum {
  TL_PF_CATEGORIES,
  TL_PF_EVENT_NAMES,
  TL_PF_ANNOTATION_NAMES,
  TL_PF_ANNOTATION_STRINGS,
  TL_PF_SOURCE_LOCATIONS,
  TL_PF_LOG_BODIES,
  TL_PF_FUNCTION_NAMES,
  TL_PF_SOURCE_PATHS,
  TL_PF_MAPPING_PATHS,
  TL_PF_BUILD_IDS,
  TL_PF_MAPPINGS,
  TL_PF_FRAMES,
  TL_PF_CALLSTACKS,
  TL_PF_SAMPLE_TASKS,
  TL_PF_SAMPLE_PLACES,
  TL_PF_SAMPLE_COUNTERS,
  TL_PF_N_TABLES,
} TlPfTable;

/* The field of InternedData that fills each table. */
static const guint tl_pf_table_fields[TL_PF_N_TABLES] = {
    [TL_PF_CATEGORIES] = 1,          [TL_PF_EVENT_NAMES] = 2,      [TL_PF_ANNOTATION_NAMES] = 3,
    [TL_PF_ANNOTATION_STRINGS] = 29, [TL_PF_SOURCE_LOCATIONS] = 4, [TL_PF_LOG_BODIES] = 20,
    [TL_PF_FUNCTION_NAMES] = 5,      [TL_PF_SOURCE_PATHS] = 18,    [TL_PF_MAPPING_PATHS] = 17,
    [TL_PF_MAPPINGS] = 19,           [TL_PF_FRAMES] = 6,           [TL_PF_CALLSTACKS] = 7,
    [TL_PF_SAMPLE_TASKS] = 48,       [TL_PF_SAMPLE_PLACES] = 49,   [TL_PF_SAMPLE_COUNTERS] = 50,
    [TL_PF_BUILD_IDS] = 16,
};

/* StackSample. Each of the first four fields is followed by one for its interned form. */
enum {
  STACK_SAMPLE_TASK = 1,
  STACK_SAMPLE_PLACE = 3,
  STACK_SAMPLE_CALLSTACK = 5,
  STACK_SAMPLE_COUNTER = 9,
  STACK_SAMPLE_WEIGHT = 11,
  STACK_SAMPLE_FOLLOWERS = 12,
  STACK_SAMPLE_FOLLOWER_IIDS = 13,
  STACK_SAMPLE_FOLLOWER_WEIGHTS = 14,
  STACK_SAMPLE_LIMIT,
};

/* Its TaskContext, ExecutionContext and CounterDescriptor. */
enum {
  SAMPLE_TASK_PID = 2,
  SAMPLE_TASK_TID = 3,
  SAMPLE_PLACE_CPU = 2,
  SAMPLE_COUNTER_NAME = 2,
  SAMPLE_COUNTER_UNIT = 3,
  SAMPLE_COUNTER_UNIT_TEXT = 4,
  SAMPLE_COUNTER_MULTIPLIER = 5,
  SAMPLE_COUNTER_DESCRIPTION = 6,
  SAMPLE_COUNTER_LIMIT,
};

/* TraceAttributes, and one of them. */
enum {
  ATTRIBUTES_ITEMS = 1,
  ATTRIBUTE_KEY = 1,
  ATTRIBUTE_NUMBER = 2,
  ATTRIBUTE_LIMIT,
};

/* What Tracelane says in fields of free text, for want of a field of Perfetto's own. */

/* The key of the first attribute. In such a trace a module's path is whole, pid 0 is no process
 * until one is described, and a track's rank is its layer. */
#define TL_PF_OWN_TRACE "tracelane.conventions"
/* The attributes that give the first and the last moment. */
#define TL_PF_OWN_START "tracelane.start"
#define TL_PF_OWN_END "tracelane.end"
/* The attribute that counts the samples which a recorder has not written yet. */
#define TL_PF_OWN_HELD_SAMPLES "tracelane.held_samples"
/* The start of a key that goes on with a kind, a space and a message. Its value is the count. */
#define TL_PF_OWN_PROBLEM "tracelane.problem."
/* The description of a track whose name ends in a CPU's number. */
#define TL_PF_OWN_CPU "One CPU of the traced machine"
/* The description of a counter of thread time that is no real clock, and has no rows. */
#define TL_PF_OWN_CPU_TIMES "Only the growth within a slice was measured"
/* The description of the counter of samples that stand for no stretch of time. */
#define TL_PF_OWN_TRIGGERED "Sampled when the event happened"
