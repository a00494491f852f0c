#include "base/units.h"
#include "traces.h"

#define assert_text(quantity, expected)                                                            \
  G_STMT_START                                                                                     \
  {                                                                                                \
    TlQuantity quantity_ = (quantity);                                                             \
    g_assert_cmpstr(quantity_.text, ==, (expected));                                               \
  }                                                                                                \
  G_STMT_END

static void
test_durations_have_three_or_four_digits(void)
{
  assert_text(tl_format_duration(0), "0 ns");
  assert_text(tl_format_duration(999), "999 ns");
  assert_text(tl_format_duration(1000), "1.00 µs");
  assert_text(tl_format_duration(4214000), "4.21 ms");
  assert_text(tl_format_duration(9999000), "10.0 ms");
  assert_text(tl_format_duration(432700000), "432.7 ms");
  assert_text(tl_format_duration(999990000), "1.00 s");
  assert_text(tl_format_duration(7200e9), "7200 s");
}

static void
test_times_keep_every_digit_down_to_the_resolution(void)
{
  assert_text(tl_format_time(1250000000, 10000000), "1.25 s");
  assert_text(tl_format_time(1234567891, 1), "1.234 567 891 s");
  assert_text(tl_format_time(50000000, 10000000), "50 ms");
  assert_text(tl_format_time(-1500, 1), "−1.500 µs");
}

static void
test_weights_carry_their_unit(void)
{
  assert_text(tl_format_weight(1500, "us"), "1.50 ms");
  assert_text(tl_format_weight(1, "samples"), "1 sample");
  assert_text(tl_format_weight(12.5e9, "cycles"), "12.5 G cycles");
  assert_text(tl_format_weight(9999.7, "cycles"), "10.0 k cycles");
  assert_text(tl_format_weight(-2000, "bytes"), "−2.0\u00a0kB");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/units/durations-have-three-or-four-digits",
                  test_durations_have_three_or_four_digits);
  g_test_add_func("/units/times-keep-every-digit",
                  test_times_keep_every_digit_down_to_the_resolution);
  g_test_add_func("/units/weights-carry-their-unit", test_weights_carry_their_unit);
  return g_test_run();
}
