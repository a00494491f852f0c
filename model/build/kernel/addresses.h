/* Names the addresses in records, by the files that their processes had loaded at the time. */
#pragma once

#include "build/kernel/machine.h"
#include "build/symbols.h"

TlAddresses *tl_addresses_new(TlBuilder *builder);
void tl_addresses_free(TlAddresses *addresses);

/* Reads ahead what a stream says of loaded files. */
void tl_addresses_preview(TlMachine *machine, const TlRecordStream *stream);

typedef struct {
  /* The function that holds the address, or 0. */
  TlStringId function;
  /* Both are 0 without a function. The stack has that function alone, with its file and line. */
  TlPlaceId place;
  TlStackId stack;
} TlAddressName;

typedef enum {
  TL_ADDRESS_OF_FUNCTION,
  TL_ADDRESS_OF_INSTRUCTION,
  TL_ADDRESS_OF_RETURN,
  TL_N_ADDRESS_KINDS,
} TlAddressKind;

/* Call it in time order. @utid, which can be 0, is the thread that the event is of. */
TlAddressName tl_addresses_name(TlMachine *machine, const TlKernelEvent *event, TlUtid utid,
                                guint64 address, TlAddressKind kind);

void tl_addresses_finish(TlAddresses *addresses);
