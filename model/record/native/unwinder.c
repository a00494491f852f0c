/* The kernel's own chain follows frame pointers, which most distributions' binaries lack. So the
 * stack is unwound from a copy by each binary's call frame information, and that chain only
 * continues it past the end of the copy. */
#include "record/native/unwinder.h"

#include "record/native/call-frames.h"

#define MAX_DEPTH 1024
#define MAX_RULES 32768

typedef struct {
  TlSiteFinder *finder;
  int pid;
  TlBuffer *sites;
} Walk;

void
tl_unwinder_clear(TlUnwinder *self)
{
  for (gsize i = 0; i < tl_buffer_count(&self->rules, Dwarf_Frame *); i++)
    free(tl_buffer_items(&self->rules, Dwarf_Frame *)[i]);
  tl_buffer_clear(&self->rules);
  tl_map_clear(&self->places);
}

static Dwarf_Frame *
find_rules(TlUnwinder *self, TlSite site)
{
  if (!site.module || !site.module->binary)
    return NULL;
  if (self->places.count >= MAX_RULES)
    tl_unwinder_clear(self);

  guint32 *place = tl_map_slot(&self->places, tl_site_key(site));
  if (!*place) {
    *tl_buffer_push(&self->rules, Dwarf_Frame *) =
        tl_binary_find_call_frame(site.module->binary, site.address);
    *place = tl_buffer_count(&self->rules, Dwarf_Frame *);
  }
  return tl_buffer_items(&self->rules, Dwarf_Frame *)[*place - 1];
}

/* Returns NULL for a return address that leads to no code, and so is none. */
static const TlSite *
add_site(const Walk *walk, guint64 address, bool is_interrupted)
{
  TlSite site = tl_site_finder_find(walk->finder, walk->pid, address - !is_interrupted);

  if (site.kind == TL_SITE_UNMAPPED && !is_interrupted)
    return NULL;
  return memcpy(tl_buffer_push(walk->sites, TlSite), &site, sizeof site);
}

/* Without it, the stack would hang under a false root. */
static void
mark_truncation(const Walk *walk)
{
  *tl_buffer_push(walk->sites, TlSite) = (TlSite){TL_SITE_TRUNCATION};
}

static void
follow_chain(const Walk *walk, const TlPerfSample *sample, gsize first)
{
  for (gsize i = first; i < sample->user_depth; i++)
    if (!add_site(walk, sample->user_chain[i], i == 0))
      return;
  if (sample->kernel_depth + sample->user_depth == PERF_MAX_STACK_DEPTH)
    mark_truncation(walk);
}

/* Follows the frame pointers through the copy as the kernel did, to find the place in its chain of
 * @frame's caller. Returns 0 if the chain does not pass through @frame. */
static gsize
find_caller_in_chain(const TlPerfSample *sample, const TlCallFrame *frame)
{
  TlCallFrame chained = tl_call_frame_of(sample);
  gsize place = 1;

  for (; chained.registers[TL_REGISTER_BP] != frame->registers[TL_REGISTER_BP]; place++)
    if (tl_call_frame_step_by_pointer(&chained) != TL_STEP_TAKEN)
      return 0;
  return place;
}

static void
unwind(TlUnwinder *self, const Walk *walk, const TlPerfSample *sample)
{
  TlCallFrame frame = tl_call_frame_of(sample);
  TlStep step = TL_STEP_TAKEN;

  for (gsize depth = 0; depth < MAX_DEPTH && step == TL_STEP_TAKEN; depth++) {
    const TlSite *site = add_site(walk, frame.registers[TL_REGISTER_IP], frame.is_interrupted);
    if (!site)
      return;

    Dwarf_Frame *rules = find_rules(self, *site);
    step = rules ? tl_call_frame_step(&frame, rules) : tl_call_frame_step_by_pointer(&frame);
  }

  gsize caller = step == TL_STEP_POINTS_PAST_COPY ? find_caller_in_chain(sample, &frame) : 0;
  if (caller)
    follow_chain(walk, sample, caller);
  else if (step != TL_STEP_NO_CALLER)
    mark_truncation(walk);
}

void
tl_unwinder_walk(TlUnwinder *self, TlSiteFinder *finder, int pid, const TlPerfSample *sample,
                 TlBuffer *sites)
{
  Walk walk = {finder, pid, sites};

  for (gsize i = 0; i < sample->kernel_depth; i++)
    *tl_buffer_push(sites, TlSite) =
        (TlSite){TL_SITE_KERNEL, NULL, sample->kernel_chain[i] - (i > 0)};

  /* During an exec, the registers are still those of the program that has gone. */
  if (sample->kernel_depth && sample->user_depth &&
      tl_site_finder_find(finder, pid, sample->user_chain[0]).kind == TL_SITE_UNMAPPED)
    return;
  if (sample->registers)
    unwind(self, &walk, sample);
  else
    follow_chain(&walk, sample, 0);
}
