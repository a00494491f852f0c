#include "base/memory.h"

#include "base/budget.h"
#include "base/memory-private.h"
#include "base/memory-watch.h"
#include "base/small-blocks.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

static GMutex lock;
static gsize bytes_in_memory;
static GHashTable *blocks_past_budget;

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

/* Stops the watched jobs, and gives them a block to wind down with. It is shared and not reserved,
 * so that it leaves malloc() its room, and costs only the pages that they still touch. */
static gpointer
map_in_emergency(gsize size, const GError *failure)
{
  gpointer block =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (block == MAP_FAILED)
    g_error("cannot allocate %" G_GSIZE_FORMAT " bytes: %s", size, g_strerror(errno));
  tl_memory_watches_stop(failure);
  return block;
}

gpointer
tl_memory_alloc(gsize size)
{
  if (size < LARGE_BLOCK)
    return tl_small_block_alloc(size);

  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  gpointer block = tl_memory_watches_expect(size) ? map_in_memory(size) : NULL;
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

gpointer
tl_memory_remap(gpointer block, gsize size, gsize new_size)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

  if (bytes_in_memory + new_size - size > tl_memory_budget() ||
      (blocks_past_budget && g_hash_table_contains(blocks_past_budget, block)) ||
      !tl_memory_watches_expect(new_size - size))
    return NULL;

  gpointer moved = mremap(block, size, new_size, MREMAP_MAYMOVE);
  if (moved == MAP_FAILED)
    return NULL;
  bytes_in_memory += new_size - size;
  return moved;
}
