#!/usr/bin/env python3
"""Compare the sampler's table of offsets with the headers of each interpreter that is given."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

MODEL = Path(__file__).resolve().parents[3] / "model"

# Each header, and the first minor version that needs it.
HEADERS = {
    "Python.h": 6,
    "frameobject.h": 6,
    "internal/pycore_pystate.h": 8,
    "internal/pycore_interp.h": 9,
    "internal/pycore_runtime.h": 9,
    "internal/pycore_dict.h": 11,
    "internal/pycore_frame.h": 11,
    "internal/pycore_object.h": 11,
    "internal/pycore_interpframe.h": 14,
}

# For each field of TlPythonLayout, what it is from which minor version on: "TYPE.MEMBER" for an
# offset, another C expression, or None where there is no such thing. A bare number is one that no
# installed header names as an offset; the tests of thread names cover those.
FIELDS: dict[str, dict[int, str | None]] = {
    "runtime.interpreters": {7: "_PyRuntimeState.interpreters.head"},
    "runtime.gil": {7: "_PyRuntimeState.ceval.gil", 12: None},
    "runtime.gil_holder": {7: "_PyRuntimeState.gilstate.tstate_current", 12: None},
    "runtime.main_interpreter": {7: "_PyRuntimeState.gilstate.autoInterpreterState", 12: None},
    "interpreter.next": {6: "PyInterpreterState.next"},
    "interpreter.threads": {
        6: "PyInterpreterState.tstate_head",
        11: "PyInterpreterState.threads.head",
    },
    "interpreter.modules": {
        6: "PyInterpreterState.modules",
        12: "PyInterpreterState.imports.modules",
    },
    "interpreter.gil": {12: "PyInterpreterState.ceval.gil"},
    "gil.enabled": {13: "IF_FREE_THREADED(offsetof(Gil, enabled))"},
    "gil.holder": {7: "Gil.last_holder"},
    "gil.switches": {7: "Gil.switch_number"},
    "gil.locked": {12: "Gil.locked"},
    "thread.next": {6: "PyThreadState.next"},
    "thread.interpreter": {6: "PyThreadState.interp"},
    "thread.frame": {
        6: "PyThreadState.frame",
        11: "PyThreadState.cframe",
        13: "PyThreadState.current_frame",
    },
    "thread.cframe_frame": {11: "_PyCFrame.current_frame", 13: None},
    "thread.root_cframe": {11: "PyThreadState.root_cframe", 13: None},
    "thread.id": {6: "PyThreadState.thread_id"},
    "thread.native_id": {11: "PyThreadState.native_thread_id"},
    "frame.caller": {6: "Frame.f_back", 11: "Frame.previous"},
    "frame.code": {6: "Frame.f_code", 13: "Frame.f_executable"},
    "frame.instruction": {6: "Frame.f_lasti", 11: "Frame.prev_instr", 13: "Frame.instr_ptr"},
    "frame.slots": {6: "Frame.f_localsplus", 11: "Frame.localsplus"},
    "frame.owner": {11: "Frame.owner"},
    "frame.is_entry": {11: "Frame.is_entry", 12: None},
    "frame.stack_top": {11: "Frame.stacktop", 14: None},
    "frame.bytecode_copy": {14: "IF_FREE_THREADED(offsetof(Frame, tlbc_index))"},
    "frame.generator": {6: "Frame.f_gen", 11: None},
    "frame.state": {
        6: "Frame.f_executing",
        10: "Frame.f_state",
        11: "offsetof(PyGenObject, gi_frame_state) - offsetof(PyGenObject, gi_iframe)",
        12: None,
    },
    "frame.state_executing": {6: "1", 10: "FRAME_EXECUTING", 12: None},
    "code.file": {6: "PyCodeObject.co_filename"},
    "code.name": {6: "PyCodeObject.co_name", 11: "PyCodeObject.co_qualname"},
    "code.first_line": {6: "PyCodeObject.co_firstlineno"},
    "code.lines": {6: "PyCodeObject.co_lnotab", 10: "PyCodeObject.co_linetable"},
    "code.n_variables": {6: "PyCodeObject.co_nlocals", 11: "PyCodeObject.co_nlocalsplus"},
    "code.stack_size": {11: "PyCodeObject.co_stacksize"},
    "code.first_traceable": {11: "PyCodeObject._co_firsttraceable"},
    "code.bytecode": {11: "PyCodeObject.co_code_adaptive"},
    "code.bytecode_copies": {14: "IF_FREE_THREADED(offsetof(PyCodeObject, co_tlbc))"},
    "code.basic_size": {6: "sizeof(PyCodeObject)", 11: "PyCodeObject.co_code_adaptive"},
    "object.type": {6: "PyObject.ob_type"},
    "object.size": {6: "PyVarObject.ob_size"},
    "object.managed_dict": {11: "MANAGED_DICT_OFFSET", 12: "-24", 13: "MANAGED_DICT_OFFSET"},
    "object.managed_values": {11: "-32", 12: "-24", 13: None},
    "type.name": {6: "PyTypeObject.tp_name"},
    "type.basic_size": {6: "PyTypeObject.tp_basicsize"},
    "type.dict_offset": {6: "PyTypeObject.tp_dictoffset"},
    "type.shared_keys": {11: "PyHeapTypeObject.ht_cached_keys"},
    "type.dict": {6: "PyTypeObject.tp_dict", 11: None},
    "type.mro": {6: "PyTypeObject.tp_mro", 11: None},
    "function.code": {6: "PyFunctionObject.func_code", 11: None},
    "function.name": {6: "PyFunctionObject.func_qualname", 11: None},
    "generator.name": {6: "PyGenObject.gi_qualname", 11: None},
    "tuple.items": {6: "PyTupleObject.ob_item", 11: None},
    "bytes.data": {6: "PyBytesObject.ob_sval"},
    "string.state": {6: "PyASCIIObject.state"},
    "string.kind_bit": {6: "BIT_OF(kind)"},
    "string.ascii_data": {6: "sizeof(PyASCIIObject)"},
    "string.data": {6: "sizeof(PyCompactUnicodeObject)"},
    "dict.keys": {6: "PyDictObject.ma_keys"},
    "dict.values": {6: "PyDictObject.ma_values"},
    "keys.size": {6: "8", 11: None},
    "keys.log2_index_bytes": {11: "PyDictKeysObject.dk_log2_index_bytes"},
    "keys.kind": {11: "PyDictKeysObject.dk_kind"},
    "keys.count": {6: "32", 11: "PyDictKeysObject.dk_nentries"},
    "keys.indices": {6: "40", 11: "PyDictKeysObject.dk_indices"},
    "values.items": {6: "0", 11: "PyDictValues.values"},
    "published.interpreters": {13: "_Py_DebugOffsets.runtime_state.interpreters_head"},
    "published.next": {13: "_Py_DebugOffsets.interpreter_state.next"},
    "published.threads": {13: "_Py_DebugOffsets.interpreter_state.threads_head"},
    "published.modules": {13: "_Py_DebugOffsets.interpreter_state.imports_modules"},
    "published.frame": {13: "_Py_DebugOffsets.thread_state.current_frame"},
    "published.native_id": {13: "_Py_DebugOffsets.thread_state.native_thread_id"},
    "published.slots": {13: "_Py_DebugOffsets.interpreter_frame.localsplus"},
}

# What the sampler takes to be so in every version from the one given.
ASSUMPTIONS = {
    "offsetof(PyASCIIObject, length) == offsetof(PyVarObject, ob_size)": 6,
    "offsetof(PyDictObject, ma_used) == offsetof(PyVarObject, ob_size)": 6,
    "offsetof(PyCellObject, ob_ref) == sizeof(PyObject)": 6,
    "offsetof(PyMethodObject, im_func) == sizeof(PyObject)": 6,
    "BIT_OF(compact) == BIT_OF(kind) + 3 && BIT_OF(ascii) == BIT_OF(kind) + 4": 6,
    "FRAME_OWNED_BY_THREAD == 0 && FRAME_OWNED_BY_GENERATOR == 1": 11,
    "FRAME_OWNED_BY_FRAME_OBJECT == 2": 11,
    "offsetof(_PyStackChunk, data) == 24": 11,
    "DICT_KEYS_GENERAL == 0 && sizeof(PyDictKeyEntry) == 24": 11,
}

PROGRAM = """
#include "record/python/layout.c"

#if PY_MINOR_VERSION >= 11
typedef struct _PyInterpreterFrame Frame;
#else
typedef PyFrameObject Frame;
#endif
typedef struct _gil_runtime_state Gil;

#ifdef Py_GIL_DISABLED
#define FREE_THREADED true
#define IF_FREE_THREADED(offset) offset
#else
#define FREE_THREADED false
#define IF_FREE_THREADED(offset) TL_ABSENT
#endif
#define BIT_OF(member) ({ PyASCIIObject string = {.state.member = 1}; \\
    __builtin_ctz(*(unsigned *)&string.state); })
#define CHECK(name, ours, theirs) \\
    printf("%s %d %d\\n", name, (int)(ours), (int)(theirs))

int main(void) {
  TlPythonLayout layout;
  if (!tl_python_layout_find(PY_MINOR_VERSION, FREE_THREADED, &layout))
    return puts("the version is in the table 0 1") < 0;
"""


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def expression_for(history: dict[int, str | None], minor: int) -> str:
    meaning = history.get(max((since for since in history if since <= minor), default=0))
    if meaning is None:
        return "TL_ABSENT"
    structure, dot, member = meaning.partition(".")
    return f"offsetof({structure}, {member})" if dot else meaning


def source_for(minor: int) -> str:
    headers = [header for header, since in HEADERS.items() if since <= minor]
    if minor == 7:
        headers.append("internal/pystate.h")
    checks = [
        *((name, f"layout.{name}", expression_for(each, minor)) for name, each in FIELDS.items()),
        *((fact, "1", fact) for fact, since in ASSUMPTIONS.items() if since <= minor),
        ("number of fields", "sizeof ROWS / sizeof *ROWS", len(FIELDS)),
    ]
    return (
        "".join(f"#include <{header}>\n" for header in headers)
        + PROGRAM
        + "".join(f'CHECK("{name}", {ours}, {theirs});\n' for name, ours, theirs in checks)
        + "}\n"
    )


def differences(interpreter: str | Path) -> list[str]:
    question = "import sys, sysconfig; print(sys.version_info[1], sysconfig.get_path('include'))"
    minor, include = output_of(interpreter, "-c", question).strip().split(" ", 1)
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "offsets.c"), Path(folder, "offsets")
        source.write_text(source_for(int(minor)))
        flags = ["-DPy_BUILD_CORE", "-DNDEBUG", "-isystem", include, f"-I{MODEL}"]
        output_of(os.environ.get("CC", "cc"), *flags, source, "-o", program)
        rows = [line.rsplit(" ", 2) for line in output_of(program).splitlines()]
    return [
        f"{name}: the table has {ours}, the headers {theirs}"
        for name, ours, theirs in rows
        if ours != theirs
    ]


if __name__ == "__main__":
    faults = [f"{each}: {fault}" for each in sys.argv[1:] for fault in differences(each)]
    print("\n".join(faults) or "The table agrees with the headers.")
    sys.exit(bool(faults))
