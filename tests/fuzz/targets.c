#include "targets.h"

#include "formats/austin/austin.h"
#include "formats/austin/mojo.h"
#include "formats/ctf/ctf.h"
#include "formats/folded/folded.h"
#include "formats/ftrace/ftrace.h"
#include "formats/ftrace/systrace.h"
#include "formats/instruments/bundle.h"
#include "formats/instruments/deep-copy.h"
#include "formats/instruments/xml.h"
#include "formats/json/json.h"
#include "formats/ltt/ltt.h"
#include "formats/perf/perf-script.h"
#include "formats/perfetto/perfetto.h"
#include "formats/pyperf/pyperf.h"
#include "importers.h"
#include "small-parsers.h"

#define STREAM(...) fuzz_import_stream, .formats = {__VA_ARGS__}
#define FOLDER(format, paths) fuzz_import_folder, .formats = {format}, .mutated = (paths)

#define FINGERPRINT "\"0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\""
#define NOTES                                                                                      \
  "{\"format\":\"tracelane-notes\",\"version\":1,\"traces\":[{\"name\":\"a\",\"shift\":1,"         \
  "\"fingerprint\":" FINGERPRINT "}],\"notes\":[{\"id\":\"b\",\"trace\":" FINGERPRINT ","          \
  "\"ts\":1,\"dur\":2,\"text\":\"c\"}],\"view\":{\"start\":1,\"span\":2,\"scroll\":3,"             \
  "\"tracks\":[{\"track\":\"d\",\"folded\":true,\"pinned\":false,\"height\":150}]}}"

const FuzzTarget fuzz_targets[] = {
    {"chrome-json", "json-", "formats/json/", STREAM(&tl_format_json)},
    {"v8-profiles", "json-", "json/(v8|backtraces)", STREAM(&tl_format_json), .required = "Frame"},
    {"speedscope", "json-", "json/speedscope", STREAM(&tl_format_json), .required = "\"profiles\""},
    {"perfetto", "perfetto-", "formats/perfetto/|kernel/", STREAM(&tl_format_perfetto)},
    {"ctf-tsdl", "ctf-", "ctf/(tsdl|compiler)|kernel/", FOLDER(&tl_format_ctf, "metadata$"),
     .required = "integer {"},
    {"ctf-fragments", "ctf-", "ctf/fragment", FOLDER(&tl_format_ctf, "metadata$"),
     .required = "preamble"},
    {"ctf-streams", "ctf-", "formats/ctf/", FOLDER(&tl_format_ctf, "(?<!metadata)$")},
    {"ltt", "ltt-", "formats/ltt/|kernel/", FOLDER(&tl_format_ltt, "")},
    {"ftrace", "ftrace", "formats/ftrace/|kernel/", STREAM(&tl_format_systrace, &tl_format_ftrace)},
    {"perf-script", "perf-script", "formats/perf/", STREAM(&tl_format_perf_script)},
    {"folded", "folded", "formats/folded/", STREAM(&tl_format_folded)},
    {"austin", "austin", "formats/austin/", STREAM(&tl_format_austin)},
    {"mojo", "austin", "formats/austin/", STREAM(&tl_format_mojo)},
    {"pyperf", "pyperf", "formats/pyperf/", STREAM(&tl_format_pyperf)},
    {"instruments-xml", "instruments-xml", "instruments/(xml|schema|signposts|thread|labels)",
     STREAM(&tl_format_instruments_xml)},
    {"instruments-bundle", "instruments-bundle", "formats/instruments/",
     FOLDER(&tl_format_instruments_bundle, "")},
    {"deep-copy", "instruments-deep-copy", "instruments/(deep-copy|quantity)",
     STREAM(&tl_format_deep_copy)},
    {"loader", "load-(archives|encodings|paths)", "model/load/", fuzz_load},
    {"event-filter", "", "inspect/event-filter|fuzz/small-parsers", fuzz_event_filter,
     .example = "wake -cat cpu=0 comm=ü"},
    {"times", "", "base/time-text", fuzz_time, .example = "-1.5ms"},
    {"notes", "", "notes/notes-json", fuzz_notes, .example = NOTES},
    {"jit", "", "record/jit/.*parser", fuzz_jit_file, .example = "21000 20 name"},
    {NULL},
};
