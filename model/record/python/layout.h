/* Where each version of CPython keeps what the sampler reads, on x86-64. This and layout.c use no
 * GLib, so that check_offsets.py can compile them beside Python's own headers. */
#pragma once

#include <stdbool.h>

#define TL_PYTHON_OLDEST 6
#define TL_PYTHON_NEWEST 14

/* The version has no such field, or the sampler has no use for it there. */
#define TL_ABSENT (-1)

typedef enum {
  /* Pairs of steps in address and line. */
  TL_LINES_STEPS,
  /* Pairs of a range's length and a step in line. */
  TL_LINES_RANGES,
  /* Entries of varying size, which also hold columns. */
  TL_LINES_LOCATIONS,
} TlLineFormat;

/* Offsets in bytes, unless a comment says otherwise. check_offsets.py has CPython's names. */
typedef struct {
  TlLineFormat line_format;
  struct {
    int interpreters, gil, gil_holder, main_interpreter;
  } runtime;
  struct {
    int next, threads, modules, gil;
  } interpreter;
  struct {
    int enabled, holder, switches, locked;
  } gil;
  struct {
    int next, interpreter, id, native_id;
    /* With @cframe_frame, @frame points to a structure that has the innermost frame there. */
    int frame, cframe_frame, root_cframe;
  } thread;
  struct {
    int caller, code, instruction, slots, owner, is_entry, stack_top, bytecode_copy, generator;
    /* A byte, and the value that it has while the frame runs or waits for a callee. */
    int state, state_executing;
  } frame;
  struct {
    int file, name, first_line, lines, n_variables, stack_size, first_traceable, bytecode;
    int bytecode_copies;
    /* What the type of code objects gives as their size. */
    int basic_size;
  } code;
  struct {
    int type, size, managed_dict, managed_values;
  } object;
  struct {
    int name, basic_size, dict_offset, shared_keys, dict, mro;
  } type;
  struct {
    int code, name;
  } function;
  struct {
    int name;
  } generator;
  struct {
    int items;
  } tuple;
  struct {
    int data;
  } bytes;
  struct {
    int state, ascii_data, data;
    /* In the state, three bits from here are the width, and then come "compact" and "ASCII". */
    int kind_bit;
  } string;
  struct {
    int keys, values;
  } dict;
  struct {
    int size, log2_index_bytes, kind, count, indices;
  } keys;
  struct {
    int items;
  } values;
  /* Where in the runtime the interpreter states some of the offsets above. */
  struct {
    int interpreters, next, threads, modules, frame, native_id, slots;
  } published;
} TlPythonLayout;

/* False if Python 3.@minor is not in the table. */
bool tl_python_layout_find(int minor, bool free_threaded, TlPythonLayout *layout);
