#include "cuts.h"

#include "invariants.h"
#include "load/load.h"

#define ARGS                                                                                       \
  "(select group_concat(key || '=' || quote(coalesce(int_value, real_value, string_value)))"       \
  " from args where arg_set_id = r.arg_set_id)"
#define TID "(select tid from thread where utid = r.utid)"

/* With no ids, which count the rows. What ends has a second row, for what its end says. */
static const char rows_sql[] =
    "with recursive path(id, names) as (select null, '' union all select k.id, names || '>' ||"
    " f.name from path join stack k on k.parent_id is path.id join frame f on f.id = k.frame_id)"
    " select 'event', ts, cpu, name, " ARGS " from event r union all"
    " select 'slice', ts, name, category, 0 from slice union all"
    " select 'slice ends', ts, name, dur, " ARGS " from slice r where dur >= 0 union all"
    " select 'counter', ts, value, 0, 0 from counter union all"
    " select 'sched', ts, cpu, " TID ", 0 from sched r union all"
    " select 'sched ends', ts, cpu, dur, end_state from sched where dur >= 0 union all"
    " select 'state', ts, state, " TID ", 0 from thread_state r union all"
    " select 'sample', ts, " TID ", weight || unit, (select names from path where id = stack_id)"
    " from sample r";

static GStrv
list_rows(TlTrace *trace)
{
  g_autofree char *rows = test_query(trace, rows_sql);

  test_assert_invariants(trace);
  return g_strsplit(rows, "\n", -1);
}

/* Each row of the whole accounts for one of the part. */
static void
assert_subset(GStrv part, GStrv whole, gsize size, guint n_exceptions)
{
  g_autofree bool *taken = g_new0(bool, g_strv_length(whole) + 1);

  for (GStrv row = part; *row; row++) {
    gsize at = 0;

    while (whole[at] && (taken[at] || !g_str_equal(whole[at], *row)))
      at++;
    if (!whole[at] && n_exceptions-- == 0)
      g_error("a cut at byte %zu invents the row %s", size, *row);
    taken[at] = true;
  }
}

static TlTrace *
load_part(const TestCuts *cuts, gsize size)
{
  const char *file = test_write_file(cuts->file ? cuts->file : "cut", cuts->bytes, size);
  TlLoadInput input = {cuts->folder ? test_path(cuts->folder) : file};
  g_autoptr(GError) error = NULL;
  TlTrace *trace = tl_load(&input, 1, NULL, NULL, &error);

  g_assert_true(trace ? !error : !strchr(error->message, '\n'));
  return trace;
}

void
test_cut_everywhere(const TestCuts *cuts)
{
  gsize whole_size = cuts->size < 0 ? strlen(cuts->bytes) : (gsize)cuts->size;
  g_autoptr(TlTrace) whole = load_part(cuts, whole_size);
  g_auto(GStrv) all_rows = list_rows(whole);
  g_autoptr(GRegex) looks_whole =
      g_regex_new(cuts->looks_whole ? cuts->looks_whole : "(*FAIL)",
                  G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, G_REGEX_MATCH_DEFAULT, NULL);
  guint most = 0;

  for (gsize size = 1; size < whole_size; size++) {
    g_autoptr(TlTrace) trace = load_part(cuts, size);
    g_auto(GStrv) rows = trace ? list_rows(trace) : g_new0(char *, 1);
    bool unseen = g_regex_match_full(looks_whole, cuts->bytes, size, 0, 0, NULL, NULL);

    assert_subset(rows, all_rows, size, unseen && cuts->last_value_can_be_short);
    if (trace && !unseen && trace->n_problems == 0)
      g_error("a cut at byte %zu is not reported", size);
    if (g_strv_length(rows) < most)
      g_error("a cut at byte %zu loses rows that an earlier one keeps", size);
    if (!unseen || !cuts->last_value_can_be_short)
      most = g_strv_length(rows);
    if (cuts->check)
      cuts->check(trace, size, cuts->data);
  }
  test_write_file(cuts->file ? cuts->file : "cut", cuts->bytes, whole_size);
  g_assert_cmpuint(most, >, 0);
}
