#include "hostile.h"

#include "traces.h"

#include <stdbool.h>

/* With ` for each quote, $ for the hostile text, and # for the digits that scale a time. */
static const char template[] =
    "{`traceEvents`:["
    "{`ph`:`M`,`pid`:1,`name`:`process_name`,`args`:{`name`:`=$`}},"
    "{`ph`:`M`,`pid`:1,`name`:`process_labels`,`args`:{`labels`:`=$`}},"
    "{`ph`:`M`,`pid`:1,`tid`:2,`name`:`thread_name`,`args`:{`name`:`+$`}},"
    "{`ph`:`M`,`pid`:1,`tid`:3,`name`:`thread_name`,`args`:{`name`:`@$`}},"
    "{`ph`:`X`,`pid`:1,`tid`:2,`ts`:1#,`dur`:8#,`name`:`=$`,`cat`:`@$`,`args`:{`-$`:`=$`}},"
    "{`ph`:`X`,`pid`:1,`tid`:2,`ts`:2#,`dur`:6#,`name`:`-$`,`cat`:`+$`,`sf`:2},"
    "{`ph`:`X`,`pid`:1,`tid`:3,`ts`:3#,`dur`:4#,`name`:` =$`},"
    "{`ph`:`i`,`pid`:1,`tid`:3,`ts`:8#,`name`:`\\`=$`},"
    "{`ph`:`s`,`pid`:1,`tid`:2,`ts`:2#,`name`:`=$`,`cat`:`=$`,`id`:1},"
    "{`ph`:`f`,`pid`:1,`tid`:3,`ts`:4#,`name`:`=$`,`cat`:`=$`,`id`:1,`bp`:`e`},"
    "{`ph`:`b`,`pid`:1,`tid`:3,`ts`:2#,`name`:`+$`,`cat`:`=$`,`id`:`=$`},"
    "{`ph`:`C`,`pid`:1,`ts`:1#,`name`:`@$`,`args`:{`=$`:1}},"
    "{`ph`:`C`,`pid`:1,`ts`:5#,`name`:`@$`,`args`:{`=$`:2}},"
    "{`ph`:`$`,`pid`:1,`ts`:5#,`name`:`=$`},"
    "{`ph`:`P`,`pid`:1,`tid`:2,`ts`:1#,`id`:1,`name`:`Profile`,`args`:{`data`:{`startTime`:1#}}},"
    "{`ph`:`P`,`pid`:1,`tid`:2,`ts`:9#,`id`:1,`name`:`ProfileChunk`,`args`:{`data`:{`cpuProfile`:{"
    "`nodes`:[{`id`:1,`callFrame`:{`functionName`:`(root)`}},{`id`:2,`parent`:1,`callFrame`:"
    "{`functionName`:`=$`,`url`:`=$`,`lineNumber`:1}}],`samples`:[2,2,2]},"
    "`timeDeltas`:[1#,1#,1#]}}}],"
    "`stackFrames`:{`1`:{`name`:`@$`,`category`:`=$`},`2`:{`name`:`=$`,`parent`:`1`}},"
    "`otherData`:{`=$`:`=$`},"
    "`systemTraceEvents`:`# tracer: nop\\n";

static const char *const kernel_lines[] = {
    "a-2 (1) [000] d..2 0.00%04d: sched_switch: prev_comm=a prev_pid=2 prev_prio=1 prev_state=S"
    " ==> next_comm=b next_pid=3 next_prio=1",
    "b-3 (1) [000] d..2 0.00%04d: mark: text=@" HOSTILE_MARKUP "\\u001b[2J\\u202e",
    "b-3 (1) [000] d..2 0.00%04d: sched_waking: comm=a pid=2 prio=1 target_cpu=0",
    "b-3 (1) [000] d..2 0.00%04d: sched_switch: prev_comm=b prev_pid=3 prev_prio=1 prev_state=S"
    " ==> next_comm=a next_pid=2 next_prio=1",
};

static char *
escape_for_json(const char *text)
{
  GString *escaped = g_string_new(NULL);

  for (; *text; text++) {
    if ((guchar)*text < ' ' || strchr("\"\\", *text))
      g_string_append_printf(escaped, "\\u%04x", *text);
    else
      g_string_append_c(escaped, *text);
  }
  return g_string_free(escaped, FALSE);
}

const char *
write_hostile_trace(int scale)
{
  g_autoptr(GString) text = g_string_new(template);
  g_autofree char *name = escape_for_json(HOSTILE_TEXT);
  g_autofree char *file = g_strdup_printf("=%s%d.json", HOSTILE_TEXT, scale);

  for (int time = 1; time <= 9; time++) {
    g_autofree char *mark = g_strdup_printf("%d#", time);
    g_autofree char *scaled = g_strdup_printf("%d", time * scale * 100);

    g_string_replace(text, mark, scaled, 0);
  }
  for (int i = 0; i < (int)G_N_ELEMENTS(kernel_lines); i++) {
    g_autofree char *time = g_strdup_printf("%04d", (3 + i) * scale * 100);

    g_string_append_printf(text, "%s\\n", kernel_lines[i]);
    g_string_replace(text, "%04d", time, 0);
  }
  g_strdelimit(g_string_append(text, "`}")->str, "`", '"');
  g_string_replace(text, "$", name, 0);
  return test_write_file(file, text->str, -1);
}

static void
complain(const char *place, const char *fault, const char *text)
{
  g_autofree char *shown = g_strescape(text, NULL);

  g_error("%s has %s: %.400s", place, fault, shown);
}

void
assert_no_controls(const char *place, const char *text)
{
  static GRegex *controls;
  g_autoptr(GMatchInfo) match = NULL;
  int start;

  if (!controls)
    controls = g_regex_new("[^\\P{Cc}\\n\\t]|[\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]", 0, 0, NULL);
  if (!g_utf8_validate(text, -1, NULL))
    complain(place, "invalid UTF-8", text);
  if (g_regex_match(controls, text, 0, &match) && g_match_info_fetch_pos(match, 0, &start, NULL))
    complain(place, "a control character", text + MAX(start - 100, 0));
}

void
assert_plain_text(const char *place, const char *text)
{
  assert_no_controls(place, text);
  if (strstr(text, "\nnext"))
    complain(place, "a name's newline", text);
  /* The first has lost its tag to markup, and the second its underscore to a mnemonic. */
  if (strstr(text, "harm:_") || strstr(text, "harm:<b>a") || strstr(text, "harm:&lt;"))
    complain(place, "a changed name", text);
}

void
assert_no_formula(const char *place, const char *text, char separator)
{
  bool quoted = false;

  for (const char *at = text; *at; at++) {
    const char *cell = at + (*at == '"');
    bool starts_cell = !quoted && (at == text || at[-1] == separator || at[-1] == '\n');

    cell += strspn(cell, " ");
    if (starts_cell && *cell && strchr("=+-@", *cell) && g_str_has_prefix(cell + 1, "harm"))
      complain(place, "a formula", at);
    quoted ^= separator == ',' && *at == '"';
  }
}
