#include "writer.h"

#define PRELUDE                                                                                    \
  "/* CTF 1.8 */\n"                                                                                \
  "typealias integer { size = 8; } := u8;\n"                                                       \
  "typealias integer { size = 8; encoding = UTF8; } := char;\n"                                    \
  "trace { major = 1; minor = 8; byte_order = le; };\n"
#define EVENT(fields) "event { name = e; fields := struct { " fields " }; };\n"

static void
test_random_integers(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(18);

  for (guint round = 0; round < 8; round++) {
    bool is_big = round % 2;
    g_autoptr(Writer) stream = writer_new();
    g_autoptr(GString) metadata = g_string_new(PRELUDE "event { name = e; fields := struct {");
    g_autoptr(GString) expected = g_string_new(NULL);

    for (guint i = 0; i < 256; i++) {
      guint bits = i % 64 + 1;
      guint alignment = g_rand_boolean(random) ? 1 : 1 << g_rand_int_range(random, 0, 7);
      bool is_signed = g_rand_boolean(random);
      guint64 value = ((guint64)g_rand_int(random) << 32 | g_rand_int(random)) >> (64 - bits);

      g_string_append_printf(
          metadata, "integer { size = %u; align = %u; signed = %d; byte_order = %s; } f%u;", bits,
          alignment, is_signed, is_big ? "be" : "native", i);
      put_padding(stream, alignment);
      (is_big ? put_big : put_little)(stream, value, bits);
      if (is_signed && value >> (bits - 1))
        value |= G_MAXUINT64 << (bits - 1);
      g_string_append_printf(expected, "%sf%u=%" G_GINT64_FORMAT, i ? " " : "", i, (gint64)value);
    }
    g_string_append(metadata, "}; };");
    assert_fields(metadata->str, stream, expected->str);
  }
}

static void
test_declarations(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\1\2\3\4\5\6\x21\7");
  assert_fields(PRELUDE "typealias integer { size = 0x8UL; } := unsigned long;\n"
                        "typealias u8 := void *; // A pointer.\r\n"
                        "typedef u8 pair[2], byte;\n"
                        "struct point { byte x, _y; };\n"
                        "callsite { name = \"e\"; line = 3; };\n" EVENT(
                            "const unsigned long __a; void *p; pair two; struct point at;"
                            "u8 low:4, high:4; typealias u8 := local; local last;"),
                stream, "_a=1 p=2 two[0]=3 two[1]=4 at.x=5 at.y=6 low=1 high=2 last=7");
}

static void
test_reals(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_little(stream, 0x3FC00000, 32);
  put_big(stream, 0xC004000000000000, 64);
  assert_fields(
      PRELUDE EVENT("floating_point { exp_dig = 8; mant_dig = 24; } a;"
                    "floating_point { exp_dig = 11; mant_dig = 53; byte_order = network; } b;"),
      stream, "a=1.5 b=-2.5");
}

static void
test_strings(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "free\0ab\0zfull\3abc");
  put_little(stream, 1, 4);
  put_little(stream, 'o' | 'k' << 8, 16);
  assert_fields(PRELUDE EVENT("string s; char t[2][4]; u8 n; char u[n]; u8 half:4;"
                              "integer { size = 8; align = 1; encoding = ASCII; } odd[2];"),
                stream, "s=free t[0]=ab t[1]=full n=3 u=abc half=1 odd=ok");
}

static void
test_sequences(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\1\2\x0A\x0B\2\1\x14\x15\0\x16\x1E\x28\x29");
  assert_fields(PRELUDE "env { width = 2; };"
                        "stream { event.context := struct { u8 _outer; }; };"
                        "event { name = e; context := struct { u8 own; };"
                        "  fields := struct { u8 a[event.context.own]; struct { u8 n; } head;"
                        "    struct { u8 n; u8 inner[n]; u8 tail[_outer]; } rows[head.n];"
                        "    u8 b[stream.event.context._outer]; u8 c[env.width]; }; };",
                stream,
                "context.outer=1 context.own=2 a[0]=10 a[1]=11 head.n=2 rows[0].n=1 "
                "rows[0].inner[0]=20 rows[0].tail[0]=21 rows[1].n=0 rows[1].tail[0]=22 b[0]=30 "
                "c[0]=40 c[1]=41");
}

static void
test_variants(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\xFFhi\0\1\0\x09\5\6\4");
  assert_fields(PRELUDE
                "enum kind : integer { size = 8; signed = true; }"
                "  { \"te\\x78t\" = -2 ... -1, _none = 5, none, pair = 1, };"
                "variant choice { string _text; struct {} _none; u8 none;"
                "  struct { u8 a; u8 b; } pair; };" EVENT("enum kind k; variant choice <k> v;"),
                stream,
                "k=-1 k.label=text v=hi k=1 k.label=pair v.a=0 v.b=9 "
                "k=5 k.label=_none k=6 k.label=none v=4");
}

static void
test_alignment(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\1---\2-\3-\0-\4");
  assert_fields(PRELUDE "typealias integer { size = 8; align = 16; } := even;" EVENT(
                    "u8 a; struct { u8 b; even c; } align(32) s; even n; even none[n]; u8 d;"),
                stream, "a=1 s.b=2 s.c=3 n=0 d=4");
}

static void
test_empty_elements(void)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\7");
  assert_fields(PRELUDE EVENT("struct {} none[0xFFFFFFFFFFFFFFFF][0xFFFFFFFFFFFFFFFF]; u8 a;"),
                stream, "a=7");
}

/* The same number is another state under another tracer. */
static void
test_environment(void)
{
  static const char *const states[] = {"R+|120\nNULL|120", "K|120\nNULL|120"};
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\3"
                      "\1\0\0\0\7\x14"
                      "\2\7\0\1\0\x14");
  for (guint i = 0; i < G_N_ELEMENTS(states); i++) {
    g_autofree char *metadata = g_strdup_printf(
        PRELUDE "env { domain = \"kernel\"; kernel_release = \"4.15.0\"; tracer_major = 2;"
                "  tracer_minor = 10; tracer_patchlevel = %u; };"
                "stream { event.header := struct { u8 timestamp; }; packet.context := struct { u8 "
                "cpu_id; }; };"
                "event { name = sched_switch; fields := struct { u8 _prev_tid;"
                "  integer { size = 16; } _prev_state; u8 _next_tid; u8 _next_prio; }; };",
        12 - i);
    g_autoptr(TlTrace) trace = test_load_path(save_trace(metadata, stream));
    test_assert_rows(trace, "select end_state, priority from sched order by ts", states[i]);
  }
}

static void
test_packets(void)
{
  static const char text[] = PRELUDE EVENT("u8 a;");
  const gsize half = strlen(text) / 2;

  for (guint is_big = 0; is_big < 2; is_big++) {
    void (*put)(Writer *, guint64, guint) = is_big ? put_big : put_little;
    g_autoptr(Writer) metadata = writer_new();

    for (guint part = 0; part < 2; part++) {
      gsize size = part ? strlen(text) - half : half;

      put(metadata, 0x75D11D57, 32);
      put_literal(metadata, "0123456789abcdef\0\0\0\0");
      put(metadata, (37 + size) * 8, 32);
      put(metadata, (37 + size + 3) * 8, 32);
      put_literal(metadata, "\0\0\0\1\x08");
      put_bytes(metadata, text + part * half, size);
      put_literal(metadata, "???");
    }
    save_stream(metadata, "trace/metadata");
    test_write_file("trace/stream", "\5", 1);

    g_autoptr(TlTrace) trace = test_load_path(test_path("trace"));
    test_assert_rows(trace, "select key, int_value from event join args using (arg_set_id)", "a|5");
  }
}

static void
assert_refused(const char *metadata, const char *pattern)
{
  g_autoptr(Writer) stream = writer_new();

  put_literal(stream, "\1\2");
  test_assert_refused(save_trace(metadata, stream), pattern);
}

static void
test_mistakes(void)
{
  assert_refused(PRELUDE EVENT("u16 a;"), "metadata: line 5: the type “u16” is not declared");
  assert_refused(PRELUDE EVENT("u8 a u8 b;"), "line 5: expected “;”, but found “u8”");
  assert_refused(PRELUDE EVENT("integer { size = 8; align = 3; } a;"), "line 5: an alignment");
  assert_refused(PRELUDE EVENT("u8 a[n]; u8 n;"), "metadata: field “e/a”: its length");
  assert_refused(PRELUDE EVENT("integer { size = 65; } a;"), "its size is not supported");
  assert_refused(PRELUDE "clock { freq = 0; };\n" EVENT(""), "line 5: a clock has no frequency");
  assert_refused("/* CTF 1.8 */", "metadata: line 1: no “trace” block");
  assert_refused(PRELUDE EVENT(""), "stream: at byte 0, an event takes no room");
  assert_refused(PRELUDE EVENT("enum : u8 { a } k; variant <k> { u8 a; } v;"), "has no option");
}

static void
test_limits(void)
{
  g_autoptr(GString) deep = g_string_new(PRELUDE);
  g_autoptr(GString) chain = g_string_new(PRELUDE "typedef u8 t;");
  g_autoptr(GString) hollow = g_string_new(PRELUDE "typedef char t[0];");
  g_autoptr(GString) wide = g_string_new(PRELUDE "typedef struct {} t;");

  for (guint i = 0; i < 10000; i++) {
    g_string_append(deep, "struct { ");
    g_string_append(chain, "typedef t t[1];");
  }
  for (guint i = 0; i < 11; i++)
    g_string_append(hollow, "typedef struct { t a, b; } t;");
  for (guint i = 0; i < 60; i++)
    g_string_append(wide, "typedef struct { t a, b; } t;");
  assert_refused(deep->str, "nest more than 100 deep");
  assert_refused(g_string_append(chain, EVENT("t a;"))->str, "nest too deeply");
  assert_refused(g_string_append(hollow, EVENT("u8 a; t b;"))->str, "fields take no room");
  assert_refused(g_string_append(wide, EVENT("t a;"))->str, "too many fields");
}

static void
test_large_enumerations(void)
{
  g_autofree char *label = g_strnfill(300, 'n');
  g_autoptr(GString) metadata = g_string_new(PRELUDE "event { name = e; fields := struct {");
  g_autoptr(Writer) stream = writer_new();

  g_string_append_printf(metadata, "enum : u8 { %s = 1 } lengthy; enum : u8 {", label);
  for (guint i = 0; i < 1025; i++)
    g_string_append(metadata, "a = 2,");
  g_string_append(metadata, "} many; }; };");
  put_literal(stream, "\1\2");

  g_autoptr(TlTrace) trace = test_load_path(save_trace(metadata->str, stream));
  test_assert_rows(trace,
                   "select key, ifnull(int_value, length(string_value)) from args order by 1",
                   "lengthy|1\nlengthy.label|256\nmany|2");
}

int
main(int argc, char **argv)
{
  test_init(&argc, &argv);
  g_test_add_func("/ctf/tsdl/random-integers", test_random_integers);
  g_test_add_func("/ctf/tsdl/declarations", test_declarations);
  g_test_add_func("/ctf/tsdl/reals", test_reals);
  g_test_add_func("/ctf/tsdl/strings", test_strings);
  g_test_add_func("/ctf/tsdl/sequences", test_sequences);
  g_test_add_func("/ctf/tsdl/variants", test_variants);
  g_test_add_func("/ctf/tsdl/alignment", test_alignment);
  g_test_add_func("/ctf/tsdl/empty-elements", test_empty_elements);
  g_test_add_func("/ctf/tsdl/environment", test_environment);
  g_test_add_func("/ctf/tsdl/packets", test_packets);
  g_test_add_func("/ctf/tsdl/mistakes", test_mistakes);
  g_test_add_func("/ctf/tsdl/limits", test_limits);
  g_test_add_func("/ctf/tsdl/large-enumerations", test_large_enumerations);
  return g_test_run();
}
