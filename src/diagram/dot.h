/* Graphviz's DOT. Nodes are named by number, so users' text appears only in escaped labels. */
#ifndef STN_DIAGRAM_DOT_H
#define STN_DIAGRAM_DOT_H

#include "diagram/diagram.h"

/* False, with the last error set, when it could not write. */
bool stn_diagram_write_dot(const diagram *chart, FILE *out);

#endif
