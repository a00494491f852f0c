#include "record/python/memory.h"

#include <errno.h>
#include <limits.h>
#include <sys/uio.h>

#define PAGE_BYTES ((gsize)4096)
/* What one system call takes. Reads beyond so many pages go straight to the process. */
#define MAX_PAGES IOV_MAX
#define N_BUCKETS (4 * MAX_PAGES)
/* A page leaves the plan after this many fetches without a use. */
#define MAX_IDLE_FETCHES 16

typedef struct {
  guint64 address;
  guint idle_fetches;
} PlannedPage;

typedef struct {
  guint64 address;
  /* The bucket is empty unless this is the current fetch. */
  guint64 fetch;
  guint place_in_plan;
  bool loaded;
} Bucket;

struct TlRemote {
  int pid;
  int failure;
  GArray *plan;
  guint64 fetch;
  Bucket buckets[N_BUCKETS];
  struct iovec ranges[MAX_PAGES];
  /* In the order of the plan. */
  guint8 copies[MAX_PAGES][PAGE_BYTES];
};

void
tl_read_plan_clear(TlReadPlan *plan)
{
  g_clear_pointer(&plan->pages, g_array_unref);
}

TlRemote *
tl_remote_new(void)
{
  return g_new0(TlRemote, 1);
}

void
tl_remote_free(TlRemote *remote)
{
  g_free(remote);
}

int
tl_remote_get_failure(const TlRemote *remote)
{
  return remote->failure;
}

static Bucket *
find_bucket(TlRemote *remote, guint64 page)
{
  gsize at = (page * 0x9e3779b97f4a7c15U >> 40) % N_BUCKETS;

  while (remote->buckets[at].fetch == remote->fetch && remote->buckets[at].address != page)
    at = (at + 1) % N_BUCKETS;
  return &remote->buckets[at];
}

static void
drop_idle_pages(GArray *plan)
{
  guint kept = 0;

  for (guint i = 0; i < plan->len; i++) {
    PlannedPage page = g_array_index(plan, PlannedPage, i);
    if (page.idle_fetches++ < MAX_IDLE_FETCHES)
      g_array_index(plan, PlannedPage, kept++) = page;
  }
  g_array_set_size(plan, kept);
}

/* Returns how many pages arrived. The kernel stops at the first that is not mapped. */
static guint
copy_planned_pages(TlRemote *remote)
{
  guint n_ranges = 0;
  guint64 end = 0;

  for (guint i = 0; i < remote->plan->len; i++) {
    guint64 page = g_array_index(remote->plan, PlannedPage, i).address;
    if (page != end)
      remote->ranges[n_ranges++] = (struct iovec){(void *)page, 0};
    remote->ranges[n_ranges - 1].iov_len += PAGE_BYTES;
    end = page + PAGE_BYTES;
  }
  if (n_ranges == 0)
    return 0;

  struct iovec copies = {remote->copies, remote->plan->len * PAGE_BYTES};
  gssize size = process_vm_readv(remote->pid, &copies, 1, remote->ranges, n_ranges, 0);
  return MAX(size, 0) / PAGE_BYTES;
}

void
tl_remote_fetch(TlRemote *remote, int pid, TlReadPlan *plan)
{
  if (!plan->pages)
    plan->pages = g_array_new(false, false, sizeof(PlannedPage));
  remote->pid = pid;
  remote->plan = plan->pages;
  remote->failure = 0;
  remote->fetch++;

  drop_idle_pages(remote->plan);
  guint n_loaded = copy_planned_pages(remote);
  if (n_loaded < remote->plan->len)
    g_array_remove_index(remote->plan, n_loaded);
  for (guint i = 0; i < remote->plan->len; i++) {
    guint64 page = g_array_index(remote->plan, PlannedPage, i).address;
    *find_bucket(remote, page) = (Bucket){page, remote->fetch, i, i < n_loaded};
  }
}

static bool
copy_now(TlRemote *remote, guint64 address, void *bytes, gsize size)
{
  struct iovec copy = {bytes, size};
  struct iovec range = {(void *)address, size};
  gssize copied = process_vm_readv(remote->pid, &copy, 1, &range, 1, 0);

  if (copied != (gssize)size)
    remote->failure = copied < 0 ? errno : EFAULT;
  return copied == (gssize)size;
}

static bool
read_within_page(TlRemote *remote, guint64 address, void *bytes, gsize size)
{
  guint64 page = address - address % PAGE_BYTES;
  Bucket *bucket = find_bucket(remote, page);

  if (G_UNLIKELY(bucket->fetch != remote->fetch)) {
    guint place = remote->plan->len;
    if (place == MAX_PAGES)
      return copy_now(remote, address, bytes, size);
    if (page == 0) {
      remote->failure = EFAULT;
      return false;
    }
    if (!copy_now(remote, page, remote->copies[place], PAGE_BYTES))
      return false;
    g_array_append_vals(remote->plan, &(PlannedPage){page}, 1);
    *bucket = (Bucket){page, remote->fetch, place, true};
  }

  guint8 *copy = remote->copies[bucket->place_in_plan];
  if (G_UNLIKELY(!bucket->loaded))
    bucket->loaded = copy_now(remote, page, copy, PAGE_BYTES);
  if (!bucket->loaded)
    return false;
  g_array_index(remote->plan, PlannedPage, bucket->place_in_plan).idle_fetches = 0;
  memcpy(bytes, copy + address % PAGE_BYTES, size);
  return true;
}

bool
tl_remote_read(TlRemote *remote, guint64 address, void *bytes, gsize size)
{
  for (gsize done = 0; done < size;) {
    gsize part = MIN(size - done, PAGE_BYTES - (address + done) % PAGE_BYTES);
    if (!read_within_page(remote, address + done, (guint8 *)bytes + done, part)) {
      memset(bytes, 0, size);
      return false;
    }
    done += part;
  }
  return true;
}

guint64
tl_remote_word(TlRemote *remote, guint64 address)
{
  guint64 word;
  tl_remote_read(remote, address, &word, sizeof word);
  return word;
}

gint32
tl_remote_int(TlRemote *remote, guint64 address)
{
  gint32 number;
  tl_remote_read(remote, address, &number, sizeof number);
  return number;
}

guint8
tl_remote_byte(TlRemote *remote, guint64 address)
{
  guint8 byte;
  tl_remote_read(remote, address, &byte, sizeof byte);
  return byte;
}
