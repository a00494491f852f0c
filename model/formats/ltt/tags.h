/* Cuts an event description into tags. The early ones only look like XML, so no library can. */
#pragma once

#include "formats/text/span.h"

/* An attribute that is absent has NULL text. */
typedef struct {
  TlSpan element;
  bool closing;
  /* It has no content and no end tag. */
  bool empty;
  TlSpan name;
  TlSpan size;
  TlSpan value;
  TlSpan format;
  bool network_order;
} TlLttTag;

typedef struct {
  TlSpan rest;
  /* An XML declaration was seen, so "/>" means what it does in XML. */
  bool well_formed;
} TlLttTags;

/* Gives the next tag that says something about events. Returns false if there is no whole one. */
bool tl_ltt_tags_next(TlLttTags *tags, TlLttTag *tag);
