#include "formats/perfetto/attributes.h"

#include "formats/perfetto/schema.h"

#define MAX_KEY_SIZE 4096

/* @text is a kind, a space and a message. */
static void
read_problem(TlPfImporter *importer, const char *text, gint64 count)
{
  gsize size = strspn(text, G_CSET_a_2_z G_CSET_DIGITS "_");
  g_autofree char *kind = g_strndup(text, size);

  if (size > 0 && text[size] == ' ' && count > 0)
    tl_builder_problem(importer->builder, kind, count, "%s", text + size + 1);
}

void
tl_pf_read_attributes(TlPfImporter *importer, TlWire attributes)
{
  for (TlField field; tl_wire_next(&attributes, &field);) {
    TlField fields[ATTRIBUTE_LIMIT];

    if (field.number != ATTRIBUTES_ITEMS)
      continue;
    tl_wire_read(field.bytes, fields, ATTRIBUTE_LIMIT);

    TlWire text = fields[ATTRIBUTE_KEY].bytes;
    g_autofree char *key = g_strndup(tl_wire_text(text), MIN(tl_wire_size(text), MAX_KEY_SIZE));
    if (g_str_equal(key, TL_PF_OWN_TRACE))
      importer->is_own = true;
    else if (g_str_equal(key, TL_PF_OWN_START) || g_str_equal(key, TL_PF_OWN_END))
      tl_builder_reach_time(importer->builder, fields[ATTRIBUTE_NUMBER].integer);
    else if (g_str_equal(key, TL_PF_OWN_HELD_SAMPLES))
      importer->tally.faults[TL_PF_HELD_SAMPLES] = MAX(fields[ATTRIBUTE_NUMBER].integer, 0);
    else if (g_str_has_prefix(key, TL_PF_OWN_PROBLEM))
      read_problem(importer, key + strlen(TL_PF_OWN_PROBLEM), fields[ATTRIBUTE_NUMBER].integer);
  }
}
