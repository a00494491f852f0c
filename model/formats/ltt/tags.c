#include "formats/ltt/tags.h"

/* Names are repeated in keys and checksums, so their length must not be the file's choice. */
#define LONGEST_VALUE 1024

static void
skip_past(TlSpan *rest, const char *end)
{
  TlSpan skipped;
  tl_span_next_field(rest, end, &skipped);
}

static void
skip_space(TlSpan *rest)
{
  while (rest->size) {
    if (g_ascii_isspace(rest->text[0]))
      *rest = tl_span_after(*rest, 1);
    else if (tl_span_strip_prefix(rest, "/*"))
      skip_past(rest, "*/");
    else if (tl_span_strip_prefix(rest, "//"))
      skip_past(rest, "\n");
    else if (tl_span_strip_prefix(rest, "<!--"))
      skip_past(rest, "-->");
    else
      return;
  }
}

static bool
take_symbol(TlSpan *rest, const char *symbol)
{
  skip_space(rest);
  return tl_span_strip_prefix(rest, symbol);
}

static bool
take_word(TlSpan *rest, TlSpan *word)
{
  gsize size = 0;

  skip_space(rest);
  while (size < rest->size && (g_ascii_isalnum(rest->text[size]) || rest->text[size] == '_' ||
                               rest->text[size] == '-' || rest->text[size] == ':'))
    size++;
  *word = (TlSpan){rest->text, size};
  *rest = tl_span_after(*rest, size);
  return size > 0;
}

static bool
take_value(TlSpan *rest, TlSpan *value)
{
  if (take_symbol(rest, "\""))
    return tl_span_split(*rest, "\"", value, rest);
  if (take_symbol(rest, "'"))
    return tl_span_split(*rest, "'", value, rest);
  return take_word(rest, value);
}

static bool
take_attribute(TlSpan *rest, TlLttTag *tag)
{
  TlSpan key;
  TlSpan value = {0};

  if (!take_word(rest, &key) || (take_symbol(rest, "=") && !take_value(rest, &value)))
    return false;

  if (tl_span_is(key, "name"))
    tag->name = value;
  else if (tl_span_is(key, "size"))
    tag->size = value;
  else if (tl_span_is(key, "value"))
    tag->value = value;
  else if (tl_span_is(key, "format"))
    tag->format = value;
  else if (tl_span_is(key, "byte_order") ? tl_span_is(value, "network")
                                         : tl_span_is(key, "network"))
    tag->network_order = true;
  return value.size <= LONGEST_VALUE;
}

static bool
take_tag(TlLttTags *tags, TlLttTag *tag)
{
  TlSpan *rest = &tags->rest;

  while (take_symbol(rest, "<?")) {
    tags->well_formed = true;
    skip_past(rest, "?>");
  }
  if (!take_symbol(rest, "<"))
    return false;

  *tag = (TlLttTag){.closing = take_symbol(rest, "/")};
  if (!take_word(rest, &tag->element))
    return false;
  while (!take_symbol(rest, ">")) {
    if (take_symbol(rest, "/"))
      tag->empty = tags->well_formed;
    else if (!take_attribute(rest, tag))
      return false;
  }
  return true;
}

static bool
needs_end_tag(TlSpan element)
{
  static const char *const containers[] = {"facility", "type",  "event", "field",   "enum",
                                           "struct",   "union", "array", "sequence"};

  for (gsize i = 0; i < G_N_ELEMENTS(containers); i++) {
    if (tl_span_is(element, containers[i]))
      return true;
  }
  return false;
}

bool
tl_ltt_tags_next(TlLttTags *tags, TlLttTag *tag)
{
  while (take_tag(tags, tag)) {
    if (tag->closing ? needs_end_tag(tag->element) : !tl_span_is(tag->element, "description"))
      return true;

    /* Prose can hold anything but "<", even what looks like a comment. */
    const char *next = tag->closing ? NULL : tl_span_find(tags->rest, "<");
    if (next)
      tags->rest = tl_span_between(next, tl_span_end(tags->rest));
  }
  return false;
}
