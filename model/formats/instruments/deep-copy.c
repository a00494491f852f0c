#include "formats/instruments/deep-copy.h"

#include "base/error.h"
#include "formats/instruments/labels.h"
#include "formats/instruments/quantity.h"
#include "formats/text/lines.h"

#include <glib/gi18n-lib.h>

/* The titles are read again for each line. */
#define LONGEST_TITLES 1024

/* A line whose children may still follow. */
typedef struct {
  gsize indent;
  TlUpid upid;
  TlUtid utid;
  TlStackId stack;
  TlXctraceQuantity self;
  /* The place among the ancestors of the innermost whose weights could be read. */
  gsize weighed;
} Node;

typedef struct {
  TlBuilder *builder;
  GStrv titles;
  guint n_columns;
  /* 0, which is the column of totals, if there is none. */
  guint self_column;
  TlBuffer ancestors;
  guint64 n_nodes;
  guint64 n_bad_lines;
  guint64 first_bad_line;
} Tree;

static bool
recognise(const char *head, gsize size)
{
  TlSpan rest = {head, size};
  TlSpan line = {0};

  while (line.size == 0 && tl_span_next_line(&rest, &line))
    line = tl_span_trim(line);
  return line.size <= LONGEST_TITLES &&
         (tl_span_has_suffix(line, "\tSymbol Name") || tl_span_has_suffix(line, "\tSymbol Names"));
}

static void
tree_clear(Tree *tree)
{
  g_strfreev(tree->titles);
  tl_buffer_clear(&tree->ancestors);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

static void
read_titles(Tree *tree, TlSpan line)
{
  g_autofree char *text = g_strndup(line.text, MIN(line.size, LONGEST_TITLES));

  tree->titles = g_strsplit(g_strchomp(text), "\t", -1);
  tree->n_columns = g_strv_length(tree->titles);
  for (guint i = 1; i < tree->n_columns && !tree->self_column; i++) {
    if (g_str_has_prefix(tree->titles[i], "Self") && !strchr(tree->titles[i], '%'))
      tree->self_column = i;
  }
}

static Node *
innermost(const Tree *tree)
{
  gsize count = tl_buffer_count(&tree->ancestors, Node);
  return count > 0 ? &tl_buffer_items(&tree->ancestors, Node)[count - 1] : NULL;
}

/* Ends the nodes that a line with that indent cannot be inside. */
static void
close_nodes(Tree *tree, gsize indent)
{
  for (Node *node; (node = innermost(tree)) && node->indent >= indent;) {
    tree->ancestors.size -= sizeof(Node);
    if (node->self.amount <= 0)
      continue;

    TlSample sample = {
        .ts = TL_NO_TIME,
        .utid = node->utid,
        .cpu = TL_NO_CPU,
        .weight = node->self.amount,
        .unit = tl_builder_text(tree->builder, node->self.unit ? node->self.unit : "samples"),
        .stack = node->stack,
    };
    tl_builder_add_sample(tree->builder, &sample);
  }
}

/* A process can head the tree, and a thread can head it or follow the process. */
static bool
read_owner(TlBuilder *builder, Node *node, bool is_root, const char *label)
{
  gint64 id = TL_NO_ID;

  if (node->stack || (node->utid && tl_builder_get_thread(builder, node->utid)->tid != TL_NO_ID))
    return false;
  if (tl_xctrace_split_thread_label(label, &id) > 0 && id != TL_NO_ID) {
    node->utid = tl_xctrace_thread(builder, node->upid, id, label);
    return true;
  }
  if (is_root && tl_xctrace_split_process_label(label, &id) > 0 && id != TL_NO_ID) {
    node->upid = tl_xctrace_process(builder, id, label);
    return true;
  }
  return false;
}

/* A line whose weights cannot be read has no @total, and is still the caller of its children. */
static void
add_node(Tree *tree, TlSpan indented_name, const TlXctraceQuantity *total, TlXctraceQuantity self)
{
  TlBuilder *builder = tree->builder;
  TlSpan name = tl_span_trim(indented_name);
  gsize indent = name.text - indented_name.text;

  close_nodes(tree, indent);

  Node *parent = innermost(tree);
  Node node = parent ? *parent : (Node){0};
  TlFrame frame = {.name = tl_builder_string(builder, name.text, name.size)};

  if (parent && total && !tree->self_column)
    tl_buffer_items(&tree->ancestors, Node)[parent->weighed].self.amount -= total->amount;
  if (!read_owner(builder, &node, !parent, tl_builder_get_string(builder, frame.name))) {
    /* Without a line for the thread, one with no id ties the samples to their process. */
    if (parent && parent->upid && !parent->utid)
      node.utid = parent->utid = tl_builder_new_thread(builder, parent->upid, TL_NO_ID);
    node.stack = tl_builder_stack(builder, node.stack, tl_builder_frame(builder, &frame));
  }
  node.indent = indent;
  node.self = total ? self : (TlXctraceQuantity){0};
  if (total) {
    node.weighed = tl_buffer_count(&tree->ancestors, Node);
    tree->n_nodes++;
  }
  *tl_buffer_push(&tree->ancestors, Node) = node;
}

static bool
read_self(const Tree *tree, TlSpan cell, TlXctraceQuantity total, TlXctraceQuantity *self)
{
  const char *title = tree->titles[tree->self_column];

  /* A time that has its unit neither beside it nor in its title is in milliseconds. */
  if (!strchr(title, '(') && g_strcmp0(total.unit, "ns") == 0)
    title = "(ms)";
  if (!tl_xctrace_parse_quantity(cell, tl_span(title), self))
    return false;
  if (!self->unit)
    self->unit = total.unit;
  return true;
}

static bool
read_node(Tree *tree, TlSpan line)
{
  TlXctraceQuantity total = {0};
  TlXctraceQuantity self = {0};
  bool weighed = true;

  for (guint i = 0; i + 1 < tree->n_columns; i++) {
    TlSpan cell;

    if (!tl_span_split(line, "\t", &cell, &line))
      return false;
    if (i == 0)
      weighed = tl_xctrace_parse_quantity(cell, tl_span(tree->titles[0]), &total);
    if (i == tree->self_column)
      weighed = weighed && read_self(tree, cell, total, &self);
  }

  /* The name is the last cell, even where a line has more cells than there are titles. */
  TlSpan extra;
  tl_span_split_last(tl_span_trim_end(line), "\t", &extra, &line);
  if (tl_span_trim(line).size == 0)
    return false;
  add_node(tree, line, weighed ? &total : NULL, self);
  return weighed;
}

static void
read_line(Tree *tree, TlSpan line, guint64 number)
{
  if (tl_span_trim(line).size == 0)
    return;
  if (!tree->titles)
    read_titles(tree, line);
  else if (!read_node(tree, line) && tree->n_bad_lines++ == 0)
    tree->first_bad_line = number;
}

static bool
import(TlImport *import, GInputStream *stream, GError **error)
{
  g_auto(Tree) tree = {import->builder};
  g_auto(TlLines) lines;
  TlSpan line;

  tl_builder_set_format(import->builder, "Instruments deep copy");
  tl_lines_init(&lines, stream, import->cancellable);
  while (tl_lines_next(&lines, &line))
    read_line(&tree, line, lines.number);
  if (!tl_lines_finish(&lines, error))
    return false;
  close_nodes(&tree, 0);

  g_autofree char *place =
      g_strdup_printf("%" G_GUINT64_FORMAT, tree.n_bad_lines > 0 ? tree.first_bad_line : 2);
  if (tree.n_nodes == 0) {
    g_set_error(error, TL_ERROR, TL_ERROR_DAMAGED,
                _("The deep copy has no weight and symbol name at line %s"), place);
    return false;
  }
  if (tree.n_bad_lines > 0)
    tl_builder_problem(
        import->builder, "damaged_rows", tree.n_bad_lines,
        _("Lines that lack a weight or a symbol name count for nothing; the first is line %s."),
        place);
  return true;
}

const TlFormat tl_format_deep_copy = {
    .recognise_stream = recognise,
    .import_stream = import,
};
