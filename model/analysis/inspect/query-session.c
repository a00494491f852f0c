#include "analysis/inspect/query-session.h"

#include "sql/database.h"

struct TlQuerySession {
  GMutex lock;
  /* Opened by the first query. */
  TlDatabase *database;
};

typedef enum {
  BY_TRACK,
  BY_THREAD,
  BY_THREAD_OR_CPU,
} Choice;

static const struct {
  const char *name;
  bool has_duration;
  Choice choice;
} tables[] = {
    {"slice", true, BY_TRACK},          {"sched", true, BY_THREAD_OR_CPU},
    {"thread_state", true, BY_THREAD},  {"counter", false, BY_TRACK},
    {"event", false, BY_THREAD_OR_CPU}, {"sample", false, BY_THREAD_OR_CPU},
};

TlQuerySession *
tl_query_session_new(void)
{
  TlQuerySession *session = g_atomic_rc_box_new0(TlQuerySession);

  g_mutex_init(&session->lock);
  return session;
}

TlQuerySession *
tl_query_session_ref(TlQuerySession *session)
{
  return g_atomic_rc_box_acquire(session);
}

static void
clear_session(gpointer data)
{
  TlQuerySession *session = data;

  g_clear_pointer(&session->database, tl_database_free);
  g_mutex_clear(&session->lock);
}

void
tl_query_session_unref(TlQuerySession *session)
{
  g_atomic_rc_box_release_full(session, clear_session);
}

/* SQL's number for an id is lower by @bias. */
static void
append_ids(GString *sql, const char *column, const bool *chosen, guint32 limit, guint32 bias)
{
  const char *separator = "";

  g_string_append_printf(sql, "%s IN (", column);
  for (guint32 id = 1; id < limit; id++) {
    if (chosen[id]) {
      g_string_append_printf(sql, "%s%u", separator, id - bias);
      separator = ",";
    }
  }
  g_string_append_c(sql, ')');
}

static void
append_choice(GString *sql, const TlScope *scope, Choice choice)
{
  const char *separator = "";

  if (choice == BY_TRACK) {
    append_ids(sql, "track_id", scope->tracks, scope->trace->track_limit, 0);
    return;
  }
  append_ids(sql, "utid", scope->threads, scope->trace->thread_limit, TL_IDLE_UTID);
  if (scope->threads[0])
    g_string_append(sql, " OR utid IS NULL");
  if (choice == BY_THREAD)
    return;

  g_string_append(sql, " OR cpu IN (");
  for (gsize i = 0; i < scope->cpus.capacity; i++) {
    if (scope->cpus.entries[i].used) {
      g_string_append_printf(sql, "%s%d", separator, (gint32)scope->cpus.entries[i].key);
      separator = ",";
    }
  }
  g_string_append_c(sql, ')');
}

static void
append_range(GString *sql, const TlScope *scope, bool has_duration)
{
  g_string_append_printf(sql, " WHERE ts < %" G_GINT64_FORMAT " AND (ts >= %" G_GINT64_FORMAT,
                         tl_scope_limit(scope), scope->from);
  if (has_duration)
    g_string_append_printf(sql, " OR dur < 0 OR ts + dur > %" G_GINT64_FORMAT, scope->from);
  g_string_append_c(sql, ')');
}

static char *
define_views(const TlScope *scope)
{
  GString *sql = g_string_new(NULL);

  g_string_printf(sql,
                  "DROP VIEW IF EXISTS temp.selection; CREATE TEMP VIEW selection AS SELECT "
                  "%" G_GINT64_FORMAT " AS start_ts, %" G_GINT64_FORMAT " AS end_ts",
                  scope->from, scope->to);
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    const char *name = tables[i].name;

    g_string_append_printf(sql,
                           "; DROP VIEW IF EXISTS temp.selected_%s"
                           "; CREATE TEMP VIEW selected_%s AS SELECT * FROM %s",
                           name, name, name);
    if (scope->ranged)
      append_range(sql, scope, tables[i].has_duration);
    if (scope->ranged && scope->tracks) {
      append_choice(g_string_append(sql, " AND ("), scope, tables[i].choice);
      g_string_append_c(sql, ')');
    }
  }
  return g_string_free(sql, FALSE);
}

TlResult *
tl_query_session_run(TlQuerySession *session, const TlScope *scope, const char *sql,
                     GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
  g_autofree char *views = define_views(scope);

  if (!session->database)
    session->database = tl_database_new(scope->trace, error);
  if (!session->database)
    return NULL;

  g_autoptr(TlResult) defined = tl_database_run(session->database, views, 0, cancellable, error);
  return defined ? tl_database_run(session->database, sql, TL_MAX_QUERY_ROWS, cancellable, error)
                 : NULL;
}

bool
tl_query_follows_selection(const char *sql)
{
  return g_regex_match_simple("\\bselect(ion|ed_\\w+)\\b", sql, G_REGEX_CASELESS, 0) &&
         !g_regex_match_simple("\\b(create|drop|into|update|delete)\\b", sql, G_REGEX_CASELESS, 0);
}
