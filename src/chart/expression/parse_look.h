/* The words that look at other targets: `foe.hp`, `in(foe, Dead)` and those that take a tag. */
#ifndef STN_CHART_EXPRESSION_PARSE_LOOK_H
#define STN_CHART_EXPRESSION_PARSE_LOOK_H

#include "chart/expression/parser.h"

/* A node that looks at `name` in other targets. */
stn_node *stn_parser_look(stn_parser *parser, stn_op op, const char *name, stn_node *operands);
/* Takes any `.name` that follows a value. */
stn_node *stn_parse_fields(stn_parser *parser, stn_node *target);
/* These three follow an opening bracket. */
bool stn_parser_sees_second_argument(const stn_parser *parser);
stn_node *stn_parse_other_in(stn_parser *parser);
stn_node *stn_parse_tag_word(stn_parser *parser, const stn_word *word);

#endif
