#include "formats/table.h"

#include "formats/text/lone-returns.h"
#if __has_include("formats/instruments/bundle.h")
#include "formats/instruments/bundle.h"
#endif
#if __has_include("formats/ctf/ctf.h")
#include "formats/ctf/ctf.h"
#endif
#if __has_include("formats/ltt/ltt.h")
#include "formats/ltt/ltt.h"
#endif
#if __has_include("formats/perfetto/perfetto.h")
#include "formats/perfetto/perfetto.h"
#endif
#if __has_include("formats/austin/mojo.h")
#include "formats/austin/mojo.h"
#endif
#if __has_include("formats/json/json.h")
#include "formats/json/json.h"
#endif
#if __has_include("formats/instruments/xml.h")
#include "formats/instruments/xml.h"
#endif
#if __has_include("formats/instruments/deep-copy.h")
#include "formats/instruments/deep-copy.h"
#endif
#if __has_include("formats/ftrace/ftrace.h")
#include "formats/ftrace/ftrace.h"
#include "formats/ftrace/systrace.h"
#endif
#if __has_include("formats/pyperf/pyperf.h")
#include "formats/pyperf/pyperf.h"
#endif
#if __has_include("formats/austin/austin.h")
#include "formats/austin/austin.h"
#endif
#if __has_include("formats/perf/perf-script.h")
#include "formats/perf/perf-script.h"
#endif
#if __has_include("formats/folded/folded.h")
#include "formats/folded/folded.h"
#endif

const TlFormat *const tl_formats[] = {
#if __has_include("formats/instruments/bundle.h")
    &tl_format_instruments_bundle,
#endif
#if __has_include("formats/ctf/ctf.h")
    &tl_format_ctf,
#endif
#if __has_include("formats/ltt/ltt.h")
    &tl_format_ltt,
#endif
#if __has_include("formats/perfetto/perfetto.h")
    &tl_format_perfetto,
#endif
#if __has_include("formats/austin/mojo.h")
    &tl_format_mojo,
#endif
#if __has_include("formats/json/json.h")
    &tl_format_json,
#endif
#if __has_include("formats/instruments/xml.h")
    &tl_format_instruments_xml,
#endif
    &tl_format_lone_returns,
#if __has_include("formats/instruments/deep-copy.h")
    &tl_format_deep_copy,
#endif
#if __has_include("formats/ftrace/ftrace.h")
    &tl_format_systrace,
    &tl_format_ftrace,
#endif
#if __has_include("formats/pyperf/pyperf.h")
    &tl_format_pyperf,
#endif
#if __has_include("formats/austin/austin.h")
    &tl_format_austin,
#endif
#if __has_include("formats/perf/perf-script.h")
    &tl_format_perf_script,
#endif
#if __has_include("formats/folded/folded.h")
    &tl_format_folded,
#endif
    NULL,
};
