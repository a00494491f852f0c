/* The library that a recorded program loads for Intel's JIT profiling API.
 *
 * An event is one append to a file that is opened for it alone. With no lock, buffer or lasting
 * descriptor, there is nothing for a thread, a fork, a crash or a stray close() to break. */
#include "collector-file.h"
#include "intel-api.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#define MAX_TEXT_SIZE 65536
#define MAX_LINES (1U << 20)
#define N_TEXTS 3

typedef struct {
  TlCollectorRecord record;
  const TlIntelLine *lines;
  const char *texts[N_TEXTS];
} Event;

/* A copy, since the program can change its environment. */
static char folder[PATH_MAX];

__attribute__((constructor)) static void
find_folder(void)
{
  const char *value = secure_getenv(TL_COLLECTOR_FOLDER_VARIABLE);

  if (value && strlen(value) < sizeof folder)
    memcpy(folder, value, strlen(value) + 1);
}

static bool
append(const struct iovec *parts, int n_parts, size_t size)
{
  char path[sizeof folder + sizeof "/-2147483648"];

  snprintf(path, sizeof path, "%s/%d", folder, (int)getpid());

  int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (fd < 0)
    return false;

  bool is_whole = TEMP_FAILURE_RETRY(writev(fd, parts, n_parts)) == (ssize_t)size;
  close(fd);
  return is_whole;
}

static bool
write_event(Event event)
{
  TlCollectorRecord *record = &event.record;
  struct iovec parts[2 + 2 * N_TEXTS];
  int n_parts = 0;
  struct timespec now;

  if (!event.lines)
    record->n_lines = 0;
  if (record->n_lines > MAX_LINES)
    record->n_lines = MAX_LINES;
  parts[n_parts++] = (struct iovec){record, sizeof *record};
  parts[n_parts++] = (struct iovec){(void *)event.lines, record->n_lines * sizeof *event.lines};
  for (int i = 0; i < N_TEXTS; i++) {
    const char *text = event.texts[i] ? event.texts[i] : "";

    parts[n_parts++] = (struct iovec){(void *)text, strnlen(text, MAX_TEXT_SIZE)};
    parts[n_parts++] = (struct iovec){(void *)"", 1};
  }
  for (int i = 0; i < n_parts; i++)
    record->record_size += parts[i].iov_len;

  clock_gettime(CLOCK_MONOTONIC, &now);
  record->time = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
  return append(parts, n_parts, record->record_size);
}

/* The API's structures share these members, at different offsets. */
#define EVENT_OF(kind, method)                                                                     \
  (Event)                                                                                          \
  {                                                                                                \
    .record = {.type = (kind),                                                                     \
               .id = (method)->id,                                                                 \
               .address = (uintptr_t)(method)->address,                                            \
               .size = (method)->size,                                                             \
               .n_lines = (method)->n_lines},                                                      \
    .lines = (method)->lines, .texts = {(method)->name, (method)->file},                           \
  }

static bool
take_event(unsigned type, const void *data)
{
  Event event;

  switch (type) {
  case TL_INTEL_LOAD:
    return write_event(EVENT_OF(type, (const TlIntelLoad *)data));
  case TL_INTEL_UPDATE:
    /* It need not set its texts. */
    event = EVENT_OF(type, (const TlIntelLoad *)data);
    return write_event((Event){event.record, event.lines});
  case TL_INTEL_LOAD_V2:
  case TL_INTEL_LOAD_V3:
    event = EVENT_OF(TL_INTEL_LOAD, (const TlIntelLoadV2 *)data);
    event.texts[N_TEXTS - 1] = ((const TlIntelLoadV2 *)data)->module;
    return write_event(event);
  case TL_INTEL_INLINE:
    event = EVENT_OF(type, (const TlIntelInline *)data);
    event.record.parent_id = ((const TlIntelInline *)data)->parent_id;
    return write_event(event);
  case TL_INTEL_UNLOAD:
    return write_event((Event){.record = {.type = type, .id = *(const uint32_t *)data}});
  default:
    return type == TL_INTEL_UPDATE_V2;
  }
}

unsigned
Initialize(void)
{
  return *folder != '\0';
}

unsigned
NotifyEvent(unsigned type, const void *data)
{
  int saved_errno = errno;
  bool taken = type == TL_INTEL_SHUTDOWN || (*folder && data && take_event(type, data));

  errno = saved_errno;
  return taken;
}
