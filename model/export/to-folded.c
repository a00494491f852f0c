/* The flame graph as folded stacks: a line for each path of names, with its own weight. */
#include "analysis/calls.h"
#include "export/export-private.h"
#include "formats/text/span.h"
#include "sql/value.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define NO_BREAK_SPACE "\u00a0"
#define MAX_EXACT_INTEGER 0x1p53

typedef struct {
  guint32 parent;
  /* In the names. */
  guint32 name;
  double weight;
  bool has_line;
} Path;

typedef struct {
  TlExport *export;
  const TlCalls *calls;
  TlInterner names;
  TlMap names_by_function;
  /* The first is the empty path. */
  TlBuffer paths;
  TlMap children;
} Folding;

/* A semicolon would end the frame and a newline the line, and readers trim the blanks at a line's
 * ends and skip it after a #. */
static char *
clean_name(const char *name)
{
  GString *clean = g_string_new(NULL);

  for (const char *at = name; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    bool is_blank = character == ' ' || !tl_is_printable(character);

    if (character == ';')
      g_string_append_c(clean, ':');
    else if ((at == name && character == '#') ||
             (is_blank && (at == name || !*g_utf8_next_char(at))))
      g_string_append_c(clean, '_');
    else
      g_string_append_unichar(clean, is_blank ? ' ' : character);
  }
  if (clean->len == 0)
    g_string_append_c(clean, '_');
  return g_string_free(clean, FALSE);
}

static guint32
find_name(Folding *self, TlFunction function)
{
  guint32 *number = tl_map_slot(&self->names_by_function, function);

  if (!*number) {
    const char *name = tl_calls_name(self->calls, function);
    g_autofree char *clean = clean_name(name);

    self->export->changes[TL_CHANGE_CLEANED_NAMES] += !g_str_equal(name, clean);
    *number = tl_interner_add(&self->names, clean, strlen(clean));
  }
  return *number;
}

/* The same path can be in several trees, and in one tree through functions that share a name. */
static void
merge_calls(Folding *self)
{
  g_auto(TlBuffer) open = {0};
  TlCallWalk walk = {self->calls};

  *tl_buffer_push(&self->paths, Path) = (Path){0};
  *tl_buffer_push(&open, guint32) = 0;
  for (const TlCall *call; (call = tl_call_walk_next(&walk, true));) {
    guint32 parent = tl_buffer_items(&open, guint32)[call->depth - 1];
    guint32 name = find_name(self, call->function);
    guint32 *number = tl_map_slot(&self->children, tl_map_pair(parent, name));

    if (!*number) {
      *number = tl_buffer_count(&self->paths, Path);
      *tl_buffer_push(&self->paths, Path) = (Path){parent, name};
    }
    Path *path = &tl_buffer_items(&self->paths, Path)[*number];
    path->weight += call->self;
    path->has_line |= call->self != 0 || !call->child;
    open.size = call->depth * sizeof(guint32);
    *tl_buffer_push(&open, guint32) = *number;
  }
}

/* Readers take a file in which every line ends in two numbers for a comparison. */
static bool
looks_like_pairs(const Folding *self)
{
  for (gsize i = 1; i < tl_buffer_count(&self->paths, Path); i++) {
    const Path *path = &tl_buffer_items(&self->paths, Path)[i];
    const char *blank = strrchr(tl_interner_get(&self->names, path->name).bytes, ' ');
    double number;

    if (path->has_line &&
        !(blank && tl_span_to_double((TlSpan){blank + 1, strlen(blank + 1)}, &number)))
      return false;
  }
  return true;
}

static void
append_stack(const Folding *self, const Path *path)
{
  const Path *paths = tl_buffer_items(&self->paths, Path);
  GString *text = self->export->text;
  gsize size = 0;

  for (const Path *at = path; at != paths; at = &paths[at->parent])
    size += tl_interner_get(&self->names, at->name).size + 1;
  g_string_set_size(text, text->len + size);

  char *end = text->str + text->len;
  for (const Path *at = path; at != paths; at = &paths[at->parent]) {
    TlInterned name = tl_interner_get(&self->names, at->name);

    *--end = ';';
    end = memcpy(end - name.size, name.bytes, name.size);
  }
  g_string_truncate(text, text->len - 1);
}

static void
write_lines(Folding *self)
{
  TlExport *export = self->export;
  GString *text = export->text;
  bool must_differ = looks_like_pairs(self);

  export->n_expected_steps = tl_buffer_count(&self->paths, Path);
  for (gsize i = 1; i < export->n_expected_steps && tl_export_step(export); i++) {
    const Path *path = &tl_buffer_items(&self->paths, Path)[i];
    bool is_whole = fabs(path->weight) < MAX_EXACT_INTEGER && path->weight == floor(path->weight);

    if (!path->has_line)
      continue;
    append_stack(self, path);
    if (must_differ) {
      gssize blank = strrchr(text->str, ' ') - text->str;
      g_string_insert(g_string_erase(text, blank, 1), blank, NO_BREAK_SPACE);
      export->changes[TL_CHANGE_CLEANED_NAMES]++;
      must_differ = false;
    }
    g_string_append_c(text, ' ');
    tl_value_append(text, is_whole ? tl_value_integer((gint64)path->weight)
                                   : tl_value_real(path->weight));
    g_string_append_c(text, '\n');
  }
}

static void
count_changes(TlExport *export, const GArray *offers, TlCallSource source)
{
  for (guint i = 0; i < offers->len; i++) {
    const TlCallOffer *offer = &g_array_index(offers, TlCallOffer, i);
    TlExportChange omission = offer->source.samples ? TL_CHANGE_OTHER_SAMPLES : TL_CHANGE_NO_SLICES;

    export->changes[tl_call_source_equal(offer->source, source) ? TL_CHANGE_SUMMED : omission] +=
        offer->n_in_scope;
  }
  export->changes[TL_CHANGE_NO_FLOWS] = tl_export_count_flows(export);
  export->changes[TL_CHANGE_NO_COUNTERS] = tl_export_count_rows(export, TL_KIND_COUNTER);
  export->changes[TL_CHANGE_NO_SCHEDULING] = tl_export_count_rows(export, TL_KIND_SCHED);
  export->changes[TL_CHANGE_NO_STATES] = tl_export_count_rows(export, TL_KIND_STATE);
  export->changes[TL_CHANGE_NO_EVENTS] = tl_export_count_events(export);
}

void
tl_export_folded(TlExport *export)
{
  g_autoptr(GArray) offers = tl_call_offers(export->scope);
  TlCallSource source = tl_call_offers_default(offers);
  g_autoptr(TlCalls) calls = tl_calls_new(export->scope, source, export->cancellable);
  Folding self = {export, calls};

  if (!calls)
    return;
  /* No reader takes an empty file for a profile. */
  if (calls->trees->len == 0) {
    g_set_error_literal(&export->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                        _("there are no samples or slices to make folded stacks of"));
    return;
  }
  count_changes(export, offers, source);
  tl_interner_init(&self.names);
  merge_calls(&self);
  write_lines(&self);
  tl_interner_clear(&self.names);
  tl_map_clear(&self.names_by_function);
  tl_buffer_clear(&self.paths);
  tl_map_clear(&self.children);
}
