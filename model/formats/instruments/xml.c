#include "formats/instruments/xml.h"

#include "base/error.h"
#include "base/parallel.h"
#include "formats/expansion.h"
#include "formats/instruments/tables.h"
#include "formats/instruments/xml-document.h"

#include <glib/gi18n-lib.h>

typedef struct {
  TlXctraceTokenizer *tokenizer;
  TlXctraceDocument *document;
} Export;

static bool
starts_element(const char *text, const char *tag)
{
  return g_str_has_prefix(text, tag) && strchr("/> \t\r\n", text[strlen(tag)]);
}

static bool
recognise(const char *head, gsize size)
{
  const char *at = head + strspn(head, " \t\r\n");

  while (g_str_has_prefix(at, "<?") || g_str_has_prefix(at, "<!")) {
    const char *end = g_str_has_prefix(at, "<!--") ? strstr(at, "-->") : at + 1;

    at = end ? strchr(end, '<') : NULL;
    if (!at)
      return false;
  }
  return starts_element(at, "<trace-query-result") || starts_element(at, "<trace-toc");
}

static gpointer
piece_new(gpointer data)
{
  return g_new0(TlXctracePiece, 1);
}

static void
piece_free(gpointer data)
{
  TlXctracePiece *piece = data;

  tl_buffer_clear(&piece->tokens);
  tl_buffer_clear(&piece->text);
  g_free(piece);
}

static bool
tokenize_piece(gpointer piece, gpointer export)
{
  return tl_xctrace_tokenizer_next(((Export *)export)->tokenizer, piece);
}

static void
leave_piece(gpointer piece)
{
}

static bool
read_piece(gpointer piece, gpointer export)
{
  TlXctraceDocument *document = ((Export *)export)->document;

  tl_xctrace_document_read(document, piece);
  return !tl_xctrace_document_expands_too_far(document);
}

/* Both parsing and references need all that came before, so the two only run beside each other. */
static void
read_export(Export *export)
{
  static const TlPipeline pipeline = {piece_new,   piece_free, tokenize_piece,
                                      leave_piece, read_piece, .max_threads = 2};

  tl_pipeline_run(&pipeline, export);
}

static void
report_losses(TlBuilder *builder, const Export *export)
{
  const GError *damage = tl_xctrace_tokenizer_error(export->tokenizer);
  guint64 n_replaced = tl_xctrace_tokenizer_replaced(export->tokenizer);

  if (damage)
    tl_builder_problem(builder,
                       tl_xctrace_tokenizer_was_cut(export->tokenizer) ? "truncated" : "damaged", 1,
                       "%s.", damage->message);
  if (n_replaced > 0)
    tl_builder_problem(builder, "invalid_text", n_replaced,
                       _("Bytes that XML does not allow are shown as question marks."));
  if (!tl_xctrace_document_has_rows(export->document))
    tl_builder_problem(builder, "empty_tables", 1, _("The exported tables have no rows."));
}

static bool
import(TlImport *import, GInputStream *stream, GError **error)
{
  g_autoptr(TlXctraceTokenizer) tokenizer = tl_xctrace_tokenizer_new(stream, import->cancellable);
  g_autoptr(TlXctraceDocument) document = tl_xctrace_document_new(import->builder);
  Export export = {tokenizer, document};

  tl_builder_set_format(import->builder, "Instruments XML");
  read_export(&export);
  if (tl_xctrace_document_expands_too_far(document)) {
    g_set_error(error, TL_ERROR, TL_ERROR_LIMIT,
                _("Its references stand for more than %d times its size, which is the limit"),
                TL_EXPANSION_RATIO);
    return false;
  }

  const GError *damage = tl_xctrace_tokenizer_error(tokenizer);
  if (damage && (damage->domain != TL_ERROR || !tl_xctrace_document_has_rows(document))) {
    g_propagate_error(error, g_error_copy(damage));
    return false;
  }
  if (!tl_xctrace_document_has_tables(document)) {
    g_autofree char *command =
        g_strdup_printf(TL_XCTRACE_EXPORT_COMMAND, MAX(import->run, 1), "time-profile");
    g_set_error(error, TL_ERROR, TL_ERROR_UNSUPPORTED,
                _("This is a table of contents, or an export that matched no table; "
                  "export the rows with: %s"),
                command);
    return false;
  }

  tl_xctrace_document_finish(document);
  report_losses(import->builder, &export);
  return true;
}

const TlFormat tl_format_instruments_xml = {
    .recognise_stream = recognise,
    .import_stream = import,
};
