#include "record/native/naming.h"

#include "base/map.h"
#include "symbols/kernel-symbols.h"

#include <glib/gi18n-lib.h>

struct TlNaming {
  TlRecording *recording;
  TlJit *jit;
  bool has_advised_jit;
  /* NULL until the first sample in the kernel. */
  TlKernelSymbols *kernel;

  guint generation;
  /* From a site's key to one more than the place in @frames of its ids, which end in 0. */
  TlMap places;
  TlBuffer frames;
};

/* Appends to the frames an id for each of @source, or else that of @bare; and a 0. */
static void
add_frames(TlNaming *self, TlSourceFrames source, TlRecordedFrame bare)
{
  if (source.count == 0)
    *tl_buffer_push(&self->frames, guint32) = tl_recording_frame(self->recording, &bare);
  for (guint i = 0; i < source.count; i++) {
    const TlSourceFrame *it = &source.frames[i];

    *tl_buffer_push(&self->frames, guint32) =
        tl_recording_frame(self->recording, &(TlRecordedFrame){it->function, bare.module, it->file,
                                                               it->line, bare.address});
  }
  *tl_buffer_push(&self->frames, guint32) = 0;
}

static void
name_in_kernel(TlNaming *self, guint64 address)
{
  const char *module;

  if (!self->kernel)
    self->kernel = tl_kernel_symbols_new("/proc/kallsyms");

  const char *name = tl_kernel_symbols_find(self->kernel, address, &module);
  add_frames(self, (TlSourceFrames){0}, (TlRecordedFrame){name, module, .address = address});
}

static void
name_in_module(TlNaming *self, TlSite site)
{
  TlBinary *binary = site.module->binary;

  add_frames(self, binary ? tl_binary_resolve(binary, site.address) : (TlSourceFrames){0},
             (TlRecordedFrame){.module = site.module->path,
                               .address = site.address,
                               .build_id = &site.module->build_id,
                               .load_bias = site.load_bias});
}

static guint32
extend_stack(TlNaming *self, guint32 stack, gsize place)
{
  for (const guint32 *frame = tl_buffer_items(&self->frames, guint32) + place; *frame; frame++)
    stack = tl_recording_stack(self->recording, stack, *frame);
  return stack;
}

static guint32
call_fixed(TlNaming *self, guint32 stack, TlSite site)
{
  guint32 *place = tl_map_slot(&self->places, tl_site_key(site));

  if (!*place) {
    *place = tl_buffer_count(&self->frames, guint32) + 1;
    if (site.module)
      name_in_module(self, site);
    else if (site.kind == TL_SITE_KERNEL)
      name_in_kernel(self, site.address);
    else
      add_frames(self, (TlSourceFrames){0}, (TlRecordedFrame){TL_TRUNCATION_NAME});
  }
  return extend_stack(self, stack, *place - 1);
}

static void
advise_jit(TlNaming *self)
{
  tl_recording_count_problem(self->recording, "generated_code", !self->has_advised_jit,
                             _("Code that was generated at run time has no names. Record with "
                               "--jit to name it."));
  self->has_advised_jit = true;
}

/* Its name depends on the time, so it is not kept. */
static guint32
call_generated(TlNaming *self, guint32 stack, TlSite site)
{
  gsize place = tl_buffer_count(&self->frames, guint32);
  const char *module = site.kind == TL_SITE_GENERATED ? TL_JIT_MODULE : NULL;
  TlSourceFrames source = {0};

  if (self->jit)
    source = tl_jit_resolve(self->jit, site.address, &module);
  else if (site.kind == TL_SITE_GENERATED)
    advise_jit(self);
  add_frames(self, source, (TlRecordedFrame){.module = module, .address = site.address});
  stack = extend_stack(self, stack, place);
  self->frames.size = place * sizeof(guint32);
  return stack;
}

static bool
is_fixed(TlSite site)
{
  return site.kind != TL_SITE_GENERATED && site.kind != TL_SITE_UNMAPPED;
}

static gsize
count_sites(gsize size)
{
  return (size - sizeof(TlUnnamedSample)) / sizeof(TlSite);
}

static void
name_and_add(const void *bytes, gsize size, gpointer data)
{
  TlNaming *self = data;
  const TlUnnamedSample *unnamed = bytes;
  TlRecordedSample sample = unnamed->sample;

  if (self->generation != tl_recording_get_generation(self->recording)) {
    self->generation = tl_recording_get_generation(self->recording);
    tl_map_clear(&self->places);
    self->frames.size = 0;
  }
  for (gsize i = count_sites(size); i > 0; i--) {
    TlSite site = unnamed->sites[i - 1];

    sample.stack = (is_fixed(site) ? call_fixed : call_generated)(self, sample.stack, site);
  }
  tl_recording_add_sample(self->recording, &sample);
}

void
tl_naming_add(TlNaming *self, const TlUnnamedSample *unnamed, gsize size)
{
  bool has_generated = false;

  for (gsize i = 0; i < count_sites(size); i++)
    has_generated |= !is_fixed(unnamed->sites[i]);

  if (has_generated && self->jit)
    tl_jit_submit(self->jit, unnamed->sample.pid, unnamed->sample.ts, unnamed, size);
  else
    name_and_add(unnamed, size, self);
}

static void
count_problem(const char *kind, guint64 count, const char *message, gpointer self)
{
  tl_recording_count_problem(((TlNaming *)self)->recording, kind, count, message);
}

TlNaming *
tl_naming_new(TlRecording *recording, bool names_generated_code, GError **error)
{
  g_autofree TlNaming *self = g_new0(TlNaming, 1);

  self->recording = recording;
  if (names_generated_code &&
      !(self->jit = tl_jit_new(&(TlJitCallbacks){name_and_add, count_problem, self}, error)))
    return NULL;
  return g_steal_pointer(&self);
}

void
tl_naming_catch_up(TlNaming *self)
{
  if (self->jit)
    tl_recording_hold_samples(self->recording, tl_jit_catch_up(self->jit));
}

void
tl_naming_finish(TlNaming *self)
{
  if (self->jit)
    tl_jit_finish(self->jit);
  tl_naming_catch_up(self);
  g_clear_pointer(&self->jit, tl_jit_free);
  g_clear_pointer(&self->kernel, tl_kernel_symbols_free);
  tl_map_clear(&self->places);
  tl_buffer_clear(&self->frames);
  g_free(self);
}

TlJit *
tl_naming_get_jit(TlNaming *self)
{
  return self->jit;
}
