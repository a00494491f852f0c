#include "protobuf.h"

enum {
  VARINT = 0,
  FIXED64 = 1,
  BYTES = 2,
};

static void
append_varint(GByteArray *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_byte_array_append(out, &(guint8){value | 0x80}, 1);
  g_byte_array_append(out, &(guint8){value}, 1);
}

void
test_append_field(GByteArray *message, guint number, const void *bytes, gsize size)
{
  append_varint(message, number << 3 | BYTES);
  append_varint(message, size);
  if (size)
    g_byte_array_append(message, bytes, size);
}

static void encode_message(GByteArray *out, char **at);

static void
encode_container(GByteArray *out, guint number, char opening, char **at)
{
  g_autoptr(GByteArray) inner = g_byte_array_new();

  if (opening == '{')
    encode_message(inner, at);
  while (opening == '[' && **at != ']')
    append_varint(inner, g_ascii_strtoull(*at, at, 10));
  (*at)++;
  test_append_field(out, number, inner->data, inner->len);
}

static void
encode_field(GByteArray *out, char **at)
{
  guint number = **at == '{' ? 1 : g_ascii_strtoull(*at, at, 10);
  char sign = *(*at)++;

  if (sign == '{' || sign == '[') {
    encode_container(out, number, sign, at);
  } else if (**at == '\'') {
    const char *text = *at + 1;
    gsize size = strcspn(text, "'");

    test_append_field(out, number, text, size);
    *at += size + 2;
  } else if (sign == ':') {
    append_varint(out, number << 3 | VARINT);
    append_varint(out, g_ascii_strtoull(*at, at, 10));
  } else {
    g_assert_true(sign == '=' || sign == '#');

    guint64 bits = sign == '=' ? (guint64)tl_cell_from_real(g_ascii_strtod(*at, at))
                               : g_ascii_strtoull(*at, at, 10);
    bits = GUINT64_TO_LE(bits);
    append_varint(out, number << 3 | FIXED64);
    g_byte_array_append(out, (const guint8 *)&bits, sizeof bits);
  }
}

static void
encode_message(GByteArray *out, char **at)
{
  for (*at += strspn(*at, " "); **at && **at != '}'; *at += strspn(*at, " "))
    encode_field(out, at);
}

GByteArray *
test_encode(const char *text)
{
  GByteArray *out = g_byte_array_new();
  char *at = (char *)text;

  encode_message(out, &at);
  g_assert_cmpstr(at, ==, "");
  return out;
}

TlTrace *
test_load_packets(const char *text)
{
  g_autoptr(GByteArray) bytes = test_encode(text);

  return test_load_bytes(bytes->data, bytes->len);
}
