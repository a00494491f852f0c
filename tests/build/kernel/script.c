#include "script.h"

#include "formats/text/lines.h"

static gint64
next_number(TlSpan *line)
{
  TlSpan word;
  gint64 number = 0;

  g_assert_true(tl_span_next_word(line, &word) && tl_span_to_int(word, &number));
  return number;
}

static void
add_field(TlArgsWriter *args, TlSpan field, TlRecord *record)
{
  TlSpan key = {0};
  TlSpan value = {0};
  gint64 number;

  g_assert_true(tl_span_split(field, "=", &key, &value));
  if (!tl_span_to_int(value, &number))
    tl_args_add_string(args, key.text, key.size, value.text, value.size);
  else if (tl_span_is(key, "@tid"))
    record->tid = number;
  else
    tl_args_add_integer(args, key.text, key.size, TL_ARG_INT, number);
}

static void
add_line(TlRecordStream *stream, TlSpan line)
{
  TlRecord record = {.tid = TL_NO_ID, .pid = TL_NO_ID};
  TlSpan word = {0};

  record.ts = next_number(&line);
  record.cpu = (gint32)next_number(&line);
  g_assert_true(tl_span_next_word(&line, &word));
  record.type = tl_record_stream_type(stream, word.text, word.size);
  while (tl_span_next_word(&line, &word))
    add_field(tl_record_stream_args(stream), word, &record);
  record.args = tl_args_end(tl_record_stream_args(stream));
  tl_record_stream_add(stream, &record);
}

TlTrace *
test_run_scripts(const TestScript *scripts, gsize n_scripts)
{
  g_autoptr(TlBuilder) builder = tl_builder_new();
  g_autoptr(TlRecords) records = tl_records_new(builder);
  g_autoptr(GError) error = NULL;

  tl_builder_begin_source(builder, "script", 0);
  for (gsize i = 0; i < n_scripts; i++) {
    TlRecordStream *stream = tl_records_new_stream(records, &scripts[i].tracer);
    TlSpan rest = tl_span(scripts[i].lines);

    for (TlSpan line; tl_span_next_line(&rest, &line);)
      add_line(stream, line);
  }
  g_assert_true(tl_records_finish(records, NULL, &error));

  TlTrace *trace = tl_builder_finish(builder, NULL, &error);
  g_assert_no_error(error);
  return trace;
}

TlTrace *
test_run_script(TlTracerKind kind, const char *lines)
{
  return test_run_scripts(&(TestScript){{.kind = kind}, lines}, 1);
}
