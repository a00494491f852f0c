/* Reads Python's objects in another process. An address that holds something else, or nothing,
 * gives NULL, 0 or false. */
#pragma once

#include "base/hash.h"
#include "record/python/layout.h"
#include "record/python/memory.h"

typedef struct {
  TlRemote *remote;
  const TlPythonLayout *layout;
} TlPythonHeap;

/* Fields of a structure that was copied whole. */

static inline guint64
tl_word_at(const guint8 *bytes, int offset)
{
  return tl_hash_load(bytes + offset, 8);
}

static inline gint32
tl_int_at(const guint8 *bytes, int offset)
{
  return offset == TL_ABSENT ? 0 : (gint32)tl_hash_load(bytes + offset, 4);
}

/* Whether the type at @type has the short @name, such as "dict". */
bool tl_python_type_is(TlPythonHeap heap, guint64 type, const char *name);
bool tl_python_object_is(TlPythonHeap heap, guint64 object, const char *type_name);

/* Longer strings are cut. */
#define TL_PYTHON_MAX_CHARACTERS 4096

/* As UTF-8. */
char *tl_python_read_string(TlPythonHeap heap, guint64 string);
/* Mixes the string's characters into @hash. */
bool tl_python_hash_string(TlPythonHeap heap, guint64 string, guint64 *hash);

typedef struct {
  /* Only where the keys are not all strings. */
  guint64 hash;
  guint64 key;
  guint64 value;
} TlPythonItem;

/* An array of TlPythonItem, which is empty for what is no dictionary. */
GArray *tl_python_read_dict(TlPythonHeap heap, guint64 dict);
guint64 tl_python_look_up(TlPythonHeap heap, guint64 dict, const char *key);
/* Of a module, or of an instance of a class that is written in Python. */
guint64 tl_python_get_attribute(TlPythonHeap heap, guint64 object, const char *name);
