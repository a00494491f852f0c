#include "record/python/memory.h"

#include <errno.h>
#include <limits.h>
#include <sys/uio.h>

#define PAGE_BYTES ((gsize)4096)
/* What one system call takes. Reads beyond so many pages go straight to the process. */
#define MAX_PAGES IOV_MAX
#define N_BUCKETS (2 * MAX_PAGES)
/* A page leaves the plan after this many fetches without a use. */
#define MAX_IDLE_FETCHES 16

/* Of a page's bytes. */
typedef struct {
  guint16 start;
  guint16 end;
} Span;

typedef struct {
  guint64 address;
  /* What has ever been read of it, and what there is a copy of. */
  Span wanted;
  Span copied;
  guint32 copy_offset;
  guint32 idle_fetches;
} Page;

struct TlRemote {
  int pid;
  int failure;
  GArray *plan;
  /* A hash table of places in the plan, plus one. */
  guint16 buckets[N_BUCKETS];
  struct iovec ranges[MAX_PAGES];
  /* The fetched spans end to end, and then the pages that had to be copied whole. */
  gsize n_copied;
  guint8 copies[2 * MAX_PAGES * PAGE_BYTES];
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

static Page *
get_page(const TlRemote *remote, guint place)
{
  return &g_array_index(remote->plan, Page, place);
}

static guint16 *
find_bucket(TlRemote *remote, guint64 address)
{
  gsize at = (address * 0x9e3779b97f4a7c15U >> 40) % N_BUCKETS;

  while (remote->buckets[at] && get_page(remote, remote->buckets[at] - 1)->address != address)
    at = (at + 1) % N_BUCKETS;
  return &remote->buckets[at];
}

static void
drop_idle_pages(TlRemote *remote)
{
  guint kept = 0;

  for (guint i = 0; i < remote->plan->len; i++) {
    if (get_page(remote, i)->idle_fetches++ < MAX_IDLE_FETCHES)
      *get_page(remote, kept++) = *get_page(remote, i);
  }
  g_array_set_size(remote->plan, kept);
}

/* Returns how many bytes arrived. The kernel stops at the first page that is not mapped. */
static gsize
copy_wanted_spans(TlRemote *remote)
{
  struct iovec copies = {remote->copies, 0};
  guint n_ranges = 0;
  guint64 end = 0;

  for (guint i = 0; i < remote->plan->len; i++) {
    Page *page = get_page(remote, i);
    guint64 start = page->address + page->wanted.start;
    gsize size = page->wanted.end - page->wanted.start;

    if (start != end)
      remote->ranges[n_ranges++] = (struct iovec){(void *)start, 0};
    remote->ranges[n_ranges - 1].iov_len += size;
    end = start + size;
    page->copy_offset = copies.iov_len;
    copies.iov_len += size;
  }

  gssize size = process_vm_readv(remote->pid, &copies, 1, remote->ranges, n_ranges, 0);
  return MAX(size, 0);
}

void
tl_remote_fetch(TlRemote *remote, int pid, TlReadPlan *plan)
{
  if (!plan->pages)
    plan->pages = g_array_new(false, false, sizeof(Page));
  remote->pid = pid;
  remote->plan = plan->pages;
  remote->failure = 0;
  memset(remote->buckets, 0, sizeof remote->buckets);

  drop_idle_pages(remote);
  remote->n_copied = copy_wanted_spans(remote);
  for (guint i = 0; i < remote->plan->len; i++) {
    Page *page = get_page(remote, i);
    page->copied = page->copy_offset < remote->n_copied ? page->wanted : (Span){0};
    if (page->copy_offset == remote->n_copied)
      page->idle_fetches = MAX_IDLE_FETCHES;
    *find_bucket(remote, page->address) = i + 1;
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
copy_whole_page(TlRemote *remote, Page *page)
{
  if (!copy_now(remote, page->address, remote->copies + remote->n_copied, PAGE_BYTES))
    return false;
  page->copied = (Span){0, PAGE_BYTES};
  page->copy_offset = remote->n_copied;
  remote->n_copied += PAGE_BYTES;
  return true;
}

static bool
read_within_page(TlRemote *remote, guint64 address, void *bytes, gsize size)
{
  Span span = {address % PAGE_BYTES, address % PAGE_BYTES + size};
  guint16 *bucket = find_bucket(remote, address - span.start);

  if (G_UNLIKELY(!*bucket)) {
    Page added = {.address = address - span.start, .wanted = span};
    if (remote->plan->len == MAX_PAGES)
      return copy_now(remote, address, bytes, size);
    if (!copy_whole_page(remote, &added))
      return false;
    g_array_append_val(remote->plan, added);
    *bucket = remote->plan->len;
  }

  Page *page = get_page(remote, *bucket - 1);
  if (G_UNLIKELY(span.start < page->copied.start || span.end > page->copied.end) &&
      !copy_whole_page(remote, page))
    return false;
  page->wanted = (Span){MIN(page->wanted.start, span.start), MAX(page->wanted.end, span.end)};
  page->idle_fetches = 0;
  memcpy(bytes, remote->copies + page->copy_offset + (span.start - page->copied.start), size);
  return true;
}

bool
tl_remote_read(TlRemote *remote, guint64 address, void *bytes, gsize size)
{
  /* Fields of a null pointer are not worth asking for. */
  if (address < PAGE_BYTES) {
    memset(bytes, 0, size);
    return false;
  }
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
