#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* From this size a block is mapped, so that freeing it returns it to the system. */
#define LARGE_BLOCK ((gsize)128 << 10)
#define HUGE_PAGE_BLOCK ((gsize)2 << 20)
#define FIRST_SLAB ((gsize)1 << 10)
#define LARGEST_SLAB ((gsize)4 << 20)

static GMutex lock;
static gsize bytes_in_memory;
static GHashTable *blocks_on_disk;
static guint failures;
static GError *last_failure;

static gsize
memory_budget(void)
{
  gsize limit = (gsize)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const char *mebibytes = g_getenv("TRACELANE_MEMORY");
  struct rlimit data;

  if (mebibytes)
    return MIN(g_ascii_strtoull(mebibytes, NULL, 10), G_MAXSIZE >> 20) << 20;
  if (getrlimit(RLIMIT_DATA, &data) == 0)
    limit = MIN(limit, data.rlim_cur);
  return limit / 2;
}

static void
set_disk_error(GError **error, int code)
{
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(code),
              _("cannot write a temporary file: %s"), g_strerror(code));
}

int
tl_memory_open_temporary(GError **error)
{
  /* /tmp is often kept in memory, which would defeat the purpose. */
  const char *folder = g_getenv("TMPDIR");
  g_autofree char *path = g_build_filename(folder ? folder : "/var/tmp", "tracelane-XXXXXX", NULL);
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
  gpointer block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (block == MAP_FAILED)
    g_error("cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size, g_strerror(errno));
  if (size >= HUGE_PAGE_BLOCK)
    madvise(block, size, MADV_HUGEPAGE);
  bytes_in_memory += size;
  return block;
}

gpointer
tl_memory_alloc(gsize size)
{
  if (size < LARGE_BLOCK)
    return g_malloc0(size);

  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (bytes_in_memory + size <= memory_budget())
    return map_in_memory(size);

  GError *error = NULL;
  gpointer block = map_on_disk(size, &error);
  if (!block) {
    g_clear_error(&last_failure);
    last_failure = error;
    g_atomic_int_inc(&failures);
    return map_in_memory(size);
  }
  if (!blocks_on_disk)
    blocks_on_disk = g_hash_table_new(NULL, NULL);
  g_hash_table_add(blocks_on_disk, block);
  return block;
}

void
tl_memory_free(gpointer memory, gsize size)
{
  if (size < LARGE_BLOCK || !memory) {
    g_free(memory);
    return;
  }

  g_mutex_lock(&lock);
  if (!blocks_on_disk || !g_hash_table_remove(blocks_on_disk, memory))
    bytes_in_memory -= size;
  g_mutex_unlock(&lock);
  munmap(memory, size);
}

guint
tl_memory_failures(void)
{
  return g_atomic_int_get(&failures);
}

bool
tl_memory_check(guint failures_at_start, GError **error)
{
  if (tl_memory_failures() == failures_at_start)
    return true;

  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  g_set_error(error, G_IO_ERROR, last_failure->code, _("too large for memory, and %s"),
              last_failure->message);
  return false;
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
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&arena->lock);

  size = MAX((size + 7) & ~(gsize)7, 8);
  if (size > arena->left) {
    /* A fraction of what is held, so that the unused end of the last slab stays small. */
    gsize slab_size = CLAMP((gsize)1 << g_bit_storage(arena->total / 8), FIRST_SLAB, LARGEST_SLAB);
    if (size > slab_size / 8)
      return add_slab(arena, sizeof(Slab) + size);
    arena->next = add_slab(arena, slab_size);
    arena->left = slab_size - sizeof(Slab);
  }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}

void
tl_buffer_grow(TlBuffer *buffer, gsize extra)
{
  gsize capacity = MAX(buffer->capacity * 2, buffer->size + extra + 1);

  if (capacity < LARGE_BLOCK) {
    buffer->data = g_realloc(buffer->data, capacity);
  } else {
    guint8 *data = tl_memory_alloc(capacity);
    if (buffer->size)
      memcpy(data, buffer->data, buffer->size);
    tl_memory_free(buffer->data, buffer->capacity);
    buffer->data = data;
  }
  buffer->capacity = capacity;
}

void
tl_buffer_clear(TlBuffer *buffer)
{
  tl_memory_free(buffer->data, buffer->capacity);
  *buffer = (TlBuffer){0};
}
