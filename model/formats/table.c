#include "formats/table.h"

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
#include "formats/text/lone-returns.h"

const TlFormat *const tl_formats[] = {
    &tl_format_instruments_bundle,
    &tl_format_ctf,
    &tl_format_ltt,
    &tl_format_perfetto,
    &tl_format_mojo,
    &tl_format_json,
    &tl_format_instruments_xml,
    &tl_format_lone_returns,
    &tl_format_deep_copy,
    &tl_format_systrace,
    &tl_format_ftrace,
    &tl_format_pyperf,
    &tl_format_austin,
    &tl_format_perf_script,
    &tl_format_folded,
    NULL,
};
