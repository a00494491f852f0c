#include "formats/ctf/streams.h"

#include <glib/gi18n-lib.h>

/* The files of one stream have the same identity. */
static GBytes *
identify(const TlCtfFile *file)
{
  const TlCtfMetadata *metadata = file->program->metadata;
  guint64 identity[] = {
      metadata->has_uuid ? metadata->uuid[0] : GPOINTER_TO_SIZE(metadata),
      metadata->uuid[1],
      file->stream->id,
      GPOINTER_TO_SIZE(file),
  };

  if (file->role_bits[TL_CTF_ROLE_STREAM])
    identity[3] = file->roles[TL_CTF_ROLE_STREAM];
  /* Before LTTng 2.8 a stream has no id, but there is one for each CPU. */
  else if (file->role_bits[TL_CTF_ROLE_CPU] && file->role_bits[TL_CTF_ROLE_TIME] == 64)
    identity[3] = file->roles[TL_CTF_ROLE_CPU];
  return g_bytes_new(identity, sizeof identity);
}

/* Returns an array of TlCtfFile for each stream. */
static GPtrArray *
group_files(GPtrArray *files)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) known =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

  for (guint i = 0; i < files->len; i++) {
    TlCtfFile *file = files->pdata[i];
    if (!file->stream)
      continue;

    g_autoptr(GBytes) identity = identify(file);
    GPtrArray *group = g_hash_table_lookup(known, identity);
    if (!group) {
      group = g_ptr_array_new();
      g_ptr_array_add(groups, group);
      g_hash_table_insert(known, g_steal_pointer(&identity), group);
    }
    g_ptr_array_add(group, file);
  }
  return groups;
}

static int
compare_starts(gconstpointer a, gconstpointer b)
{
  const TlCtfPacket *left = tl_buffer_items(&(*(TlCtfFile *const *)a)->packets, TlCtfPacket);
  const TlCtfPacket *right = tl_buffer_items(&(*(TlCtfFile *const *)b)->packets, TlCtfPacket);

  if (left->begin != right->begin)
    return left->begin < right->begin ? -1 : 1;
  return (left->sequence > right->sequence) - (left->sequence < right->sequence);
}

/* Whether two snapshots hold the same packet, which the later may have filled further. */
static bool
is_repeat(const TlCtfPacket *packet, const TlCtfPacket *known)
{
  return packet->file != known->file && packet->sequence == known->sequence &&
         packet->begin == known->begin &&
         (packet->file->role_bits[TL_CTF_ROLE_SEQUENCE] ||
          (packet->end > packet->begin && packet->end == known->end &&
           packet->content_size == known->content_size));
}

static TlBuffer
join_files(GPtrArray *files)
{
  g_auto(TlMap) seen = {0};
  TlBuffer joined = {0};

  g_ptr_array_sort(files, compare_starts);
  for (guint i = 0; i < files->len; i++) {
    TlCtfFile *file = files->pdata[i];

    for (gsize k = 0; k < tl_buffer_count(&file->packets, TlCtfPacket); k++) {
      const TlCtfPacket *packet = &tl_buffer_items(&file->packets, TlCtfPacket)[k];
      guint32 *number = tl_map_slot(&seen, tl_hash_mix(packet->sequence, packet->begin));
      TlCtfPacket *known = *number ? &tl_buffer_items(&joined, TlCtfPacket)[*number - 1] : NULL;

      if (!known || !is_repeat(packet, known)) {
        *tl_buffer_push(&joined, TlCtfPacket) = *packet;
        *number = tl_buffer_count(&joined, TlCtfPacket);
      } else if (packet->content_size > known->content_size) {
        *known = *packet;
      }
    }
    tl_buffer_clear(&file->packets);
  }
  return joined;
}

/* Losses */

static guint64
increase(guint64 from, guint64 to, guint bits)
{
  /* A counter of 64 bits never wraps: if it goes down, it has started afresh. */
  if (bits == 0 || (bits == 64 && to < from))
    return 0;
  return (to - from) & (G_MAXUINT64 >> (64 - bits));
}

static void
mark_loss(TlBuilder *builder, const TlCtfPacket *packet)
{
  const TlCtfFile *file = packet->file;
  guint64 offsets_dropped = 0;

  tl_builder_mark_loss(builder,
                       tl_ctf_clock_time(file->stream->clock, packet->end, &offsets_dropped),
                       tl_ctf_cpu(file->roles[TL_CTF_ROLE_CPU]));
}

static void
report_losses(TlBuilder *builder, const TlCtfPacket *packet, const TlCtfPacket *previous)
{
  const guint8 *bits = packet->file->role_bits;
  guint64 events = 0;
  guint64 step = 0;

  if (previous) {
    events = increase(previous->discarded, packet->discarded, bits[TL_CTF_ROLE_DISCARDED]);
    step = increase(previous->sequence, packet->sequence, bits[TL_CTF_ROLE_SEQUENCE]);
  } else if (packet->sequence == 0) {
    events = packet->discarded;
  }

  if (step > 1) {
    tl_builder_problem(builder, "lost_packets", step - 1,
                       _("The tracer lost whole packets of events. Larger buffers prevent this."));
    mark_loss(builder, previous);
  }
  if (events > 0) {
    tl_builder_problem(builder, "lost_events", events,
                       _("The tracer discarded events because its buffers were full. Larger "
                         "buffers prevent this."));
    mark_loss(builder, packet);
  }
}

GArray *
tl_ctf_join_streams(GPtrArray *files, TlBuilder *builder)
{
  g_autoptr(GPtrArray) groups = group_files(files);
  GArray *streams = g_array_new(FALSE, FALSE, sizeof(TlBuffer));

  g_array_set_clear_func(streams, (GDestroyNotify)tl_buffer_clear);
  for (guint i = 0; i < groups->len; i++) {
    TlBuffer stream = join_files(groups->pdata[i]);
    const TlCtfPacket *packets = tl_buffer_items(&stream, TlCtfPacket);

    for (gsize k = 0; k < tl_buffer_count(&stream, TlCtfPacket); k++)
      report_losses(builder, &packets[k], k ? &packets[k - 1] : NULL);
    g_array_append_val(streams, stream);
  }
  return streams;
}
