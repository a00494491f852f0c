#include "traces.h"

static void
assert_shown_as(const char *symbol, const char *expected)
{
  g_autofree char *xml = g_markup_printf_escaped(
      "<?xml version='1.0'?><trace-query-result><node><schema name='time-profile'>"
      "<col><mnemonic>time</mnemonic></col><col><mnemonic>stack</mnemonic></col></schema>"
      "<row><t>1</t><backtrace><frame name='%s' addr='0x1'/></backtrace></row>"
      "</node></trace-query-result>",
      symbol);
  g_autoptr(TlTrace) trace = test_load_bytes(xml, -1);

  test_assert_rows(trace, "select name from frame", expected);
}

static void
test_names(void)
{
  assert_shown_as("_ZN4shop4Cart5totalEi", "shop::Cart::total(int)");
  assert_shown_as("_ZN4shop5total17h0123456789abcdefE", "shop::total");
  assert_shown_as(
      "_$LT$shop..Cart$u20$as$u20$Sum$GT$::add::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef",
      "<shop::Cart as Sum>::add::{{closure}}");
}

static void
test_names_that_stay(void)
{
  static const char *const names[] = {"i", "_Zebra", "shop::hash", "f(int, ...)", "open$LT$"};

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    assert_shown_as(names[i], names[i]);
}

/* Each parameter is a pair of the one before it. */
static void
test_name_that_doubles(void)
{
  static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  g_autoptr(GString) symbol = g_string_new("_Z1f1PIiiE");

  for (gsize i = 0; digits[i]; i++) {
    g_string_append_printf(symbol, "S_IS%c_S%c_E", digits[i], digits[i]);
    if (i == 0)
      assert_shown_as(symbol->str, "f(P<int, int>, P<P<int, int>, P<int, int> >)");
  }
  assert_shown_as(symbol->str, symbol->str);
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/instruments/demangle/names", test_names);
  g_test_add_func("/instruments/demangle/names-that-stay", test_names_that_stay);
  g_test_add_func("/instruments/demangle/name-that-doubles", test_name_that_doubles);
  return g_test_run();
}
