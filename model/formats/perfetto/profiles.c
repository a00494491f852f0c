#include "formats/perfetto/profiles.h"

#include "formats/json/v8.h"
#include "formats/perfetto/annotations.h"

struct TlPfProfiles {
  GPtrArray *all;
  /* The places in @all by key, from 1. */
  TlMap numbers;
};

TlPfProfiles *
tl_pf_profiles_new(void)
{
  TlPfProfiles *profiles = g_new0(TlPfProfiles, 1);

  profiles->all = g_ptr_array_new_with_free_func((GDestroyNotify)tl_v8_profile_free);
  return profiles;
}

void
tl_pf_profiles_free(TlPfProfiles *profiles)
{
  g_ptr_array_unref(profiles->all);
  tl_map_clear(&profiles->numbers);
  g_free(profiles);
}

bool
tl_pf_read_profile(TlPfImporter *importer, TlWire event, const char *name, TlKey key, TlUtid utid)
{
  TlPfProfiles *profiles = importer->profiles;
  const TlPfClock *clock = importer->clock;
  bool starts = g_str_equal(name, "Profile");

  if (!clock || !(starts || g_str_equal(name, "ProfileChunk")))
    return false;

  TlJsonScanner *scanner = tl_pf_scan_json_argument(importer, event, "data");
  if (!scanner && !starts)
    return false;

  guint32 *number = tl_map_slot(&profiles->numbers, key);
  if (!*number) {
    g_ptr_array_add(profiles->all, tl_v8_profile_new(importer->builder));
    *number = profiles->all->len;
  }
  tl_v8_profile_read_event(profiles->all->pdata[*number - 1], scanner,
                           tl_pf_clock_convert(clock, importer->ticks), utid, starts);
  return true;
}

void
tl_pf_finish_profiles(TlPfImporter *importer)
{
  for (guint i = 0; i < importer->profiles->all->len; i++)
    tl_v8_profile_finish(importer->profiles->all->pdata[i]);
}
