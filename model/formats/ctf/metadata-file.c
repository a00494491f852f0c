#include "formats/ctf/metadata-file.h"

#include "base/error.h"
#include "formats/ctf/fragments.h"
#include "formats/ctf/tsdl.h"
#include "formats/format.h"

#include <glib/gi18n-lib.h>

#define MAX_MEBIBYTES 64
#define PACKET_MAGIC 0x75D11D57
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* Offsets in a packet's header. Sizes are in bits. */
enum {
  CONTENT_SIZE_AT = 24,
  PACKET_SIZE_AT = 28,
  COMPRESSION_AT = 32,
  ENCRYPTION_AT = 33,
  MAJOR_AT = 35,
  SHORT_HEADER_SIZE = 37,
  HEADER_SIZE_AT = 40,
  LONG_HEADER_SIZE = 44,
};

static guint32
load_word(const char *bytes, bool swapped)
{
  guint32 word;

  memcpy(&word, bytes, sizeof word);
  return swapped ? GUINT32_SWAP_LE_BE(word) : word;
}

static bool
starts_packet(const char *bytes, gsize size)
{
  return size >= sizeof(guint32) &&
         (load_word(bytes, false) == PACKET_MAGIC || load_word(bytes, true) == PACKET_MAGIC);
}

/* CTF 2 specifies a longer header, but LTTng keeps the one of CTF 1.8. */
static gsize
header_size(const char *packet, gsize size, bool swapped)
{
  bool is_long = packet[MAJOR_AT] == 2 && size >= LONG_HEADER_SIZE &&
                 load_word(packet + HEADER_SIZE_AT, swapped) == LONG_HEADER_SIZE * 8;
  return is_long ? LONG_HEADER_SIZE : SHORT_HEADER_SIZE;
}

/* On failure, @text has the packets before the bad one. */
static bool
join_packets(const char *bytes, gsize size, GString *text, GError **error)
{
  bool swapped = load_word(bytes, false) != PACKET_MAGIC;

  for (gsize at = 0; at + SHORT_HEADER_SIZE <= size;) {
    const char *packet = bytes + at;
    gsize header = header_size(packet, size - at, swapped);
    gsize content = load_word(packet + CONTENT_SIZE_AT, swapped) / 8;
    gsize total = load_word(packet + PACKET_SIZE_AT, swapped) / 8;

    if (load_word(packet, swapped) != PACKET_MAGIC || content < header || total < content) {
      g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED, _("the packet at byte %zu is damaged"), at);
      return false;
    }
    if (packet[COMPRESSION_AT] || packet[ENCRYPTION_AT]) {
      g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                  _("the packet at byte %zu is compressed or encrypted"), at);
      return false;
    }
    g_string_append_len(text, packet + header, MIN(content, size - at) - header);
    at += total;
  }
  return true;
}

static const char *
skip_byte_order_mark(const char *text)
{
  return g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
}

static bool
holds_fragments(const char *text)
{
  return text[strspn(text, " \t\r\n")] == TL_CTF_FRAGMENT_SEPARATOR;
}

static TlCtfMetadata *
parse(const char *text, GError **error)
{
  text = skip_byte_order_mark(text);
  return holds_fragments(text) ? tl_ctf_parse_fragments(text, error)
                               : tl_ctf_parse_tsdl(text, error);
}

static TlCtfMetadata *
parse_packets(const char *bytes, gsize size, GError **error)
{
  g_autoptr(GString) text = g_string_sized_new(size);
  g_autoptr(GError) damage = NULL;

  if (join_packets(bytes, size, text, &damage))
    return parse(text->str, error);

  TlCtfMetadata *metadata = parse(text->str, NULL);
  if (metadata)
    metadata->is_cut = true;
  else
    g_propagate_error(error, g_steal_pointer(&damage));
  return metadata;
}

bool
tl_ctf_metadata_recognise(const TlFile *file)
{
  g_autofree char *head = g_malloc0(TL_HEAD_SIZE + 1);
  gssize size = tl_file_read(file, 0, head, TL_HEAD_SIZE, NULL);

  return size > 0 &&
         (starts_packet(head, size) || holds_fragments(skip_byte_order_mark(head)) ||
          strstr(head, "/* CTF 1") || (strstr(head, "trace") && strstr(head, "byte_order")));
}

TlCtfMetadata *
tl_ctf_metadata_load(const TlFile *file, GError **error)
{
  if (file->size > (guint64)MAX_MEBIBYTES << 20) {
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT, _("the file is larger than %d MiB"),
                MAX_MEBIBYTES);
    return NULL;
  }

  g_autoptr(GBytes) content = tl_file_load(file, error);
  if (!content)
    return NULL;

  gsize size;
  const char *bytes = g_bytes_get_data(content, &size);
  TlCtfMetadata *metadata = starts_packet(bytes, size) ? parse_packets(bytes, size, error)
                                                       : parse(size ? bytes : "", error);
  if (metadata)
    metadata->size = size;
  return metadata;
}
