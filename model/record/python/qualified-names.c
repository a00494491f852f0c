#include "record/python/qualified-names.h"

#define MAX_SLOTS 1024
#define MAX_CELLS 16
#define MAX_CLASSES 64
/* A method, a cell and the built-in decorators keep what they wrap in their first fields. */
#define WRAPPER_FIELDS 3

typedef struct {
  TlPythonHeap heap;
  guint64 code;
  const char *name;
} Search;

static guint64
word(const Search *search, guint64 address)
{
  return tl_remote_word(search->heap.remote, address);
}

static guint64
field_after_header(const Search *search, guint64 object, guint index)
{
  return word(search, object + search->heap.layout->object.size + 8 * (guint64)index);
}

static bool
runs_the_code(const Search *search, guint64 object)
{
  return word(search, object + search->heap.layout->function.code) == search->code &&
         tl_python_object_is(search->heap, object, "function");
}

/* @object or what it wraps, if that is the function. */
static guint64
unwrap(const Search *search, guint64 object)
{
  if (runs_the_code(search, object))
    return object;
  for (guint i = 0; object && i < WRAPPER_FIELDS; i++) {
    guint64 wrapped = field_after_header(search, object, i);
    if (runs_the_code(search, wrapped))
      return wrapped;
  }
  return 0;
}

/* During a call, what was called stays on the caller's stack of values. */
static guint64
search_caller(const Search *search, guint64 caller)
{
  guint64 n_slots = word(search, caller + search->heap.layout->object.size);
  guint64 slots = caller + search->heap.layout->frame.slots;
  guint64 function = 0;

  for (guint64 i = 0; i < MIN(n_slots, MAX_SLOTS) && !function; i++)
    function = unwrap(search, word(search, slots + 8 * i));
  return function;
}

static guint64
search_class(const Search *search, guint64 type)
{
  const TlPythonLayout *layout = search->heap.layout;
  guint64 classes = word(search, type + layout->type.mro);
  guint64 n_classes = word(search, classes + layout->object.size);
  guint64 function = 0;

  for (guint64 i = 0; n_classes <= MAX_CLASSES && i < n_classes && !function; i++) {
    guint64 base = word(search, classes + layout->tuple.items + 8 * i);
    guint64 dict = word(search, base + layout->type.dict);
    function = unwrap(search, tl_python_look_up(search->heap, dict, search->name));
  }
  return function;
}

static guint64
search_instance_or_class(const Search *search, guint64 object)
{
  guint64 function = search_class(search, word(search, object + search->heap.layout->object.type));
  return function ? function : search_class(search, object);
}

/* For a method that C called, such as __init__() or a property. An argument that an inner function
 * uses has moved to one of the cells, which follow the variables. */
static guint64
search_first_argument(const Search *search, guint64 frame)
{
  const TlPythonLayout *layout = search->heap.layout;
  guint64 slots = frame + layout->frame.slots;
  guint32 n_variables = tl_remote_int(search->heap.remote, search->code + layout->code.n_variables);
  guint64 function = search_instance_or_class(search, word(search, slots));

  for (guint64 i = 0; i < MAX_CELLS && !function; i++) {
    guint64 cell = word(search, slots + 8 * (n_variables + i));
    if (!tl_python_object_is(search->heap, cell, "cell"))
      break;
    function = search_instance_or_class(search, field_after_header(search, cell, 0));
  }
  return function;
}

/* Returns the address of a string. */
static guint64
search_name(const Search *search, const TlPythonFrame *frame)
{
  const TlPythonLayout *layout = search->heap.layout;
  guint64 generator = word(search, frame->address + layout->frame.generator);

  if (generator)
    return word(search, generator + layout->generator.name);

  guint64 function = search_caller(search, frame->caller);
  if (!function)
    function = search_first_argument(search, frame->address);
  return function ? word(search, function + layout->function.name) : 0;
}

char *
tl_python_find_qualified_name(TlPythonHeap heap, const TlPythonFrame *frame, const char *name)
{
  Search search = {heap, frame->code.address, name};
  g_autofree char *found = tl_python_read_string(heap, search_name(&search, frame));

  if (!found)
    return NULL;

  /* functools.wraps() gives a wrapper the name of another function. */
  const char *dot = strrchr(found, '.');
  return g_strdup(dot && g_str_equal(dot + 1, name) ? found : name);
}
