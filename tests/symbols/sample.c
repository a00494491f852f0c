#include "sample.h"

#include "sample-library.h"
#include "traces.h"

#include <dlfcn.h>

static Sample sample;

static guint64
linker_address(const void *address)
{
  Dl_info info;

  g_assert_true(dladdr(address, &info));
  return (const char *)address - (const char *)info.dli_fbase;
}

static int
probe(int outer_line, int middle_line, int inner_line)
{
  sample.after_probe = linker_address(__builtin_return_address(0));
  return g_snprintf(sample.probe_frames, sizeof sample.probe_frames,
                    "sample_outer:%d middle:%d inner:%d", outer_line, middle_line, inner_line);
}

const Sample *
sample_get(void)
{
  void *library = dlopen(SAMPLE_PATH, RTLD_NOW);
  int (*outer)(SampleProbe *) = dlsym(library, "sample_outer");

  outer(probe);
  sample.outer = linker_address(outer);
  sample.cpp = linker_address(dlsym(library, "_ZN4shop4Cart5totalEv"));
  sample.data = linker_address(dlsym(library, "sample_data"));
  dlclose(library);
  return &sample;
}

void
sample_run(const char *format, ...)
{
  va_list arguments;
  g_autoptr(GError) error = NULL;
  int status;

  va_start(arguments, format);
  g_autofree char *command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (g_spawn_command_line_sync(command, NULL, NULL, &status, &error))
    g_spawn_check_wait_status(status, &error);
  g_assert_no_error(error);
}

const char *
sample_copy(const char *input, const char *options, const char *relative_path)
{
  const char *path = test_write_file(relative_path, "", 0);

  sample_run("objcopy %s '%s' '%s'", options, input, path);
  return path;
}
