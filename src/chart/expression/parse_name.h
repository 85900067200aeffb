/* What starts with a name: a variable, a constant, a built-in word or a call to the game. */
#ifndef STN_CHART_EXPRESSION_PARSE_NAME_H
#define STN_CHART_EXPRESSION_PARSE_NAME_H

#include "chart/expression/parser.h"

/* The name of this size comes next. */
stn_node *stn_parse_name(stn_parser *parser, size_t size);
/* A name or a path, with quotes or without, as a node of text. */
stn_node *stn_parse_bare_name(stn_parser *parser);

#endif
