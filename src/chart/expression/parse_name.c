#include "chart/expression/parse_name.h"

#include "base/assert.h"
#include "base/error.h"
#include "chart/expression/parse_look.h"
#include "chart/expression/words.h"

#include <string.h>

stn_node *stn_parse_bare_name(stn_parser *parser) {
    if (stn_parser_sees_quote(parser))
        return stn_parse_quoted(parser);
    size_t size = strcspn(parser->at, "() \t,");
    if (size == 0)
        return stn_parser_expected(parser, "a name");
    parser->at += size;
    return stn_parser_text(parser, parser->at - size, size);
}

/* The state of in(), or the action of held(). */
static stn_node *parse_named_argument(stn_parser *parser, stn_op op) {
    if (op == STN_OP_IN && stn_parser_sees_second_argument(parser))
        return stn_parse_other_in(parser);
    stn_parser_skip_blanks(parser);
    const char *start = parser->at;
    stn_node *node = stn_parse_bare_name(parser);
    if (!node)
        return NULL;
    node->op = (uint8_t)op;
    if ((op == STN_OP_IN || stn_words[op].names_state) &&
        !parser->names->find_state(parser->names, node))
        stn_parser_problem(parser, start, (size_t)(parser->at - start));
    return stn_parser_take(parser, ")") ? node : stn_parser_expected(parser, "\")\"");
}

static bool parse_arguments(stn_parser *parser, bool texts, stn_node **link, size_t *count) {
    if (stn_parser_take(parser, ")"))
        return true;
    do {
        if (++*count > STN_MAX_ARGUMENTS) {
            stn_set_error("a call has at most %d arguments", STN_MAX_ARGUMENTS);
            return stn_parser_problem(parser, parser->at, 0);
        }
        *link = texts && stn_parser_sees_quote(parser) ? stn_parse_quoted(parser)
                                                       : stn_parse_inner(parser);
        if (!*link)
            return false;
        link = &(*link)->next;
    } while (stn_parser_take(parser, ","));
    return stn_parser_take(parser, ")") || stn_parser_expected(parser, "\",\" or \")\"");
}

static void note_unknown_name(stn_parser *parser, const char *name, size_t size, bool called) {
    stn_speller speller = stn_speller_start(name, size);
    parser->names->offer(parser->names, &speller, called);
    stn_offer_words(&speller, called);
    stn_set_error("no %s named \"%.*s\"", called ? "function" : "variable",
                  (int)(size < 200 ? size : 200), name);
    stn_speller_suggest(&speller);
    stn_parser_problem(parser, name, size);
}

static bool word_takes(const stn_word *word, size_t count) {
    return count >= word->fewest && count <= word->most && !(word->refused_counts >> count & 1);
}

static void note_wrong_count(stn_parser *parser, const stn_word *word, const char *name,
                             size_t size, size_t count) {
    bool aliased =
        word->alias && !stn_text_equal_folded(word->name, strlen(word->name), name, size);
    const char *spelling = aliased ? word->alias : word->name;
    if (word->takes)
        stn_set_error("%s takes %s", spelling, word->takes);
    else if (word->fewest == word->most)
        stn_set_error("%s takes %d argument%s, not %zu", spelling, word->most,
                      word->most == 1 ? "" : "s", count);
    else
        stn_set_error("%s takes from %d to %d arguments, not %zu", spelling, word->fewest,
                      word->most, count);
    stn_parser_problem(parser, name, size);
}

static stn_node *word_node(stn_parser *parser, const stn_word *word, stn_node *arguments) {
    stn_op op = stn_word_op(word);
    STN_ASSERT(arguments || op != STN_OP_AS_TEXT);
    if (op == STN_OP_ANGLE)
        return stn_parser_look(parser, STN_OP_ANGLE, NULL, arguments);
    if (op == STN_OP_AS_TEXT && arguments->textual)
        return arguments;
    stn_node *node = stn_parser_branch(parser, op, 0, arguments);
    if (!node)
        return NULL;
    if ((word->reads & STN_READS_CHANCE) && !parser->options->draws)
        node->id = parser->names->next_stream(parser->names);
    node->single |= word->single;
    node->textual = node->op == STN_OP_AS_TEXT;
    node->single &= !node->textual;
    return node;
}

static stn_node *parse_game_call(stn_parser *parser, const stn_node *function, bool called) {
    stn_node *arguments = NULL;
    size_t count = 0;
    if (called && !parse_arguments(parser, true, &arguments, &count))
        return NULL;
    stn_node *node = stn_parser_branch(parser, STN_OP_CALL, 0, arguments);
    if (node) {
        node->id = function->id;
        node->name = function->name;
        node->text = function->op == STN_OP_CALL ? function->text : NULL;
    }
    return node;
}

static stn_node *parse_word(stn_parser *parser, const stn_word *word, const char *name, size_t size,
                            bool called) {
    if (called && word->takes_tag)
        return stn_parse_tag_word(parser, word);
    if (called && word->takes_name && word->fewest == 0 && stn_parser_take(parser, ")"))
        return word_node(parser, word, NULL);
    if (called && word->takes_name)
        return parse_named_argument(parser, stn_word_op(word));
    stn_node *arguments = NULL;
    size_t count = 0;
    if (called && !parse_arguments(parser, false, &arguments, &count))
        return NULL;
    if (word_takes(word, count))
        return word_node(parser, word, arguments);
    note_wrong_count(parser, word, name, size, count);
    return stn_parser_branch(parser, STN_OP_CALL, 0, arguments);
}

stn_node *stn_parse_name(stn_parser *parser, size_t size) {
    const char *name = parser->at;
    parser->at += size;
    bool called = stn_parser_take(parser, "(");
    stn_node meaning = {0};
    bool declared = parser->names->find(parser->names, name, size, &meaning);
    if (declared && meaning.op == STN_OP_CALL)
        return parse_game_call(parser, &meaning, called);
    if (declared && !called) {
        stn_node *node = stn_parser_leaf(parser, STN_OP_NUMBER, 0);
        if (node)
            *node = meaning;
        return node;
    }
    const stn_word *word = stn_find_word(name, size);
    if (word && (called || word->fewest == 0)) {
        stn_node *node = parse_word(parser, word, name, size, called);
        if (node && declared && !node->name)
            node->name = meaning.name;
        return node;
    }
    /* It is read as a call, so that the problems after it are found too. */
    note_unknown_name(parser, name, size, called);
    return parse_game_call(parser, &meaning, called);
}
