#include "record/python/thread-names.h"

/* A large program has thousands of modules, so they are searched only when there are others. */
static void
find_module(TlPythonHeap heap, guint64 interpreter, TlThreadingModule *module)
{
  guint64 modules = tl_remote_word(heap.remote, interpreter + heap.layout->interpreter.modules);
  guint64 n_modules = tl_remote_word(heap.remote, modules + heap.layout->object.size);

  if (n_modules != module->n_modules)
    *module = (TlThreadingModule){tl_python_look_up(heap, modules, "threading"), n_modules};
}

GHashTable *
tl_python_read_thread_names(TlPythonHeap heap, guint64 interpreter, TlThreadingModule *module)
{
  GHashTable *names = g_hash_table_new_full(NULL, NULL, NULL, g_free);

  if (!tl_python_object_is(heap, module->threading, "module"))
    find_module(heap, interpreter, module);

  g_autoptr(GArray) threads =
      tl_python_read_dict(heap, tl_python_get_attribute(heap, module->threading, "_active"));
  for (guint i = 0; i < threads->len; i++) {
    TlPythonItem thread = g_array_index(threads, TlPythonItem, i);
    guint64 name = tl_python_get_attribute(heap, thread.value, "_name");
    /* The key is the pthread_t, and an integer of that size is its own hash. */
    if (tl_python_object_is(heap, name, "str"))
      g_hash_table_insert(names, GSIZE_TO_POINTER(thread.hash), tl_python_read_string(heap, name));
  }
  return names;
}
