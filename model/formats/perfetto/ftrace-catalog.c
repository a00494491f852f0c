#include "formats/perfetto/ftrace-catalog.h"

#include "formats/perfetto/ftrace-events.h"
#include "formats/perfetto/schema.h"

#define MAX_DESCRIBED_FIELDS 256
#define INTERNED_KERNEL_SYMBOLS 26
/* The kernel's KSYM_NAME_LEN. An id of one byte repeats the whole name. */
#define MAX_SYMBOL_SIZE 512

enum {
  DESCRIPTOR_NUMBER = 1,
  DESCRIPTOR_MESSAGE = 2,
};

/* Of protobuf's own DescriptorProto and FieldDescriptorProto. */
enum {
  MESSAGE_NAME = 1,
  MESSAGE_FIELDS = 2,
  FIELD_NAME = 1,
  FIELD_NUMBER = 3,
};

void
tl_pf_catalog_init(TlPfCatalog *catalog)
{
  *catalog = (TlPfCatalog){g_hash_table_new_full(NULL, NULL, NULL, g_free)};
  tl_interner_init(&catalog->names);
}

void
tl_pf_catalog_clear(TlPfCatalog *catalog)
{
  g_hash_table_unref(catalog->layouts);
  tl_map_clear(&catalog->symbols);
  tl_interner_clear(&catalog->names);
}

static void
append_word(GString *layout, TlWire word)
{
  g_autofree char *text = g_strndup(tl_wire_text(word), tl_wire_size(word));

  g_string_append_printf(layout, "%s%s", layout->len ? " " : "",
                         *text ? g_strdelimit(text, " ])", '_') : "-");
}

void
tl_pf_catalog_describe(TlPfCatalog *catalog, TlWire descriptor)
{
  guint number = tl_wire_find(descriptor, DESCRIPTOR_NUMBER).integer;
  TlWire message = tl_wire_find(descriptor, DESCRIPTOR_MESSAGE).bytes;
  TlWire names[MAX_DESCRIBED_FIELDS] = {tl_wire_find(message, MESSAGE_NAME).bytes};
  GString *layout = g_string_new(NULL);
  guint64 last = 0;

  for (TlField field; tl_wire_next(&message, &field);) {
    guint64 place =
        field.number == MESSAGE_FIELDS ? tl_wire_find(field.bytes, FIELD_NUMBER).integer : 0;

    if (place > 0 && place < MAX_DESCRIBED_FIELDS) {
      names[place] = tl_wire_find(field.bytes, FIELD_NAME).bytes;
      last = MAX(last, place);
    }
  }
  for (guint64 place = 0; place <= last; place++)
    append_word(layout, names[place]);
  g_hash_table_insert(catalog->layouts, GUINT_TO_POINTER(number), g_string_free(layout, FALSE));
}

const char *
tl_pf_catalog_layout(const TlPfCatalog *catalog, guint number)
{
  const char *described = g_hash_table_lookup(catalog->layouts, GUINT_TO_POINTER(number));

  return described ? described : tl_pf_ftrace_layout(number);
}

void
tl_pf_catalog_add_symbols(TlPfCatalog *catalog, guint32 *generation, TlWire interned_data)
{
  for (TlField field; tl_wire_next(&interned_data, &field);) {
    if (field.number != INTERNED_KERNEL_SYMBOLS)
      continue;

    guint64 iid = tl_wire_find(field.bytes, ENTRY_IID).integer;
    TlWire name = tl_wire_find(field.bytes, TL_PF_INTERNED_TEXT).bytes;
    if (iid > G_MAXUINT32 || tl_wire_size(name) == 0)
      continue;
    if (!*generation)
      *generation = ++catalog->n_generations;
    *tl_map_slot(&catalog->symbols, tl_map_pair(*generation, iid)) =
        tl_interner_add(&catalog->names, name.at, MIN(tl_wire_size(name), MAX_SYMBOL_SIZE));
  }
}

TlInterned
tl_pf_catalog_symbol(const TlPfCatalog *catalog, guint32 generation, guint64 iid)
{
  guint32 name =
      iid <= G_MAXUINT32 ? tl_map_get(&catalog->symbols, tl_map_pair(generation, iid)) : 0;

  return tl_interner_get(&catalog->names, name);
}
