#include "formats/json/scanner.h"
#include "traces.h"

#include <json-glib/json-glib.h>

/* Random documents */

static void
write_space(GString *out)
{
  while (g_test_rand_int_range(0, 4) == 0)
    g_string_append_c(out, " \t\r\n"[g_test_rand_int_range(0, 4)]);
}

static void
write_string(GString *out, const char *suffix)
{
  static const char *const parts[] = {
      "a", "word",    "\\\"",    "\\\\",           "\\/", "\\n",  "\\t", "\\b", "\\f", "\\r", "},{",
      "]", "\\u00e9", "\\u20AC", "\\ud83d\\ude80", "é",   "計測", ":",   " ",
  };

  g_string_append_c(out, '"');
  for (int n = g_test_rand_int_range(0, 12); n > 0; n--)
    g_string_append(out, parts[g_test_rand_int_range(0, G_N_ELEMENTS(parts))]);
  g_string_append_printf(out, "%s\"", suffix);
}

static void
write_digits(GString *out, int most)
{
  g_string_append_c(out, g_test_rand_int_range('1', '9' + 1));
  for (int n = g_test_rand_int_range(0, most); n > 0; n--)
    g_string_append_c(out, g_test_rand_int_range('0', '9' + 1));
}

static void
write_number(GString *out)
{
  if (g_test_rand_bit())
    g_string_append_c(out, '-');
  write_digits(out, 18);
  if (g_test_rand_bit())
    return;
  g_string_append_c(out, '.');
  write_digits(out, g_test_rand_bit() ? 3 : 25);
  if (g_test_rand_bit())
    g_string_append_printf(out, g_test_rand_bit() ? "e%d" : "E%+d", g_test_rand_int_range(-40, 40));
}

static void write_value(GString *out, int depth);

static void
write_container(GString *out, const char *brackets, int count, int depth)
{
  g_string_append_c(out, brackets[0]);
  for (int i = 0; i < count; i++) {
    g_string_append(out, i ? "," : "");
    if (brackets[0] == '{') {
      g_autofree char *unique = g_strdup_printf("#%d", i);
      write_space(out);
      write_string(out, unique);
      write_space(out);
      g_string_append_c(out, ':');
    }
    write_value(out, depth + 1);
  }
  g_string_append_c(out, brackets[1]);
}

static void
write_value(GString *out, int depth)
{
  static const char *const words[] = {"true", "false", "null"};
  int kind = g_test_rand_int_range(0, depth < 5 ? 7 : 5);

  write_space(out);
  if (kind == 0)
    g_string_append(out, words[g_test_rand_int_range(0, G_N_ELEMENTS(words))]);
  else if (kind <= 2)
    write_string(out, "");
  else if (kind <= 4)
    write_number(out);
  else
    write_container(out, kind == 5 ? "[]" : "{}", g_test_rand_int_range(0, 6), depth);
  write_space(out);
}

/* Comparing */

static void
compare_scalar(TlJsonScanner *scanner, JsonNode *node)
{
  TlJsonValue value;

  tl_json_read(scanner, &value);
  if (JSON_NODE_HOLDS_NULL(node)) {
    g_assert_cmpint(value.type, ==, TL_JSON_NULL);
  } else if (json_node_get_value_type(node) == G_TYPE_BOOLEAN) {
    g_assert_cmpint(value.type, ==, json_node_get_boolean(node) ? TL_JSON_TRUE : TL_JSON_FALSE);
  } else if (json_node_get_value_type(node) == G_TYPE_STRING) {
    g_assert_cmpint(value.type, ==, TL_JSON_STRING);
    g_assert_true(tl_json_text_is(value.text, json_node_get_string(node)));
  } else if (json_node_get_value_type(node) == G_TYPE_INT64) {
    g_assert_true(value.type == TL_JSON_NUMBER && value.number.integer);
    g_assert_cmpint(tl_json_number_bits(&value.number), ==, json_node_get_int(node));
  } else {
    g_assert_true(value.type == TL_JSON_NUMBER && !value.number.integer);
    g_assert_cmpfloat(tl_json_number_real(&value.number, value.text.bytes), ==,
                      json_node_get_double(node));
  }
}

static void
compare(TlJsonScanner *scanner, JsonNode *node, bool may_skip)
{
  guint count = 0;

  if (may_skip && g_test_rand_int_range(0, 10) == 0) {
    tl_json_skip(scanner);
  } else if (JSON_NODE_HOLDS_ARRAY(node)) {
    g_assert_true(tl_json_enter(scanner, '['));
    while (tl_json_next_item(scanner))
      compare(scanner, json_array_get_element(json_node_get_array(node), count++), true);
    g_assert_cmpuint(count, ==, json_array_get_length(json_node_get_array(node)));
  } else if (JSON_NODE_HOLDS_OBJECT(node)) {
    g_assert_true(tl_json_enter(scanner, '{'));
    for (TlJsonText key; tl_json_next_key(scanner, &key); count++) {
      g_autofree char *name = g_strndup(key.bytes, key.size);
      compare(scanner, json_object_get_member(json_node_get_object(node), name), true);
    }
    g_assert_cmpuint(count, ==, json_object_get_size(json_node_get_object(node)));
  } else {
    compare_scalar(scanner, node);
  }
  g_assert_cmpint(scanner->fault, ==, TL_JSON_FAULT_NONE);
}

static void
compare_streamed(const GString *text, JsonNode *node)
{
  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_data(text->str, text->len, NULL);
  g_auto(TlJsonScanner) scanner = {0};

  tl_json_scan_stream(&scanner, stream, NULL);
  compare(&scanner, node, false);
  g_assert_cmpuint(tl_json_offset(&scanner), ==, text->len);
}

static JsonNode *
parse_reference(const GString *text)
{
  g_autoptr(GError) error = NULL;
  JsonNode *node = json_from_string(text->str, &error);

  g_assert_no_error(error);
  return node;
}

static void
scan_text(TlJsonScanner *scanner, TlBuffer *copy, const char *text, gsize size)
{
  copy->size = 0;
  tl_buffer_append(copy, text, size);
  tl_json_pad(copy);
  tl_json_scan_memory(scanner, (const char *)copy->data, (const char *)copy->data + size);
}

/* Tests */

static void
test_agrees_with_json_glib(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(TlJsonScanner) scanner = {0};
  g_auto(TlBuffer) copy = {0};

  write_container(text, "[]", 10000, 0);
  g_autoptr(JsonNode) node = parse_reference(text);

  scan_text(&scanner, &copy, text->str, text->len);
  compare(&scanner, node, false);
  compare_streamed(text, node);
}

static void
test_window_edge_in_every_token(void)
{
  static const char sample[] =
      "{\"key\" : [-12.5e+3,true,null,\"a\\ud83d\\ude80\\\\\\\"b\"],\"k\\n\":123456}";
  g_autoptr(GString) text = g_string_new(sample);
  g_autoptr(JsonNode) node = parse_reference(text);
  g_autofree char *spaces = g_strnfill(TL_JSON_WINDOW_SIZE - sizeof sample, ' ');

  g_string_prepend(text, spaces);
  for (gsize i = 0; i <= sizeof sample; i++)
    compare_streamed(g_string_prepend_c(text, ' '), node);
}

static void
test_every_prefix_is_cut(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_auto(TlJsonScanner) scanner = {0};
  g_auto(TlBuffer) copy = {0};

  write_container(text, "{}", 15, 2);
  for (gsize size = 0; size < text->len; size++) {
    scan_text(&scanner, &copy, text->str, size);
    tl_json_skip(&scanner);
    g_assert_cmpint(scanner.fault, ==, TL_JSON_FAULT_CUT);
    g_assert_cmpuint(scanner.fault_offset, ==, size);
  }
}

static void
test_times(void)
{
  static const struct {
    const char *text;
    gint64 nanoseconds;
  } cases[] = {
      {"0", 0},
      {"-75", -75000},
      {"0.0005", 1},
      {"0.00049999999999999999999999", 0},
      {"-0.0015", -2},
      {"2.5e-1", 250},
      {"1E3", 1000000},
      {"1e-400", 0},
      {"0e400", 0},
      {"0.00000000000000000000000000012e30", 120000},
      {"1712000000000000.001", 1712000000000000001},
      {"1712000000000000.0015", 1712000000000000002},
      {"4203669603018756.1234999", 4203669603018756123},
      {"4203669603018756.1235", 4203669603018756124},
      {"1.712000000000001e15", 1712000000000001000},
      {"99999999999999999999999", G_MAXINT64},
      {"-1e99999999999999999999", -G_MAXINT64},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    TlJsonNumber number = {0};

    g_assert_cmpstr(tl_json_number_parse(cases[i].text, &number), ==, "");
    g_assert_cmpint(tl_json_number_scale(&number, 3), ==, cases[i].nanoseconds);
  }
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/json/scanner/agrees-with-json-glib", test_agrees_with_json_glib);
  g_test_add_func("/json/scanner/window-edge-in-every-token", test_window_edge_in_every_token);
  g_test_add_func("/json/scanner/every-prefix-is-cut", test_every_prefix_is_cut);
  g_test_add_func("/json/scanner/times", test_times);
  return g_test_run();
}
