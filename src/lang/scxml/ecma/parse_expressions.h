/* Expressions, by precedence. */
#ifndef STN_LANG_SCXML_ECMA_PARSE_EXPRESSIONS_H
#define STN_LANG_SCXML_ECMA_PARSE_EXPRESSIONS_H

#include "lang/scxml/ecma/parser.h"

stn_es_node *stn_es_parse_assignment(stn_es_parser *parser); /* an expression with no comma */
stn_es_node *stn_es_parse_expression(stn_es_parser *parser);

#endif
