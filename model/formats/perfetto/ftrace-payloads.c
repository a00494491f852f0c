#include "formats/perfetto/ftrace-payloads.h"

#include "formats/perfetto/schema.h"

typedef struct {
  enum {
    FIELD_UNNAMED,
    FIELD_PLAIN,
    FIELD_SYMBOL,
    FIELD_REPEATED,
  } kind;
  const char *key;
  gsize size;
} FieldName;

typedef struct {
  guint32 type;
  GStrv words;
  /* By field number. No field has 0, so that one stands for all that are past the end. */
  FieldName *fields;
  guint n_fields;
} Layout;

struct TlPfPayloads {
  TlRecordStream *stream;
  TlArgsWriter *args;
  const TlPfCatalog *catalog;
  /* Of Layout, by field number. */
  GHashTable *layouts;
  GString *key;
  /* Of the repeated field that is being read. */
  TlBuffer items;
  guint32 symbol_generation;
};

static void
free_layout(gpointer data)
{
  Layout *layout = data;

  g_strfreev(layout->words);
  g_free(layout->fields);
  g_free(layout);
}

TlPfPayloads *
tl_pf_payloads_new(TlRecordStream *stream, const TlPfCatalog *catalog)
{
  TlPfPayloads *self = g_new(TlPfPayloads, 1);

  *self = (TlPfPayloads){stream, tl_record_stream_args(stream), catalog};
  self->layouts = g_hash_table_new_full(NULL, NULL, NULL, free_layout);
  self->key = g_string_new(NULL);
  return self;
}

void
tl_pf_payloads_free(TlPfPayloads *self)
{
  g_hash_table_unref(self->layouts);
  g_string_free(self->key, TRUE);
  tl_buffer_clear(&self->items);
  g_free(self);
}

static FieldName
read_field_name(const char *word)
{
  gsize size = strlen(word);

  if (g_str_has_suffix(word, "[]"))
    return (FieldName){FIELD_REPEATED, word, size - strlen("[]")};
  if (g_str_has_suffix(word, "()"))
    return (FieldName){FIELD_SYMBOL, word, size - strlen("()")};
  return (FieldName){g_str_equal(word, "-") ? FIELD_UNNAMED : FIELD_PLAIN, word, size};
}

static const Layout *
find_layout(TlPfPayloads *self, guint number)
{
  Layout *layout = g_hash_table_lookup(self->layouts, GUINT_TO_POINTER(number));
  if (layout)
    return layout;

  const char *known = tl_pf_catalog_layout(self->catalog, number);
  g_autofree char *text = known ? g_strdup(known) : g_strdup_printf("event_%u", number);

  layout = g_new(Layout, 1);
  layout->words = g_strsplit(text, " ", -1);
  layout->type = tl_record_stream_type(self->stream, text, strcspn(text, " "));
  layout->n_fields = g_strv_length(layout->words);
  layout->fields = g_new0(FieldName, layout->n_fields);
  for (guint i = 1; i < layout->n_fields; i++)
    layout->fields[i] = read_field_name(layout->words[i]);
  g_hash_table_insert(self->layouts, GUINT_TO_POINTER(number), layout);
  return layout;
}

static void
add_argument(TlPfPayloads *self, const char *key, gsize size, const TlField *value)
{
  if (value->type == TL_WIRE_BYTES)
    tl_args_add_string(self->args, key, size, tl_wire_text(value->bytes),
                       tl_wire_size(value->bytes));
  else
    tl_args_add_integer(self->args, key, size, TL_ARG_INT, value->integer);
}

/* Without a name the id is kept, which still tells one function from another. */
static void
add_symbol(TlPfPayloads *self, const FieldName *name, const TlField *value)
{
  TlInterned symbol = tl_pf_catalog_symbol(self->catalog, self->symbol_generation, value->integer);

  if (symbol.bytes)
    tl_args_add_string(self->args, name->key, name->size, symbol.bytes, symbol.size);
  else
    add_argument(self, name->key, name->size, value);
}

static void
add_items(TlPfPayloads *self, const FieldName *name, const TlField *value)
{
  gsize index = tl_buffer_count(&self->items, gint64);

  tl_wire_append_numbers(value, TL_WIRE_VARINT, &self->items);
  for (; index < tl_buffer_count(&self->items, gint64); index++) {
    g_string_printf(self->key, "%.*s[%zu]", (int)name->size, name->key, index);
    tl_args_add_integer(self->args, self->key->str, self->key->len, TL_ARG_INT,
                        tl_buffer_items(&self->items, gint64)[index]);
  }
}

static void
write_fields(TlPfPayloads *self, const Layout *layout, TlWire payload)
{
  const FieldName *repeated = NULL;

  for (TlField field; tl_wire_next(&payload, &field);) {
    const FieldName *name = &layout->fields[field.number < layout->n_fields ? field.number : 0];

    switch (name->kind) {
    case FIELD_UNNAMED:
      g_string_printf(self->key, "field_%" G_GUINT64_FORMAT, field.number);
      add_argument(self, self->key->str, self->key->len, &field);
      break;
    case FIELD_PLAIN:
      add_argument(self, name->key, name->size, &field);
      break;
    case FIELD_SYMBOL:
      add_symbol(self, name, &field);
      break;
    case FIELD_REPEATED:
      if (repeated != name)
        self->items.size = 0;
      repeated = name;
      add_items(self, name, &field);
      break;
    }
  }
}

/* An event that the schema does not know names itself and its fields. Returns its type. */
static guint32
write_generic(TlPfPayloads *self, TlWire payload)
{
  TlWire name = tl_wire_find(payload, GENERIC_NAME).bytes;

  for (TlField field; tl_wire_next(&payload, &field);) {
    TlField parts[GENERIC_FIELD_LIMIT];

    if (field.number != GENERIC_FIELDS)
      continue;
    tl_wire_read(field.bytes, parts, GENERIC_FIELD_LIMIT);

    TlWire key = parts[GENERIC_FIELD_NAME].bytes;
    for (guint value = GENERIC_FIELD_TEXT; value <= GENERIC_FIELD_UINT; value++)
      if (parts[value].number)
        add_argument(self, tl_wire_text(key), tl_wire_size(key), &parts[value]);
  }
  return tl_record_stream_type(self->stream, tl_wire_text(name), tl_wire_size(name));
}

guint32
tl_pf_payloads_write(TlPfPayloads *self, const TlField *payload, guint32 symbol_generation)
{
  if (payload->number == EVENT_GENERIC)
    return write_generic(self, payload->bytes);

  const Layout *layout = find_layout(self, payload->number);
  self->symbol_generation = symbol_generation;
  write_fields(self, layout, payload->bytes);
  return layout->type;
}
