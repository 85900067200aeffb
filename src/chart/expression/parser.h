/* The parser's place in its text, and the steps that its files share. A function that returns a
 * node gives NULL once the parse cannot go on. */
#ifndef STN_CHART_EXPRESSION_PARSER_H
#define STN_CHART_EXPRESSION_PARSER_H

#include "chart/expression/expression.h"
#include "chart/expression/words.h"

typedef struct {
    const stn_vocabulary *names;
    const stn_parse_options *options;
    const char *text, *at;
    int depth;
    stance_status status;
    char first_problem[512];
} stn_parser;

/* Each notes a problem and gives NULL. The first takes the last error as its message. */
stn_node *stn_parser_problem(stn_parser *parser, const char *start, size_t size);
stn_node *stn_parser_expected(stn_parser *parser, const char *what);
stn_node *stn_parser_too_deep(stn_parser *parser);

void stn_parser_skip_blanks(stn_parser *parser);
/* The size of a sign, or of a whole word in any case, if that comes next; or else 0. */
size_t stn_parser_sees(stn_parser *parser, const char *spelling);
bool stn_parser_sees_quote(stn_parser *parser);
bool stn_parser_take(stn_parser *parser, const char *spelling);

stn_node *stn_parser_leaf(stn_parser *parser, stn_op op, double number);
stn_node *stn_parser_text(stn_parser *parser, const char *text, size_t size);
/* With the operands that follow `first`. If all are constants, it may come out as a number. */
stn_node *stn_parser_branch(stn_parser *parser, stn_op op, uint8_t relation, stn_node *first);

stn_node *stn_parse_quoted(stn_parser *parser);
/* A text in quotes, as a value. */
stn_node *stn_parse_text_constant(stn_parser *parser);

/* A whole expression, as between brackets or commas. */
stn_node *stn_parse_inner(stn_parser *parser);

#endif
