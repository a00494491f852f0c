#include "base/units.h"
#include "loading.h"
#include "sql/database.h"
#include "store/describe.h"

#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>

/* JSON */

static JsonArray *
sources_as_json(const TlTrace *trace)
{
  JsonArray *array = json_array_new();

  for (guint32 i = 0; i < trace->n_sources; i++) {
    JsonObject *object = json_object_new();

    json_object_set_string_member(object, "name", trace->sources[i].name);
    json_object_set_string_member(object, "format", trace->sources[i].format);
    json_array_add_object_element(array, object);
  }
  return array;
}

static JsonObject *
counts_as_json(const TlResult *counts)
{
  JsonObject *object = json_object_new();

  for (gsize i = 0; i < counts->n_rows; i++) {
    const TlValue *row = tl_result_row(counts, i);
    json_object_set_int_member(object, row[0].text, row[1].integer);
  }
  return object;
}

static JsonArray *
problems_as_json(const TlTrace *trace)
{
  JsonArray *array = json_array_new();

  for (guint32 i = 0; i < trace->n_problems; i++) {
    JsonObject *object = json_object_new();

    json_object_set_string_member(object, "kind", trace->problems[i].kind);
    json_object_set_int_member(object, "count", (gint64)trace->problems[i].count);
    json_object_set_string_member(object, "message", trace->problems[i].message);
    json_array_add_object_element(array, object);
  }
  return array;
}

static void
set_time_member(JsonObject *object, const char *name, const TlTrace *trace, gint64 time)
{
  if (trace->timed)
    json_object_set_int_member(object, name, time);
  else
    json_object_set_null_member(object, name);
}

static bool
print_json(GOutputStream *output, const TlTrace *trace, const TlResult *counts, GError **error)
{
  g_autoptr(JsonObject) object = json_object_new();
  g_autofree char *formats = tl_describe_formats(trace);

  json_object_set_string_member(object, "format", formats);
  json_object_set_array_member(object, "sources", sources_as_json(trace));
  set_time_member(object, "start", trace, trace->start);
  set_time_member(object, "end", trace, trace->end);
  set_time_member(object, "duration", trace, trace->end - trace->start);
  json_object_set_object_member(object, "tables", counts_as_json(counts));
  json_object_set_array_member(object, "problems", problems_as_json(trace));

  g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
  g_autofree char *json = json_to_string(root, TRUE);
  g_autoptr(GString) text = g_string_new(NULL);

  /* json-glib leaves C1 and bidirectional controls as they are. */
  tl_append_printable_lines(text, json);
  return g_output_stream_printf(output, NULL, NULL, error, "%s\n", text->str);
}

/* Rows */

static void
add_fact(TlResult *facts, const char *name, TlValue value)
{
  tl_result_add(facts, (TlValue[]){tl_value_text(name), value});
}

static TlResult *
list_facts(const TlTrace *trace, const TlResult *counts, bool for_reading)
{
  TlResult *facts = tl_result_new((const char *[]){"name", "value", NULL});
  g_autofree char *formats = tl_describe_formats(trace);

  add_fact(facts, "format", tl_value_text(formats));
  if (trace->timed) {
    gint64 duration = trace->end - trace->start;
    TlQuantity readable = tl_format_duration((double)duration);

    add_fact(facts, "start", tl_value_integer(trace->start));
    add_fact(facts, "end", tl_value_integer(trace->end));
    add_fact(facts, "duration",
             for_reading ? tl_value_text(readable.text) : tl_value_integer(duration));
  }
  for (gsize i = 0; i < counts->n_rows; i++)
    tl_result_add(facts, tl_result_row(counts, i));
  for (guint32 i = 0; i < trace->n_problems; i++) {
    g_autofree char *name = g_strconcat("problem.", trace->problems[i].kind, NULL);
    add_fact(facts, name, tl_value_integer((gint64)trace->problems[i].count));
  }
  return facts;
}

static bool
run_info(const TlInvocation *invocation, GError **error)
{
  g_autoptr(TlTrace) trace = tl_invocation_load(invocation, error);
  if (!trace)
    return false;

  g_autoptr(TlResult) counts = tl_sql_count_rows(trace);
  if (invocation->format == TL_ROWS_JSON)
    return print_json(invocation->output, trace, counts, error) || tl_output_error(error);

  g_autoptr(TlResult) facts = list_facts(trace, counts, invocation->format == TL_ROWS_TABLE);
  return tl_invocation_print(invocation, facts, error);
}

const TlCommand tl_command_info = {
    .name = "info",
    .arguments = N_("TRACE…"),
    .summary = N_("Print a trace’s format, time span, row counts and problems"),
    .prints_rows = true,
    .run = run_info,
};
