/* The call tree of a V8 profile, as a list of nodes or as nested ones. */
#pragma once

#include "formats/json/frame-tree.h"
#include "formats/json/scanner.h"

/* All zeros but for @builder is an empty tree. */
typedef struct {
  TlBuilder *builder;
  TlJsonFrameTree tree;
  bool has_functions;

  /*< private >*/
  TlBuffer open;
  TlBuffer children;
  TlBuffer tallies;
  gint64 n_read;
} TlV8Nodes;

void tl_v8_nodes_clear(TlV8Nodes *nodes);

/* Reads one node, and those nested in it. */
void tl_v8_nodes_read(TlV8Nodes *nodes, TlJsonScanner *scanner);

/* For a profile that lists no samples: adds one, with no time, for each node that has hits or
 * bytes of its own. */
void tl_v8_nodes_add_tallies(TlV8Nodes *nodes, TlUtid utid);
