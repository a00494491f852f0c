#include "base/memory.h"

#include "base/budget.h"
#include "base/small-blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* From this size a block is mapped, so that freeing it returns it to the system. */
#define LARGE_BLOCK ((gsize)128 << 10)
#define HUGE_PAGE_BLOCK ((gsize)2 << 20)
#define LARGEST_SPARE_BITS 20
#define SPARES_OF_A_SIZE 3
#define FIRST_SLAB ((gsize)1 << 10)
#define LARGEST_SLAB ((gsize)16 << 20)
#define WINDING_DOWN_ROOM ((gsize)32 << 20)

static GMutex lock;
static gsize bytes_in_memory;
static GHashTable *blocks_past_budget;
static GSList *watches;

struct TlMemoryWatch {
  GCancellable *cancellable;
  GError *failure;
};

static const char *
temporary_folder(void)
{
  const char *folder = g_getenv("TMPDIR");

  /* /tmp is often kept in memory, which would defeat the purpose. */
  return folder && *folder ? folder : "/var/tmp";
}

static void
set_disk_error(GError **error, int code)
{
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code),
              _("cannot write a temporary file in %s: %s"), temporary_folder(), g_strerror(code));
}

int
tl_memory_open_temporary(GError **error)
{
  g_autofree char *path = g_build_filename(temporary_folder(), "tracelane-XXXXXX", NULL);
  int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);

  if (fd < 0)
    set_disk_error(error, errno);
  else
    g_unlink(path);
  return fd;
}

static gpointer
map_on_disk(gsize size, GError **error)
{
  int fd = tl_memory_open_temporary(error);
  if (fd < 0)
    return NULL;

  /* Without the space reserved, a full disk would be a SIGBUS at some later write. */
  int code = posix_fallocate(fd, 0, (off_t)size);
  gpointer block = code ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (block == MAP_FAILED)
    set_disk_error(error, code ? code : errno);
  close(fd);
  return block == MAP_FAILED ? NULL : block;
}

static gpointer
map_in_memory(gsize size)
{
  if (bytes_in_memory + size > tl_memory_budget())
    return NULL;

  gpointer block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED)
    return NULL;
  if (size >= HUGE_PAGE_BLOCK)
    madvise(block, size, MADV_HUGEPAGE);
  bytes_in_memory += size;
  return block;
}

static void
stop_watched_jobs(const GError *failure)
{
  for (const GSList *link = watches; link; link = link->next) {
    TlMemoryWatch *watch = link->data;

    if (!watch->failure)
      watch->failure = g_error_copy(failure);
    g_cancellable_cancel(watch->cancellable);
  }
}

/* Stops the jobs while there is still room for them to wind down. */
static void
check_address_space(gsize size)
{
  if (!watches || !tl_address_space_is_below(size + WINDING_DOWN_ROOM))
    return;

  g_autoptr(GError) failure =
      g_error_new_literal(G_IO_ERROR, G_IO_ERROR_NO_SPACE, _("“ulimit -v” allows no more"));
  stop_watched_jobs(failure);
}

/* Stops the watched jobs, and gives them a block to wind down with. It is shared and not reserved,
 * so that it leaves malloc() its room, and costs only the pages that they still touch. */
static gpointer
map_in_emergency(gsize size, const GError *failure)
{
  gpointer block =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (block == MAP_FAILED)
    g_error("cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size, g_strerror(errno));
  stop_watched_jobs(failure);
  return block;
}

gpointer
tl_memory_alloc(gsize size)
{
  if (size < LARGE_BLOCK)
    return tl_small_block_alloc(size);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  check_address_space(size);

  gpointer block = map_in_memory(size);
  if (block)
    return block;

  g_autoptr(GError) failure = NULL;
  block = map_on_disk(size, &failure);
  if (!block)
    block = map_in_emergency(size, failure);
  if (!blocks_past_budget)
    blocks_past_budget = g_hash_table_new(NULL, NULL);
  g_hash_table_add(blocks_past_budget, block);
  return block;
}

void
tl_memory_free(gpointer memory, gsize size)
{
  if (size < LARGE_BLOCK || !memory) {
    tl_small_block_free(memory, size);
    return;
  }

  g_mutex_lock(&lock);
  if (!blocks_past_budget || !g_hash_table_remove(blocks_past_budget, memory))
    bytes_in_memory -= size;
  g_mutex_unlock(&lock);
  munmap(memory, size);
}

TlMemoryWatch *
tl_memory_watch_new(GCancellable *cancellable)
{
  TlMemoryWatch *watch = g_new(TlMemoryWatch, 1);
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

  *watch = (TlMemoryWatch){g_object_ref(cancellable)};
  watches = g_slist_prepend(watches, watch);
  return watch;
}

void
tl_memory_watch_free(TlMemoryWatch *watch)
{
  g_mutex_lock(&lock);
  watches = g_slist_remove(watches, watch);
  g_mutex_unlock(&lock);
  g_clear_error(&watch->failure);
  g_object_unref(watch->cancellable);
  g_free(watch);
}

bool
tl_memory_watch_check(TlMemoryWatch *watch, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

  if (watch->failure)
    g_set_error(error, G_IO_ERROR, watch->failure->code, _("too large for memory, and %s"),
                watch->failure->message);
  return !watch->failure;
}

typedef struct Slab {
  struct Slab *previous;
  gsize size;
} Slab;

struct TlArena {
  GMutex lock;
  Slab *last;
  gsize total;
  guint8 *next;
  gsize left;
};

TlArena *
tl_arena_new(void)
{
  TlArena *arena = g_new0(TlArena, 1);
  g_mutex_init(&arena->lock);
  return arena;
}

void
tl_arena_free(TlArena *arena)
{
  while (arena->last) {
    Slab *slab = arena->last;
    arena->last = slab->previous;
    tl_memory_free(slab, slab->size);
  }
  g_mutex_clear(&arena->lock);
  g_free(arena);
}

static guint8 *
add_slab(TlArena *arena, gsize size)
{
  Slab *slab = tl_memory_alloc(size);

  *slab = (Slab){arena->last, size};
  arena->last = slab;
  arena->total += size;
  return (guint8 *)(slab + 1);
}

gpointer
tl_arena_alloc(TlArena *arena, gsize size)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&arena->lock);

  size = MAX((size + 7) & ~(gsize)7, 8);
  if (size > arena->left) {
    /* A fraction of what is held, so that the unused end of the last slab stays small. */
    gsize slab_size = CLAMP((gsize)1 << g_bit_storage(arena->total / 4), FIRST_SLAB, LARGEST_SLAB);
    if (size > slab_size / 8)
      return add_slab(arena, sizeof(Slab) + size);
    arena->next = add_slab(arena, slab_size);
    arena->left = slab_size - sizeof(Slab);
  }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}

/* Each piece of an input grows a few buffers and drops them. Fresh pages for each would have to be
 * faulted in and zeroed, so some are kept, by the number of bits in their size. */
static gpointer spare_buffers[LARGEST_SPARE_BITS + 1][SPARES_OF_A_SIZE];

/* Takes a spare for a NULL @replacement, or else keeps @replacement as one. Returns what is left
 * over, which can be NULL. */
static gpointer
exchange_spare(gsize capacity, gpointer replacement)
{
  if (capacity < LARGE_BLOCK || capacity > (gsize)1 << LARGEST_SPARE_BITS)
    return replacement;

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  gpointer *spares = spare_buffers[g_bit_storage(capacity - 1)];
  for (guint i = 0; i < SPARES_OF_A_SIZE; i++) {
    gpointer spare = spares[i];
    if (!spare != !replacement) {
      spares[i] = replacement;
      return spare;
    }
  }
  return replacement;
}

/* Moves the pages of a block that is in memory, where a copy would have to fault in as many new. */
static bool
grow_without_copying(TlBuffer *buffer, gsize capacity)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  gsize growth = capacity - buffer->capacity;

  if (bytes_in_memory + growth > tl_memory_budget() ||
      (blocks_past_budget && g_hash_table_contains(blocks_past_budget, buffer->data)))
    return false;

  gpointer moved = mremap(buffer->data, buffer->capacity, capacity, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED)
    return false;
  bytes_in_memory += growth;
  *buffer = (TlBuffer){moved, buffer->size, capacity};
  return true;
}

void
tl_buffer_grow(TlBuffer *buffer, gsize extra)
{
  gsize capacity = MAX(buffer->capacity * 2, buffer->size + extra + 1);

  if (capacity < LARGE_BLOCK) {
    buffer->data = tl_small_block_grow(buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
    return;
  }
  if (buffer->capacity >= HUGE_PAGE_BLOCK && grow_without_copying(buffer, capacity))
    return;
  if (capacity < (gsize)1 << LARGEST_SPARE_BITS)
    capacity = (gsize)1 << g_bit_storage(capacity - 1);

  TlBuffer grown = {exchange_spare(capacity, NULL), buffer->size, capacity};
  if (!grown.data)
    grown.data = tl_memory_alloc(capacity);
  if (buffer->size)
    memcpy(grown.data, buffer->data, buffer->size);
  tl_buffer_clear(buffer);
  *buffer = grown;
}

void
tl_buffer_discard(TlBuffer *buffer, gsize size)
{
  if (buffer->capacity >= LARGE_BLOCK)
    madvise(buffer->data, size - size % HUGE_PAGE_BLOCK, MADV_DONTNEED);
}

void
tl_buffer_clear(TlBuffer *buffer)
{
  tl_memory_free(exchange_spare(buffer->capacity, buffer->data), buffer->capacity);
  *buffer = (TlBuffer){0};
}
