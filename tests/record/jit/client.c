/* Usage: jit-client intel|jitdump|perf-map
 *
 * A runtime for x86-64 that spends 75% of its time in "heavy" and 25% in "light". They take turns
 * at one address, except in a perf map, which has no times. */
#include "jitdump-writer.h"
#include "record/clock.h"
#include "record/jit/intel-api.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_SIZE 4096
/* A virtual machine that its host pauses counts CPU time but takes no samples. With short turns,
 * that costs a function little. */
#define N_ROUNDS 24
#define LIGHT_TIME G_GINT64_CONSTANT(10000000)

/* Counts its argument down: dec %rdi; jnz to the start; ret. */
static const guint8 loop[] = {0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3};

static void
run(void *code, gint64 duration)
{
  gint64 end = tl_read_clock(CLOCK_THREAD_CPUTIME_ID) + duration;

  memcpy(code, loop, sizeof loop);
  while (tl_read_clock(CLOCK_THREAD_CPUTIME_ID) < end)
    ((void (*)(long))code)(200000);
}

static FILE *
open_file(const char *mode)
{
  bool is_map = g_str_equal(mode, "perf-map");
  g_autofree char *path = is_map ? g_strdup_printf("/tmp/perf-%d.map", getpid())
                                 : g_strdup_printf("jit-%d.dump", getpid());
  FILE *file = fopen(path, "w+");

  if (is_map)
    printf("%d\n", getpid());
  else if (mmap(NULL, PAGE_SIZE, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(file), 0) == MAP_FAILED)
    g_error("Cannot map %s", path);
  return file;
}

int
main(int argc, char **argv)
{
  char *page =
      mmap(NULL, PAGE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  unsigned (*notify)(unsigned, const void *) =
      dlsym(dlopen(g_getenv("INTEL_JIT_PROFILER64"), RTLD_NOW), "NotifyEvent");
  FILE *file = g_str_equal(argv[1], "intel") ? NULL : open_file(argv[1]);
  g_autoptr(GString) dump = g_str_equal(argv[1], "jitdump") ? dump_new(0) : NULL;

  for (guint32 i = 0; i < 2 * N_ROUNDS; i++) {
    const char *name = i % 2 ? "light" : "heavy";
    char *code = file && !dump ? page + (gsize)64 * i : page;

    if (dump) {
      dump_load(dump, tl_read_clock(CLOCK_MONOTONIC), GPOINTER_TO_SIZE(code), sizeof loop, name);
    } else if (file) {
      fprintf(file, "%p %zx %s\n", code, sizeof loop, name);
      fflush(file);
    } else {
      notify(TL_INTEL_LOAD, &(TlIntelLoad){i + 1, name, code, sizeof loop});
    }
    run(code, i % 2 ? LIGHT_TIME : 3 * LIGHT_TIME);
  }

  /* As late as it can be. */
  if (dump)
    fwrite(dump->str, 1, dump->len, file);
  return file ? fclose(file) : 0;
}
