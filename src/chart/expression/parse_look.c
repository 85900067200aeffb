#include "chart/expression/parse_look.h"

#include "base/error.h"
#include "chart/expression/parse_name.h"

#include <string.h>

stn_node *stn_parser_look(stn_parser *parser, stn_op op, const char *name, stn_node *operands) {
    stn_node *node = stn_parser_branch(parser, op, 0, operands);
    if (!node)
        return NULL;
    node->text = name;
    /* What it gives has nothing to do with how its operands were kept. */
    node->single = false;
    if (parser->names->note_look(parser->names, node))
        return node;
    parser->status = STANCE_OUT_OF_MEMORY;
    return NULL;
}

stn_node *stn_parse_fields(stn_parser *parser, stn_node *target) {
    while (target && *parser->at == '.' && stn_name_length(parser->at + 1) > 0) {
        size_t size = stn_name_length(++parser->at);
        const stn_node *name = stn_parser_text(parser, parser->at, size);
        /* The other chart is not known yet, so this one's name of that spelling gives the type. */
        stn_node twin = {0};
        bool declared = parser->names->find(parser->names, parser->at, size, &twin) &&
                        twin.op == STN_OP_VARIABLE;
        parser->at += size;
        target = name ? stn_parser_look(parser, STN_OP_FIELD, name->text, target) : NULL;
        if (target) {
            target->single = !declared || twin.single;
            target->textual = declared && twin.textual;
        }
    }
    return target;
}

bool stn_parser_sees_second_argument(const stn_parser *parser) {
    int depth = 0;
    char quote = '\0';
    for (const char *at = parser->at; *at && depth >= 0; at++) {
        if (quote)
            quote = (char)(*at == quote ? '\0' : quote);
        else if (*at == '"' || *at == '\'')
            quote = *at;
        else if (*at == ',' && depth == 0)
            return true;
        else
            depth += (*at == '(') - (*at == ')');
    }
    return false;
}

stn_node *stn_parse_other_in(stn_parser *parser) {
    stn_node *target = stn_parse_inner(parser);
    if (!target)
        return NULL;
    if (!stn_parser_take(parser, ","))
        return stn_parser_expected(parser, "\",\"");
    const stn_node *state = stn_parse_bare_name(parser);
    if (!state)
        return NULL;
    return stn_parser_take(parser, ")")
               ? stn_parser_look(parser, STN_OP_OTHER_IN, state->text, target)
               : stn_parser_expected(parser, "\")\"");
}

/* A text constant stands for its text, so that a chart which extends another can choose the tag. */
static const char *parse_tag(stn_parser *parser) {
    bool quoted = stn_parser_sees_quote(parser);
    const char *start = parser->at;
    const stn_node *name = stn_parse_bare_name(parser);
    if (!name)
        return NULL;
    const char *tag = name->text;
    stn_node meaning = {0};
    if (!quoted && parser->names->find(parser->names, tag, strlen(tag), &meaning) &&
        meaning.textual) {
        if (meaning.op == STN_OP_NUMBER)
            return meaning.text;
        stn_set_error("a tag cannot come from the variable \"%s\"; use a constant, or put the tag "
                      "in quotes",
                      tag);
        stn_parser_problem(parser, start, (size_t)(parser->at - start));
    }
    return tag;
}

stn_node *stn_parse_tag_word(stn_parser *parser, const stn_word *word) {
    const char *tag = parse_tag(parser);
    stn_node *radius = NULL;
    if (!tag || (word->most > 1 && stn_parser_take(parser, ",") &&
                 (radius = stn_parse_inner(parser)) == NULL))
        return NULL;
    return stn_parser_take(parser, ")") ? stn_parser_look(parser, stn_word_op(word), tag, radius)
                                        : stn_parser_expected(parser, "\")\"");
}
