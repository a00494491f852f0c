/* What was lost, skipped or repaired. */
#include "build/builder-private.h"

#include <glib/gi18n-lib.h>

/* Messages can quote the trace, so a hostile one could make any number of them. */
#define MAX_MESSAGES 200

static TlProblem *
find_problem(TlBuilder *builder, const char *kind, const char *message)
{
  g_autofree char *key = g_strconcat(kind, " ", message, NULL);
  TlProblem *problem = g_hash_table_lookup(builder->problems, key);
  const char *overflow = _("There are more problems of this kind than can be listed.");

  if (problem)
    return problem;
  if (g_hash_table_size(builder->problems) >= MAX_MESSAGES && message != overflow)
    return find_problem(builder, kind, overflow);

  problem = g_new0(TlProblem, 1);
  problem->kind = tl_builder_keep(builder, kind, strlen(kind) + 1);
  problem->message = tl_builder_keep(builder, message, strlen(message) + 1);
  g_hash_table_insert(builder->problems, g_steal_pointer(&key), problem);
  return problem;
}

void
tl_builder_problem(TlBuilder *builder, const char *kind, guint64 count, const char *format, ...)
{
  if (count == 0)
    return;

  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);

  g_autofree char *message = g_utf8_make_valid(raw, -1);
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builder->problem_lock);
  TlProblem *problem = find_problem(builder, kind, message);
  problem->count += MIN(count, G_MAXINT64 - problem->count);
}

void
tl_builder_report_bad_time(TlBuilder *builder)
{
  tl_builder_problem(builder, "time_out_of_range", 1,
                     _("Rows whose time is more than 146 years from zero were left out."));
}

void
tl_builder_mark_loss(TlBuilder *builder, gint64 ts, gint32 cpu)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&builder->problem_lock);

  if (!__builtin_add_overflow(ts, builder->scope.shift, &ts))
    *tl_buffer_push(&builder->losses, TlLoss) = (TlLoss){ts, cpu};
}

static int
compare_problems(const void *a, const void *b)
{
  const TlProblem *first = a;
  const TlProblem *second = b;
  int by_kind = strcmp(first->kind, second->kind);

  return by_kind ? by_kind : strcmp(first->message, second->message);
}

static int
compare_losses(const void *a, const void *b)
{
  const TlLoss *first = a;
  const TlLoss *second = b;

  if (first->ts != second->ts)
    return first->ts < second->ts ? -1 : 1;
  return (first->cpu > second->cpu) - (first->cpu < second->cpu);
}

void
tl_finish_problems(TlBuilder *builder)
{
  TlTrace *trace = builder->trace;
  TlProblem *problems =
      tl_arena_alloc(trace->arena, g_hash_table_size(builder->problems) * sizeof *problems);
  GHashTableIter iter;
  gpointer problem;

  g_hash_table_iter_init(&iter, builder->problems);
  while (g_hash_table_iter_next(&iter, NULL, &problem))
    problems[trace->n_problems++] = *(TlProblem *)problem;
  qsort(problems, trace->n_problems, sizeof *problems, compare_problems);
  trace->problems = problems;

  TlLoss *losses = tl_builder_keep(builder, builder->losses.data, builder->losses.size);
  trace->n_losses = tl_buffer_count(&builder->losses, TlLoss);
  for (guint32 i = 0; i < trace->n_losses; i++)
    losses[i].ts = CLAMP(losses[i].ts, trace->start, trace->end);
  qsort(losses, trace->n_losses, sizeof *losses, compare_losses);
  trace->losses = losses;
}
