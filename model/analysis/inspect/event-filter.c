#include "analysis/inspect/event-filter.h"

#include "analysis/inspect/arg-value.h"
#include "analysis/matcher.h"
#include "base/map.h"
#include "store/describe.h"

#include <math.h>

/* What a memo holds for an id that it has seen. */
enum {
  MATCHES = 1,
  DIFFERS,
};

typedef struct {
  bool excluded;
  /* NULL to look everywhere. */
  char *key;
  TlMatcher text;
  bool is_number;
  gint64 number;
  /* NaN, which equals nothing, if the word is no number. */
  double real;
  TlMap names;
  TlMap threads;
  TlMatchMemo memo;
} Word;

struct TlEventFilter {
  const TlTrace *trace;
  GPtrArray *words;
  GString *room;
};

static bool
parse_number(const char *text, gint64 *number)
{
  if (g_str_has_prefix(text, "0x"))
    return g_ascii_string_to_unsigned(text + 2, 16, 0, G_MAXUINT64, (guint64 *)number, NULL);
  return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, number, NULL);
}

static double
parse_real(const char *text)
{
  char *end;
  double real = g_ascii_strtod(text, &end);

  return *end ? NAN : real;
}

static Word *
parse_word(const char *text)
{
  Word *word = g_new0(Word, 1);

  word->excluded = *text == '-';
  text += word->excluded;

  const char *equals = strchr(text, '=');
  if (equals && equals > text) {
    word->key = g_strndup(text, equals - text);
    text = equals + 1;
  }
  word->is_number = parse_number(text, &word->number);
  word->real = parse_real(text);
  tl_matcher_init(&word->text, text);
  return word;
}

static void
free_word(gpointer data)
{
  Word *word = data;

  tl_match_memo_clear(&word->memo);
  tl_map_clear(&word->threads);
  tl_map_clear(&word->names);
  tl_matcher_clear(&word->text);
  g_free(word->key);
  g_free(word);
}

TlEventFilter *
tl_event_filter_new(const TlTrace *trace, const char *text)
{
  g_auto(GStrv) words = g_strsplit_set(text, " \t\n", -1);
  g_autoptr(TlEventFilter) filter = g_new(TlEventFilter, 1);

  *filter = (TlEventFilter){trace, g_ptr_array_new_with_free_func(free_word), g_string_new(NULL)};
  for (char **word = words; *word; word++) {
    if (**word && !g_str_equal(*word, "-"))
      g_ptr_array_add(filter->words, parse_word(*word));
  }
  return filter->words->len ? g_steal_pointer(&filter) : NULL;
}

void
tl_event_filter_free(TlEventFilter *filter)
{
  g_ptr_array_unref(filter->words);
  g_string_free(filter->room, TRUE);
  g_free(filter);
}

static bool
test_value(TlEventFilter *filter, const Word *word, const TlArg *arg)
{
  bool is_integer = arg->type == TL_ARG_INT || arg->type == TL_ARG_HEX;

  if (word->text.size == 0)
    return true;
  if (is_integer)
    return word->is_number && arg->integer == word->number;
  if (arg->type == TL_ARG_REAL)
    return arg->real == word->real;
  return tl_matcher_test(&word->text, tl_arg_value(arg, filter->room).text);
}

static bool
test_field(TlEventFilter *filter, Word *word, guint32 event)
{
  const TlTrace *trace = filter->trace;
  TlArg cpu = {"cpu", TL_ARG_INT, .integer = tl_table_get(&trace->events, TL_EVENT_CPU, event)};

  if (cpu.integer != TL_NO_CPU && g_ascii_strcasecmp(word->key, cpu.key) == 0)
    return test_value(filter, word, &cpu);

  gsize count = tl_args_read(trace->args, tl_table_get(&trace->events, TL_EVENT_ARGS, event),
                             &word->memo.items);
  for (gsize i = 0; i < count; i++) {
    const TlArg *arg = &tl_buffer_items(&word->memo.items, TlArg)[i];

    if ((arg->key[0] | ' ') == (word->key[0] | ' ') && g_ascii_strcasecmp(arg->key, word->key) == 0)
      return test_value(filter, word, arg);
  }
  return false;
}

static bool
test_everywhere(const TlTrace *trace, Word *word, guint32 event)
{
  TlStringId name = tl_table_get(&trace->events, TL_EVENT_NAME, event);
  TlUtid utid = tl_table_get(&trace->events, TL_EVENT_UTID, event);
  guint32 *by_name = tl_map_slot(&word->names, name);
  guint32 *by_thread = tl_map_slot(&word->threads, utid);

  if (!*by_name)
    *by_name = tl_matcher_test(&word->text, tl_trace_string(trace, name)) ? MATCHES : DIFFERS;
  if (!*by_thread) {
    g_autofree char *thread = utid ? tl_describe_thread(trace, utid) : NULL;
    *by_thread = tl_matcher_test(&word->text, thread) ? MATCHES : DIFFERS;
  }
  return *by_name == MATCHES || *by_thread == MATCHES ||
         tl_matcher_test_args(&word->text, trace->args,
                              tl_table_get(&trace->events, TL_EVENT_ARGS, event), &word->memo);
}

bool
tl_event_filter_test(TlEventFilter *filter, guint32 event)
{
  for (guint i = 0; i < filter->words->len; i++) {
    Word *word = filter->words->pdata[i];
    bool found =
        word->key ? test_field(filter, word, event) : test_everywhere(filter->trace, word, event);

    if (found == word->excluded)
      return false;
  }
  return true;
}
