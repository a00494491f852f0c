#include "record/python/layout.h"

#include <stddef.h>

#define N_BUILDS 11
#define NO TL_ABSENT
#define ROW(field, ...)                                                                            \
  {                                                                                                \
    offsetof(TlPythonLayout, field),                                                               \
    {                                                                                              \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

/* The columns of ROWS. */
static const struct {
  int minor;
  bool free_threaded;
  TlLineFormat line_format;
} BUILDS[N_BUILDS] = {
    {6, false, TL_LINES_STEPS},      {7, false, TL_LINES_STEPS},
    {8, false, TL_LINES_STEPS},      {9, false, TL_LINES_STEPS},
    {10, false, TL_LINES_RANGES},    {11, false, TL_LINES_LOCATIONS},
    {12, false, TL_LINES_LOCATIONS}, {13, false, TL_LINES_LOCATIONS},
    {13, true, TL_LINES_LOCATIONS},  {14, false, TL_LINES_LOCATIONS},
    {14, true, TL_LINES_LOCATIONS},
};

static const struct {
  size_t field;
  short values[N_BUILDS];
} ROWS[] = {
    /* clang-format off */
  /*                              3.6   3.7   3.8   3.9  3.10  3.11  3.12  3.13 3.13t  3.14 3.14t */
  ROW(runtime.interpreters,        NO,   24,   32,   32,   32,   40,   40,  632,  632,  808,  808),
  ROW(runtime.gil,                 NO, 1264, 1152,  352,  352,  360,   NO,   NO,   NO,   NO,   NO),
  ROW(runtime.gil_holder,          NO, 1480, 1368,  568,  568,  576,   NO,   NO,   NO,   NO,   NO),
  ROW(runtime.main_interpreter,    NO, 1496, 1384,  576,  576,  584,   NO,   NO,   NO,   NO,   NO),
  ROW(interpreter.next,             0,    0,    0,    0,    0,    0,    0, 7264, 7264, 7272, 7272),
  ROW(interpreter.threads,          8,    8,    8,    8,    8,   16,   72, 7344, 7344, 7344, 7344),
  ROW(interpreter.modules,         16,   40,   56,  856,  856,  888,  944, 7656, 7664, 7688, 7712),
  ROW(interpreter.gil,             NO,   NO,   NO,   NO,   NO,   NO,  384,   16,   16,   16,   16),
  ROW(gil.enabled,                 NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,    0,   NO,    0),
  ROW(gil.holder,                  NO,    8,    8,    8,    8,    8,    8,    8,   16,    8,   16),
  ROW(gil.switches,                NO,   24,   24,   24,   24,   24,   24,   24,   32,   24,   32),
  ROW(gil.locked,                  NO,   NO,   NO,   NO,   NO,   NO,   16,   16,   24,   16,   24),
  ROW(thread.next,                  8,    8,    8,    8,    8,    8,    8,    8,    8,    8,    8),
  ROW(thread.interpreter,          16,   16,   16,   16,   16,   16,   16,   16,   16,   16,   16),
  ROW(thread.frame,                24,   24,   24,   24,   24,   56,   56,   72,   72,   72,   72),
  ROW(thread.cframe_frame,         NO,   NO,   NO,   NO,   NO,    8,    0,   NO,   NO,   NO,   NO),
  ROW(thread.root_cframe,          NO,   NO,   NO,   NO,   NO,  336,  272,   NO,   NO,   NO,   NO),
  ROW(thread.id,                  152,  176,  176,  176,  176,  152,  136,  152,  152,  152,  152),
  ROW(thread.native_id,            NO,   NO,   NO,   NO,   NO,  160,  144,  160,  160,  160,  160),
  ROW(frame.caller,                24,   24,   24,   24,   24,   48,    8,    8,    8,    8,    8),
  ROW(frame.code,                  32,   32,   32,   32,   32,   32,    0,    0,    0,    0,    0),
  ROW(frame.instruction,          120,  104,  104,  104,   96,   56,   56,   56,   56,   56,   56),
  ROW(frame.slots,                376,  360,  360,  360,  352,   72,   72,   72,   72,   80,   80),
  ROW(frame.owner,                 NO,   NO,   NO,   NO,   NO,   69,   70,   70,   70,   74,   78),
  ROW(frame.is_entry,              NO,   NO,   NO,   NO,   NO,   68,   NO,   NO,   NO,   NO,   NO),
  ROW(frame.stack_top,             NO,   NO,   NO,   NO,   NO,   64,   64,   64,   64,   NO,   NO),
  ROW(frame.bytecode_copy,         NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,   72),
  ROW(frame.generator,            112,   96,   96,   96,   88,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(frame.state,                132,  116,  116,  116,  108,   -5,   NO,   NO,   NO,   NO,   NO),
  ROW(frame.state_executing,        1,    1,    1,    1,    0,    0,   NO,   NO,   NO,   NO,   NO),
  ROW(code.file,                   96,   96,  104,  104,  104,  112,  112,  112,  128,  112,  128),
  ROW(code.name,                  104,  104,  112,  112,  112,  128,  128,  128,  144,  128,  144),
  ROW(code.first_line,             36,   36,   40,   40,   40,   72,   68,   68,   84,   68,   84),
  ROW(code.lines,                 112,  112,  120,  120,  120,  136,  136,  136,  152,  136,  152),
  ROW(code.n_variables,            24,   24,   28,   28,   28,   76,   72,   72,   88,   72,   88),
  ROW(code.stack_size,             NO,   NO,   NO,   NO,   NO,   68,   64,   64,   80,   64,   80),
  ROW(code.first_traceable,        NO,   NO,   NO,   NO,   NO,  168,  176,  184,  200,  192,  208),
  ROW(code.bytecode,               NO,   NO,   NO,   NO,   NO,  184,  192,  200,  216,  208,  232),
  ROW(code.bytecode_copies,        NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,   NO,  224),
  ROW(code.basic_size,            144,  144,  176,  176,  176,  184,  192,  200,  216,  208,  232),
  ROW(object.type,                  8,    8,    8,    8,    8,    8,    8,    8,   24,    8,   24),
  ROW(object.size,                 16,   16,   16,   16,   16,   16,   16,   16,   32,   16,   32),
  ROW(object.managed_dict,         NO,   NO,   NO,   NO,   NO,  -24,  -24,  -24,   -8,  -24,   -8),
  ROW(object.managed_values,       NO,   NO,   NO,   NO,   NO,  -32,  -24,   NO,   NO,   NO,   NO),
  ROW(type.name,                   24,   24,   24,   24,   24,   24,   24,   24,   40,   24,   40),
  ROW(type.basic_size,             32,   32,   32,   32,   32,   32,   32,   32,   48,   32,   48),
  ROW(type.dict_offset,           288,  288,  288,  288,  288,  288,  288,  288,  304,  288,  304),
  ROW(type.shared_keys,            NO,   NO,   NO,   NO,   NO,  872,  880,  880,  896,  880,  896),
  ROW(type.dict,                  264,  264,  264,  264,  264,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(type.mro,                   344,  344,  344,  344,  344,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(function.code,               16,   16,   16,   16,   48,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(function.name,              104,  104,  104,  104,   40,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(generator.name,              56,   56,   56,   56,   48,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(tuple.items,                 24,   24,   24,   24,   24,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(bytes.data,                  32,   32,   32,   32,   32,   32,   32,   32,   48,   32,   48),
  ROW(string.state,                32,   32,   32,   32,   32,   32,   32,   32,   48,   32,   48),
  ROW(string.kind_bit,              2,    2,    2,    2,    2,    2,    2,    2,    2,    2,    8),
  ROW(string.ascii_data,           48,   48,   48,   48,   48,   48,   40,   40,   56,   40,   56),
  ROW(string.data,                 72,   72,   72,   72,   72,   72,   56,   56,   72,   56,   72),
  ROW(dict.keys,                   32,   32,   32,   32,   32,   32,   32,   32,   48,   32,   48),
  ROW(dict.values,                 40,   40,   40,   40,   40,   40,   40,   40,   56,   40,   56),
  ROW(keys.size,                    8,    8,    8,    8,    8,   NO,   NO,   NO,   NO,   NO,   NO),
  ROW(keys.log2_index_bytes,       NO,   NO,   NO,   NO,   NO,    9,    9,    9,    9,    9,    9),
  ROW(keys.kind,                   NO,   NO,   NO,   NO,   NO,   10,   10,   10,   10,   10,   10),
  ROW(keys.count,                  32,   32,   32,   32,   32,   24,   24,   24,   24,   24,   24),
  ROW(keys.indices,                40,   40,   40,   40,   40,   32,   32,   32,   32,   32,   32),
  ROW(values.items,                 0,    0,    0,    0,    0,    0,    0,    8,    8,    8,    8),
  ROW(published.interpreters,      NO,   NO,   NO,   NO,   NO,   NO,   NO,   40,   40,   40,   40),
  ROW(published.next,              NO,   NO,   NO,   NO,   NO,   NO,   NO,   64,   64,   64,   64),
  ROW(published.threads,           NO,   NO,   NO,   NO,   NO,   NO,   NO,   72,   72,   72,   72),
  ROW(published.modules,           NO,   NO,   NO,   NO,   NO,   NO,   NO,   88,   88,   96,   96),
  ROW(published.frame,             NO,   NO,   NO,   NO,   NO,   NO,   NO,  184,  184,  208,  208),
  ROW(published.native_id,         NO,   NO,   NO,   NO,   NO,   NO,   NO,  200,  200,  224,  224),
  ROW(published.slots,             NO,   NO,   NO,   NO,   NO,   NO,   NO,  256,  256,  280,  280),
    /* clang-format on */
};

bool
tl_python_layout_find(int minor, bool free_threaded, TlPythonLayout *layout)
{
  for (size_t build = 0; build < N_BUILDS; build++) {
    if (BUILDS[build].minor != minor || BUILDS[build].free_threaded != free_threaded)
      continue;
    layout->line_format = BUILDS[build].line_format;
    for (size_t row = 0; row < sizeof ROWS / sizeof *ROWS; row++)
      *(int *)((char *)layout + ROWS[row].field) = ROWS[row].values[build];
    return true;
  }
  return false;
}
