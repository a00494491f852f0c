#include "record/python/runtime.h"

#include "base/error.h"
#include "record/proc.h"
#include "symbols/binaries.h"
#include "symbols/mappings.h"

#include <elf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#define MAX_KNOWN_FILES 1024
#define RELEASE_CANDIDATE 0xc
/* Where a runtime that publishes its offsets says that it is free-threaded. */
#define FREE_THREADED_FLAG 16
#define FIRST_PUBLISHING_MINOR 13
#define MAX_INTERPRETER_BYTES (1 << 20)

typedef enum {
  SYMBOL_HEAD_FUNCTION,
  SYMBOL_CODE_TYPE,
  SYMBOL_RUNTIME,
  SYMBOL_VERSION,
  SYMBOL_CURRENT_THREAD,
  SYMBOL_DEBUG_BUILD,
  SYMBOL_PYPY,
  /* A file's name proves nothing, so versions that do not state themselves are told by a function
   * that each was the first to export. */
  SYMBOL_SINCE_3_6,
  SYMBOL_SINCE_3_7,
  SYMBOL_SINCE_3_8,
  SYMBOL_SINCE_3_9,
  SYMBOL_SINCE_3_10,
  N_SYMBOLS,
} Symbol;

static const char *const SYMBOL_NAMES[N_SYMBOLS] = {
    [SYMBOL_HEAD_FUNCTION] = "PyInterpreterState_Head",
    [SYMBOL_CODE_TYPE] = "PyCode_Type",
    [SYMBOL_RUNTIME] = "_PyRuntime",
    [SYMBOL_VERSION] = "Py_Version",
    [SYMBOL_CURRENT_THREAD] = "_PyThreadState_Current",
    [SYMBOL_DEBUG_BUILD] = "_Py_NegativeRefcount",
    [SYMBOL_PYPY] = "pypy_main_startup",
    [SYMBOL_SINCE_3_6] = "PyOS_FSPath",
    [SYMBOL_SINCE_3_7] = "PyContext_New",
    [SYMBOL_SINCE_3_8] = "PyConfig_Read",
    [SYMBOL_SINCE_3_9] = "PyFrame_GetCode",
    [SYMBOL_SINCE_3_10] = "PyModule_AddObjectRef",
};

/* Each is 0 where the file has no such symbol. */
typedef struct {
  guint64 addresses[N_SYMBOLS];
} Symbols;

struct TlPythonFinder {
  /* From a file's identity to its Symbols, counted from the start of its mapping. */
  GHashTable *files;
};

TlPythonFinder *
tl_python_finder_new(void)
{
  TlPythonFinder *finder = g_new(TlPythonFinder, 1);

  finder->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  return finder;
}

void
tl_python_finder_free(TlPythonFinder *finder)
{
  g_hash_table_unref(finder->files);
  g_free(finder);
}

/* NULL if the file cannot be read. */
static const Symbols *
find_symbols(TlPythonFinder *finder, const char *path)
{
  struct stat status;

  if (stat(path, &status) != 0)
    return NULL;

  g_autofree char *identity =
      g_strdup_printf("%lu %lu %ld", status.st_dev, status.st_ino, status.st_ctime);
  Symbols *symbols = g_hash_table_lookup(finder->files, identity);
  if (symbols)
    return symbols;

  g_autoptr(TlBinaries) binaries = tl_binaries_new(NULL);
  TlBinary *binary = tl_binaries_find(binaries, path, NULL, NULL);
  if (!binary)
    return NULL;

  symbols = g_new0(Symbols, 1);
  for (int i = 0; i < N_SYMBOLS; i++) {
    guint64 address;
    if (tl_binary_find_symbol(binary, SYMBOL_NAMES[i], &address))
      symbols->addresses[i] = address - tl_binary_get_base(binary);
  }
  if (g_hash_table_size(finder->files) == MAX_KNOWN_FILES)
    g_hash_table_remove_all(finder->files);
  g_hash_table_insert(finder->files, g_steal_pointer(&identity), symbols);
  return symbols;
}

typedef struct {
  TlPythonFinder *finder;
  int pid;
  const char *program;
  /* Of the file that holds the interpreter, once it is found. */
  guint64 start;
  Symbols symbols;
} Search;

/* The interpreter is in the program or in a library. */
static void
search_mapping(const TlMapping *mapping, gpointer data)
{
  Search *search = data;
  const char *name = strrchr(mapping->path, '/');
  bool is_program = g_strcmp0(mapping->path, search->program) == 0;

  if (search->start || mapping->offset != 0 || !name ||
      !(is_program || g_str_has_prefix(name, "/libpython") || g_str_has_prefix(name, "/libpypy")))
    return;

  g_autofree char *path = tl_proc_locate_file(search->pid, mapping);
  const Symbols *found = find_symbols(search->finder, path);
  if (!found || !(found->addresses[SYMBOL_HEAD_FUNCTION] || found->addresses[SYMBOL_PYPY]))
    return;

  search->start = mapping->start;
  for (int i = 0; i < N_SYMBOLS; i++)
    search->symbols.addresses[i] = found->addresses[i] ? found->addresses[i] + mapping->start : 0;
}

static bool
refuse(GError **error, const char *what)
{
  g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
              /* Translators: %s is such as "PyPy" or "Python 3.15". */
              _("Cannot record %s: only release builds of CPython 3.%d to 3.%d for x86-64 are "
                "known"),
              what, TL_PYTHON_OLDEST, TL_PYTHON_NEWEST);
  return false;
}

static bool
refuse_access(GError **error, int pid)
{
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_ACCES,
              _("Not allowed to read the memory of process %d: let Tracelane start the program, "
                "record as root, or set kernel.yama.ptrace_scope to 0"),
              pid);
  return false;
}

void
tl_python_runtime_refuse(const TlPythonRuntime *runtime, int code, GError **error)
{
  g_set_error(error, TL_ERROR, code,
              _("Cannot record this build of Python 3.%d: its structures differ from those of the "
                "released version"),
              runtime->minor);
}

static bool
check_kind(TlRemote *remote, const Search *search, GError **error)
{
  Elf32_Ehdr header;

  if (!tl_remote_read(remote, search->start, &header, sizeof header))
    return tl_remote_get_failure(remote) == EPERM && refuse_access(error, search->pid);
  if (search->symbols.addresses[SYMBOL_PYPY])
    return refuse(error, "PyPy");
  if (header.e_ident[EI_CLASS] != ELFCLASS64)
    return refuse(error, _("a 32-bit Python"));
  if (header.e_machine != EM_X86_64)
    return refuse(error, _("Python on this processor"));
  if (search->symbols.addresses[SYMBOL_DEBUG_BUILD])
    return refuse(error, _("a debug build of Python"));
  return true;
}

static bool
choose_layout(TlRemote *remote, const guint64 *symbols, TlPythonRuntime *runtime, GError **error)
{
  if (!symbols[SYMBOL_VERSION]) {
    runtime->minor = TL_PYTHON_OLDEST - 1;
    for (int i = SYMBOL_SINCE_3_6; i < N_SYMBOLS && symbols[i]; i++)
      runtime->minor++;
    return tl_python_layout_find(runtime->minor, false, &runtime->layout) ||
           refuse(error, _("a Python older than 3.6"));
  }

  guint32 version = tl_remote_word(remote, symbols[SYMBOL_VERSION]);
  guint major = version >> 24;
  runtime->minor = version >> 16 & 0xff;
  /* The loader has yet to map it. */
  if (major < 3)
    return false;

  bool free_threaded = runtime->minor >= FIRST_PUBLISHING_MINOR &&
                       tl_remote_word(remote, symbols[SYMBOL_RUNTIME] + FREE_THREADED_FLAG);
  bool is_preview = (version >> 4 & 0xf) < RELEASE_CANDIDATE;
  if (major == 3 && !is_preview &&
      tl_python_layout_find(runtime->minor, free_threaded, &runtime->layout))
    return true;

  g_autofree char *name =
      is_preview ? g_strdup_printf(_("a preview of Python %u.%d"), major, runtime->minor)
                 : g_strdup_printf("Python %u.%d", major, runtime->minor);
  return refuse(error, name);
}

/* Patch releases have moved fields of the runtime and the interpreter, so those are taken as they
 * are stated. A thread or a frame has more fields than are stated, and must be as in the table. */
static bool
follow_published_offsets(TlRemote *remote, guint64 address, TlPythonLayout *layout)
{
  const struct {
    int place;
    int *offset;
    bool may_move;
  } fields[] = {
      {layout->published.interpreters, &layout->runtime.interpreters, true},
      {layout->published.next, &layout->interpreter.next, true},
      {layout->published.threads, &layout->interpreter.threads, true},
      {layout->published.modules, &layout->interpreter.modules, true},
      {layout->published.frame, &layout->thread.frame, false},
      {layout->published.native_id, &layout->thread.native_id, false},
      {layout->published.slots, &layout->frame.slots, false},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(fields) && fields[i].place != TL_ABSENT; i++) {
    guint64 stated = tl_remote_word(remote, address + fields[i].place);
    if (fields[i].may_move ? stated > MAX_INTERPRETER_BYTES : stated != (guint)*fields[i].offset)
      return false;
    *fields[i].offset = stated;
  }
  return true;
}

/* 3.6 does not export its list of interpreters, but a function that only returns it. */
static guint64
find_loaded_variable(TlRemote *remote, guint64 function)
{
  static const guint8 load_relative_to_rax[] = {0x48, 0x8b, 0x05};
  guint8 code[12];

  tl_remote_read(remote, function, code, sizeof code);
  const guint8 *load = memmem(code, sizeof code, load_relative_to_rax, sizeof load_relative_to_rax);
  if (!load)
    return 0;

  guint64 operand = function + (load - code) + sizeof load_relative_to_rax;
  return operand + 4 + tl_remote_int(remote, operand);
}

static bool
find_roots(TlRemote *remote, const guint64 *symbols, TlPythonRuntime *runtime)
{
  TlPythonLayout *layout = &runtime->layout;
  guint64 address = symbols[SYMBOL_RUNTIME];

  runtime->code_type = symbols[SYMBOL_CODE_TYPE];
  if (layout->runtime.interpreters == TL_ABSENT) {
    runtime->interpreters = find_loaded_variable(remote, symbols[SYMBOL_HEAD_FUNCTION]);
    runtime->gil_holder = symbols[SYMBOL_CURRENT_THREAD];
    return runtime->interpreters && runtime->gil_holder;
  }

  if (!address || !follow_published_offsets(remote, address, layout))
    return false;
  runtime->interpreters = address + layout->runtime.interpreters;
  if (layout->runtime.gil_holder != TL_ABSENT) {
    runtime->gil = address + layout->runtime.gil;
    runtime->gil_holder = address + layout->runtime.gil_holder;
    runtime->main_interpreter = address + layout->runtime.main_interpreter;
  }
  return true;
}

bool
tl_python_runtime_is_present(const TlPythonRuntime *runtime, TlRemote *remote)
{
  const TlPythonLayout *layout = &runtime->layout;

  return tl_python_type_is((TlPythonHeap){remote, layout}, runtime->code_type, "code") &&
         tl_remote_word(remote, runtime->code_type + layout->type.basic_size) ==
             (guint)layout->code.basic_size;
}

bool
tl_python_finder_find(TlPythonFinder *finder, TlRemote *remote, int pid, TlPythonRuntime *runtime,
                      GError **error)
{
  g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
  g_autoptr(GError) link_error = NULL;
  g_autofree char *program = g_file_read_link(link, &link_error);
  Search search = {finder, pid, program};

  if (g_error_matches(link_error, G_FILE_ERROR, G_FILE_ERROR_ACCES))
    return refuse_access(error, pid);
  if (!tl_read_process_maps(pid, search_mapping, &search, NULL) || !search.start)
    return false;

  g_auto(TlReadPlan) plan = {0};
  tl_remote_fetch(remote, pid, &plan);
  *runtime = (TlPythonRuntime){0};
  if (!check_kind(remote, &search, error) ||
      !choose_layout(remote, search.symbols.addresses, runtime, error))
    return false;
  if (find_roots(remote, search.symbols.addresses, runtime) &&
      tl_python_runtime_is_present(runtime, remote))
    return true;
  tl_python_runtime_refuse(runtime, TL_ERROR_DAMAGED, error);
  return false;
}
