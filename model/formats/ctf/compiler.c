#include "formats/ctf/compiler.h"

#include "base/error.h"

#include <glib/gi18n-lib.h>

/* A few aliases can stand for any number of fields, so expanding them is charged for, roughly in
 * bytes. All the events of a Linux kernel take a hundredth of this. */
#define BUDGET ((gsize)256 << 20)
/* A folder can hold any number of small metadata files, so these get less. */
#define LEAST_BUDGET ((gsize)1 << 20)
#define BUDGET_A_BYTE 1024
#define FIELD_COST 160
/* Each element of an array repeats its key. */
#define MAX_KEY_SIZE 256
#define MAX_CHOICES 16384
#define MAX_LABELS 1024

/* An integer that later fields can refer to. */
typedef struct {
  guint32 slot;
  const TlCtfType *type;
} Field;

struct TlCtfCompiler {
  TlCtfProgram *program;
  TlCtfStreamProgram *stream;
  const TlCtfEventClass *event;
  TlCtfScope scope;
  /* Paths to Field. A path has no array index, and in CTF 2 no option, so the same member of
   * every element and of every option shares one slot. */
  GHashTable *fields;
  GString *path;
  GString *key;
  /* Where the key of the innermost array's element ends. */
  gsize key_start;
  /* Alignments wait for the next operation. */
  guint64 alignment;
  guint32 list_start;
  bool fields_vary;
  guint depth;
  gsize cost;
  GError *error;
};

static void compile_type(TlCtfCompiler *compiler, const TlCtfType *type);

TlCtfCompiler *
tl_ctf_compiler_new(TlCtfProgram *program)
{
  TlCtfCompiler *compiler = g_new0(TlCtfCompiler, 1);

  compiler->program = program;
  compiler->fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  compiler->path = g_string_new(NULL);
  compiler->key = g_string_new(NULL);
  compiler->alignment = 1;
  return compiler;
}

void
tl_ctf_compiler_free(TlCtfCompiler *compiler)
{
  g_hash_table_unref(compiler->fields);
  g_string_free(compiler->path, TRUE);
  g_string_free(compiler->key, TRUE);
  g_clear_error(&compiler->error);
  g_free(compiler);
}

static void
fail(TlCtfCompiler *compiler, TlError code, const char *cause)
{
  if (compiler->error)
    return;

  const char *event = compiler->event ? compiler->event->name : NULL;
  g_autofree char *place =
      g_strconcat(event ? event : "", strchrnul(compiler->path->str, '/'), NULL);
  g_autofree char *escaped = g_strescape(place, NULL);
  g_set_error(&compiler->error, TL_ERROR, code, _("field “%.120s”: %s"), escaped, cause);
}

static bool
charge(TlCtfCompiler *compiler, gsize cost)
{
  compiler->cost += cost;
  if (compiler->cost >
      MIN(BUDGET, LEAST_BUDGET + compiler->program->metadata->size * BUDGET_A_BYTE))
    fail(compiler, TL_ERROR_LIMIT, _("the types expand to too many fields"));
  return !compiler->error;
}

/* Operations */

static TlCtfOp *
get_op(TlCtfCompiler *compiler, guint32 index)
{
  return &g_array_index(compiler->program->ops, TlCtfOp, index);
}

static guint32
next_op(TlCtfCompiler *compiler)
{
  return compiler->program->ops->len;
}

static guint32
emit(TlCtfCompiler *compiler, TlCtfOp op)
{
  op.alignment_mask = compiler->alignment - 1;
  compiler->alignment = 1;
  compiler->fields_vary |=
      op.code == TL_CTF_OP_SELECT || op.code == TL_CTF_OP_LOOP || op.code == TL_CTF_OP_LABEL;
  g_array_append_val(compiler->program->ops, op);
  return next_op(compiler) - 1;
}

static TlCtfOp
field_op(TlCtfCompiler *compiler, TlCtfOpcode code, const TlCtfType *type)
{
  TlCtfMetadata *metadata = compiler->program->metadata;
  TlCtfByteOrder order = type->byte_order ? type->byte_order : metadata->byte_order;
  TlCtfOp op = {
      .code = code,
      .shown_as = type->shown_as,
      .is_signed = type->is_signed,
      .is_big_endian = order == TL_CTF_BIG_ENDIAN,
      .reverses_bits = type->reverses_bits,
      .bits = type->bits,
      .exponent_bits = type->exponent_bits,
      .length = type->length,
  };

  if (compiler->scope >= TL_CTF_COMMON_CONTEXT) {
    op.key = tl_ctf_metadata_keep(metadata, compiler->key->str + compiler->key_start);
    op.key_size = strlen(op.key);
  }
  return op;
}

/* References between fields */

static void
start_path(TlCtfCompiler *compiler, TlCtfScope scope, GString *path)
{
  gconstpointer owner = scope == TL_CTF_PACKET_HEADER    ? NULL
                        : scope <= TL_CTF_COMMON_CONTEXT ? (gconstpointer)compiler->stream
                                                         : compiler->event;
  g_string_printf(path, "%d%p", scope, owner);
}

static guint32
declare_field(TlCtfCompiler *compiler, const TlCtfType *type)
{
  Field *field = g_hash_table_lookup(compiler->fields, compiler->path->str);

  if (!field) {
    field = g_new(Field, 1);
    field->slot = compiler->program->n_slots++;
    g_hash_table_insert(compiler->fields, g_strdup(compiler->path->str), field);
  }
  field->type = type;
  return field->slot;
}

static const Field *
find_below(TlCtfCompiler *compiler, const GString *parent, const TlCtfLocation *location)
{
  g_autofree char *path = g_strconcat(parent->str, location->path, NULL);

  return charge(compiler, strlen(path)) ? g_hash_table_lookup(compiler->fields, path) : NULL;
}

/* A relative path is tried in each enclosing structure, and then in each earlier scope. */
static const Field *
find_field(TlCtfCompiler *compiler, const TlCtfLocation *location)
{
  g_autoptr(GString) parent = g_string_new(compiler->path->str);
  const Field *field = NULL;

  if (location->is_absolute) {
    start_path(compiler, location->scope, parent);
    field = find_below(compiler, parent, location);
  } else if (location->path) {
    const char *last = NULL;
    for (guint level = 0; !field && (last = strrchr(parent->str, '/')); level++) {
      g_string_truncate(parent, last - parent->str);
      if (level >= location->levels_up)
        field = find_below(compiler, parent, location);
    }
    for (TlCtfScope scope = compiler->scope; !field && scope-- > 0;) {
      start_path(compiler, scope, parent);
      field = find_below(compiler, parent, location);
    }
  }
  if (!field)
    fail(compiler, TL_ERROR_DAMAGED, _("its length or selector is not an earlier integer"));
  return field;
}

static TlCtfOp
sized_op(TlCtfCompiler *compiler, TlCtfOpcode code, const TlCtfType *type)
{
  TlCtfOp op = field_op(compiler, code, type);
  const Field *length = type->location.path ? find_field(compiler, &type->location) : NULL;

  op.slot = length ? length->slot : 0;
  return op;
}

/* Roles */

static guint
find_roles(TlCtfCompiler *compiler, const TlCtfType *type)
{
  static const struct {
    const char *name;
    TlCtfScope scope;
    TlCtfRole role;
  } named[] = {
      {"/magic", TL_CTF_PACKET_HEADER, TL_CTF_ROLE_MAGIC},
      {"/uuid", TL_CTF_PACKET_HEADER, TL_CTF_ROLE_UUID},
      {"/stream_id", TL_CTF_PACKET_HEADER, TL_CTF_ROLE_STREAM_CLASS},
      {"/stream_instance_id", TL_CTF_PACKET_HEADER, TL_CTF_ROLE_STREAM},
      {"/packet_size", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_PACKET_SIZE},
      {"/content_size", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_CONTENT_SIZE},
      {"/packet_seq_num", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_SEQUENCE},
      {"/events_discarded", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_DISCARDED},
      {"/timestamp_begin", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_TIME},
      {"/timestamp_end", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_END_TIME},
      {"/cpu_id", TL_CTF_PACKET_CONTEXT, TL_CTF_ROLE_CPU},
      {"/id", TL_CTF_EVENT_HEADER, TL_CTF_ROLE_EVENT_CLASS},
      {"/timestamp", TL_CTF_EVENT_HEADER, TL_CTF_ROLE_TIME},
      {"/cpu_id", TL_CTF_COMMON_CONTEXT, TL_CTF_ROLE_CPU},
  };
  bool goes_by_names = compiler->program->metadata->major == 1;
  /* An alias with a role can also serve for an ordinary field. */
  guint roles = compiler->scope <= TL_CTF_EVENT_HEADER ? type->roles : 0;

  if (type->clock && compiler->scope == TL_CTF_EVENT_HEADER)
    roles |= 1U << TL_CTF_ROLE_TIME;
  for (gsize i = 0; i < G_N_ELEMENTS(named); i++) {
    if (named[i].scope == compiler->scope && (goes_by_names || named[i].role == TL_CTF_ROLE_CPU) &&
        g_str_has_suffix(compiler->path->str, named[i].name))
      roles |= 1U << named[i].role;
  }
  return roles;
}

static void
emit_role(TlCtfCompiler *compiler, TlCtfRole role, guint32 slot, guint bits)
{
  emit(compiler, (TlCtfOp){
                     .code = role == TL_CTF_ROLE_TIME ? TL_CTF_OP_CLOCK : TL_CTF_OP_ROLE,
                     .role = role,
                     .slot = slot,
                     .bits = bits,
                 });
}

/* Types */

static void
compile_labels(TlCtfCompiler *compiler, const TlCtfType *type, guint32 slot)
{
  GArray *choices = compiler->program->choices;
  guint count = type->ranges->len;
  gsize key_size = compiler->key->len;

  if (count == 0 || count > MAX_LABELS || !charge(compiler, count * sizeof(TlCtfChoice)))
    return;

  g_string_append(compiler->key, ".label");
  TlCtfOp op = field_op(compiler, TL_CTF_OP_LABEL, type);
  g_string_truncate(compiler->key, key_size);
  op.slot = slot;
  op.target = choices->len;
  op.length = count;
  emit(compiler, op);

  for (guint i = 0; i < count; i++) {
    const TlCtfRange *range = &g_array_index(type->ranges, TlCtfRange, i);
    TlCtfChoice choice = {range->low, range->high - range->low, .label = range->label};
    g_array_append_val(choices, choice);
  }
}

static void
compile_integer(TlCtfCompiler *compiler, const TlCtfType *type)
{
  bool is_fixed = type->kind == TL_CTF_INTEGER;
  TlCtfOp op = field_op(compiler, is_fixed ? TL_CTF_OP_INTEGER : TL_CTF_OP_VARINT, type);
  guint roles = find_roles(compiler, type) & ~(1U << TL_CTF_ROLE_UUID);

  op.slot = declare_field(compiler, type);
  emit(compiler, op);
  if (op.key)
    compile_labels(compiler, type, op.slot);
  for (TlCtfRole role = 0; roles >> role; role++) {
    if (roles >> role & 1)
      emit_role(compiler, role, op.slot, is_fixed ? op.bits : 64);
  }

  if (compiler->stream && roles >> TL_CTF_ROLE_TIME & 1) {
    compiler->stream->has_time = true;
    if (type->clock)
      compiler->stream->clock =
          g_hash_table_lookup(compiler->program->metadata->clocks, type->clock);
  }
}

static void
compile_array(TlCtfCompiler *compiler, const TlCtfType *type)
{
  guint32 loop = emit(compiler, sized_op(compiler, TL_CTF_OP_LOOP, type));
  gsize key_start = compiler->key_start;

  compiler->key_start = compiler->key->len;
  compile_type(compiler, type->element);
  compiler->key_start = key_start;
  emit(compiler, (TlCtfOp){.code = TL_CTF_OP_REPEAT, .target = loop + 1});
  get_op(compiler, loop)->target = next_op(compiler);
}

static bool
is_uuid(TlCtfCompiler *compiler, const TlCtfType *array)
{
  const TlCtfType *element = array->element;

  return find_roles(compiler, array) >> TL_CTF_ROLE_UUID & 1 && array->length == 16 &&
         element->kind == TL_CTF_INTEGER && element->bits == 8 && array->alignment == 8;
}

static void
compile_uuid(TlCtfCompiler *compiler)
{
  for (TlCtfRole half = TL_CTF_ROLE_UUID; half <= TL_CTF_ROLE_UUID_END; half++) {
    emit(compiler, (TlCtfOp){.code = TL_CTF_OP_INTEGER, .bits = 64, .is_big_endian = true});
    emit_role(compiler, half, 0, 64);
  }
}

static void
compile_number(TlCtfCompiler *compiler, const TlCtfType *type)
{
  if (type->bits > 64 && type->bits % 8 == 0) {
    /* No argument can hold it, so it is shown as its bytes. */
    TlCtfType *byte = tl_ctf_type_new(compiler->program->metadata, TL_CTF_INTEGER);
    byte->byte_order = type->byte_order;
    byte->shown_as = TL_ARG_HEX;
    compile_array(compiler, &(TlCtfType){.element = byte, .length = type->bits / 8});
  } else if (type->bits == 0 || type->bits > 64) {
    fail(compiler, TL_ERROR_UNSUPPORTED, _("its size is not supported"));
  } else if (type->kind != TL_CTF_REAL) {
    compile_integer(compiler, type);
  } else if (type->exponent_bits == 0 || type->exponent_bits >= MIN(type->bits, 16)) {
    fail(compiler, TL_ERROR_UNSUPPORTED, _("its exponent's size is not supported"));
  } else {
    emit(compiler, field_op(compiler, TL_CTF_OP_REAL, type));
  }
}

static void
compile_member(TlCtfCompiler *compiler, const TlCtfMember *member, bool is_in_key)
{
  gsize path_size = compiler->path->len;
  gsize key_size = compiler->key->len;

  if (member->name) {
    g_string_append(g_string_append_c(compiler->path, '/'), member->name);
    if (is_in_key)
      g_string_append(g_string_append(compiler->key, key_size ? "." : ""), member->name);
  }
  compile_type(compiler, member->type);
  g_string_truncate(compiler->path, path_size);
  g_string_truncate(compiler->key, key_size);
}

/* The option of a CTF 1.8 variant that @label selects, or G_MAXUINT. */
static guint
find_option(TlCtfCompiler *compiler, const TlCtfType *variant, const char *label)
{
  guint found = G_MAXUINT;

  for (guint i = 0; i < variant->members->len && charge(compiler, 1); i++) {
    const TlCtfMember *option = &g_array_index(variant->members, TlCtfMember, i);
    if (g_str_equal(option->written_name, label))
      return i;
    if (g_str_equal(option->name, label))
      found = i;
  }
  return found;
}

static void
add_choice(TlCtfCompiler *compiler, guint64 low, guint64 high, guint32 target)
{
  TlCtfChoice choice = {low, high - low, .target = target};
  g_array_append_val(compiler->program->choices, choice);
}

static void
compile_variant(TlCtfCompiler *compiler, const TlCtfType *type)
{
  const Field *selector = find_field(compiler, &type->location);
  if (!selector)
    return;

  bool goes_by_labels = compiler->program->metadata->major == 1;
  const GArray *ranges = goes_by_labels ? selector->type->ranges : type->ranges;
  guint32 select = emit(compiler, (TlCtfOp){.code = TL_CTF_OP_SELECT, .slot = selector->slot});
  guint n_options = type->members->len;
  g_autofree guint32 *starts = g_new(guint32, n_options + 1);

  starts[0] = next_op(compiler);
  for (guint i = 0; i < n_options; i++) {
    compile_member(compiler, &g_array_index(type->members, TlCtfMember, i), false);
    starts[i + 1] = emit(compiler, (TlCtfOp){.code = TL_CTF_OP_JUMP}) + 1;
  }
  for (guint i = 1; i <= n_options; i++)
    get_op(compiler, starts[i] - 1)->target = next_op(compiler);

  guint32 first = compiler->program->choices->len;
  for (guint i = 0; i < ranges->len && charge(compiler, sizeof(TlCtfChoice)); i++) {
    const TlCtfRange *range = &g_array_index(ranges, TlCtfRange, i);
    guint option = goes_by_labels ? find_option(compiler, type, range->label) : range->option;
    if (option < n_options)
      add_choice(compiler, range->low, range->high, starts[option]);
  }
  if (compiler->program->choices->len - first > MAX_CHOICES)
    fail(compiler, TL_ERROR_LIMIT, _("it has too many options"));
  if (type->kind == TL_CTF_OPTIONAL)
    add_choice(compiler, 0, G_MAXUINT64, next_op(compiler));
  get_op(compiler, select)->target = first;
  get_op(compiler, select)->length = compiler->program->choices->len - first;
}

static void
compile_type(TlCtfCompiler *compiler, const TlCtfType *type)
{
  if (compiler->depth == TL_CTF_MAX_DEPTH)
    fail(compiler, TL_ERROR_LIMIT, _("types nest too deeply"));
  if (compiler->key->len > MAX_KEY_SIZE)
    fail(compiler, TL_ERROR_LIMIT, _("its name is longer than 256 bytes"));
  if (!charge(compiler, FIELD_COST + compiler->path->len + compiler->key->len))
    return;

  compiler->depth++;
  compiler->alignment = MAX(compiler->alignment, type->alignment);
  switch (type->kind) {
  case TL_CTF_INTEGER:
  case TL_CTF_VARINT:
  case TL_CTF_REAL:
    compile_number(compiler, type);
    break;
  case TL_CTF_STRING:
    emit(compiler, field_op(compiler, TL_CTF_OP_STRING, type));
    break;
  case TL_CTF_SIZED_STRING:
    emit(compiler, sized_op(compiler, TL_CTF_OP_SIZED_STRING, type));
    break;
  case TL_CTF_ARRAY:
    if (is_uuid(compiler, type))
      compile_uuid(compiler);
    else
      compile_array(compiler, type);
    break;
  case TL_CTF_STRUCT:
    for (guint i = 0; i < type->members->len && !compiler->error; i++)
      compile_member(compiler, &g_array_index(type->members, TlCtfMember, i), true);
    break;
  case TL_CTF_VARIANT:
  case TL_CTF_OPTIONAL:
    compile_variant(compiler, type);
    break;
  }
  compiler->depth--;
}

void
tl_ctf_compiler_enter(TlCtfCompiler *compiler, TlCtfStreamProgram *stream,
                      const TlCtfEventClass *event)
{
  compiler->stream = stream;
  compiler->event = event;
}

bool
tl_ctf_compiler_add(TlCtfCompiler *compiler, TlCtfScope scope, const TlCtfType *type)
{
  if (!type)
    return false;

  compiler->fields_vary = false;
  compiler->scope = scope;
  start_path(compiler, scope, compiler->path);
  g_string_assign(compiler->key, scope == TL_CTF_PAYLOAD ? "" : "context");
  compile_type(compiler, type);
  return compiler->fields_vary;
}

guint32
tl_ctf_compiler_end(TlCtfCompiler *compiler)
{
  guint32 start = compiler->list_start;

  compiler->list_start = emit(compiler, (TlCtfOp){.code = TL_CTF_OP_END}) + 1;
  return start;
}

bool
tl_ctf_compiler_check(TlCtfCompiler *compiler, GError **error)
{
  if (!compiler->error)
    return true;
  g_propagate_error(error, g_steal_pointer(&compiler->error));
  return false;
}
