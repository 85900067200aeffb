/* SVG, by handing the DOT to Graphviz. */
#ifndef STN_DIAGRAM_SVG_H
#define STN_DIAGRAM_SVG_H

#include "diagram/diagram.h"

/* State N is the group with the id "sN" and the class "state", and arrow N the group "aN" with the
 * class "arrow". Colours are attributes, so a style sheet overrides them. False, with the last
 * error set, when it could not write. */
bool stn_diagram_write_svg(const diagram *chart, FILE *out);

#endif
