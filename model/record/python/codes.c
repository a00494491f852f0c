#include "record/python/codes.h"

/* As far as the last field of use, in any version. */
#define CODE_BYTES 232
#define MAX_CODE_UNITS (1 << 28)
#define MAX_FRAME_SLOTS (1 << 24)
#define FINGERPRINTED_LINE_BYTES 256

void
tl_python_codes_fetch(TlPythonCodes *codes, int pid, TlReadPlan *plan)
{
  tl_remote_fetch(codes->heap.remote, pid, plan);
  codes->fetch++;
}

static bool
take_fingerprint(TlPythonHeap heap, const guint8 *header, TlPythonCode *code)
{
  const TlPythonLayout *layout = heap.layout;
  guint64 table = tl_word_at(header, layout->code.lines);
  guint64 size = tl_remote_word(heap.remote, table + layout->object.size);
  guint8 lines[FINGERPRINTED_LINE_BYTES];

  if (!tl_remote_read(heap.remote, table + layout->bytes.data, lines, MIN(size, sizeof lines)))
    return false;
  code->fingerprint = tl_hash_mix(
      tl_hash_mix(code->address, size << 32 ^ tl_int_at(header, layout->code.first_line)),
      tl_hash_bytes(lines, MIN(size, sizeof lines)));
  return tl_python_hash_string(heap, tl_word_at(header, layout->code.name), &code->fingerprint) &&
         tl_python_hash_string(heap, tl_word_at(header, layout->code.file), &code->fingerprint);
}

static bool
read_code(TlPythonCodes *codes, TlPythonCode *code)
{
  const TlPythonLayout *layout = codes->heap.layout;
  guint8 header[CODE_BYTES];

  if (!tl_remote_read(codes->heap.remote, code->address, header, layout->code.basic_size))
    return false;

  guint64 type = tl_word_at(header, layout->object.type);
  if (!type || (type != codes->type && !tl_python_type_is(codes->heap, type, "code")))
    return false;
  codes->type = type;

  if (layout->code.bytecode != TL_ABSENT) {
    guint64 n_units = tl_word_at(header, layout->object.size);
    guint64 n_slots = (guint64)(guint32)tl_int_at(header, layout->code.n_variables) +
                      (guint32)tl_int_at(header, layout->code.stack_size);
    if (n_units > MAX_CODE_UNITS || n_slots > MAX_FRAME_SLOTS)
      return false;
    code->n_units = n_units;
    code->frame_size = layout->frame.slots + 8 * n_slots;
    code->first_traceable = tl_int_at(header, layout->code.first_traceable);
  }
  return take_fingerprint(codes->heap, header, code);
}

bool
tl_python_codes_read(TlPythonCodes *codes, TlPythonCode *code)
{
  TlPythonKnownCode *known = &codes->known[tl_hash_mix(code->address, 0) % TL_PYTHON_KNOWN_CODES];

  if (known->fetch == codes->fetch && known->code.address == code->address) {
    *code = known->code;
    return true;
  }
  if (!read_code(codes, code))
    return false;
  *known = (TlPythonKnownCode){*code, codes->fetch};
  return true;
}
