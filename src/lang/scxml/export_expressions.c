/* Expression trees as ECMAScript. */
#include "lang/scxml/export.h"

#include "base/number.h"
#include "chart/expression/words.h"

#include <math.h>
#include <string.h>

/* How tightly an operator binds. */
enum { BIND_OR = 1, BIND_AND, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN, BIND_ATOM };

typedef struct {
    int binding;
    const char *sign;
} operator_form;

static void write_node(stn_export *exporter, const stn_node *node, int least, stance_place place);

static void say(stn_export *exporter, const char *text) {
    stn_markup_text(&exporter->markup, text);
}

static operator_form form_of(const stn_node *node) {
    static const char *const relations[8] = {[STN_LESS] = " < ",
                                             [STN_EQUAL] = " == ",
                                             [STN_GREATER] = " > ",
                                             [STN_LESS | STN_EQUAL] = " <= ",
                                             [STN_GREATER | STN_EQUAL] = " >= ",
                                             [STN_LESS | STN_GREATER] = " != "};
    static const operator_form forms[STN_OP_LERP + 1] = {
        [STN_OP_OR] = {BIND_OR, " || "},           [STN_OP_AND] = {BIND_AND, " && "},
        [STN_OP_ADD] = {BIND_SUM, " + "},          [STN_OP_SUBTRACT] = {BIND_SUM, " - "},
        [STN_OP_MULTIPLY] = {BIND_PRODUCT, " * "}, [STN_OP_DIVIDE] = {BIND_PRODUCT, " / "},
        [STN_OP_MODULO] = {BIND_PRODUCT, " % "},   [STN_OP_NOT] = {BIND_SIGN, "!"},
        [STN_OP_NEGATE] = {BIND_SIGN, "-"}};
    if (node->op == STN_OP_COMPARE || node->op == STN_OP_TEST)
        return (operator_form){BIND_COMPARE, relations[node->relation & ~STN_UNORDERED]};
    if (node->op == STN_OP_NUMBER && node->number < 0)
        return (operator_form){BIND_SIGN, NULL};
    return forms[node->op].sign ? forms[node->op] : (operator_form){BIND_ATOM, NULL};
}

static void write_string(stn_export *exporter, const char *text) {
    say(exporter, "'");
    stn_markup_string_text(&exporter->markup, text);
    say(exporter, "'");
}

static void write_word(stn_export *exporter, const stn_node *node, stance_place place) {
    const stn_word *word = stn_word_of(node);
    /* A variable that was added after the expression may have taken the word. */
    if (!node->first && node->op != STN_OP_RANDOM &&
        stn_chart_find_symbol(exporter->chart, word->name, strlen(word->name)))
        stn_export_omit(exporter, place, "an expression that uses the hidden word", word->name);
    bool in_math = node->op >= STN_OP_POWER && node->op <= STN_OP_MAX && node->op != STN_OP_ROUND;
    say(exporter, in_math ? "Math." : "");
    say(exporter, node->op == STN_OP_SIGN                     ? "sign"
                  : node->op == STN_OP_FLOOR                  ? "floor"
                  : node->op == STN_OP_RANDOM && !node->first ? "Math.random()"
                                                              : word->name);
}

static void write_call(stn_export *exporter, const stn_node *node, stance_place place) {
    if (node->op == STN_OP_CALL) {
        const char *name = exporter->chart->symbols[node->id].name;
        stn_export_omit(exporter, place, "a call to the game's function", name);
        say(exporter, name);
    } else {
        write_word(exporter, node, place);
        if (!node->first)
            return;
    }
    say(exporter, "(");
    for (const stn_node *argument = node->first; argument; argument = argument->next) {
        write_node(exporter, argument, BIND_OR, place);
        say(exporter, argument->next ? ", " : "");
    }
    say(exporter, ")");
}

static void write_atom(stn_export *exporter, const stn_node *node, stance_place place) {
    if (node->op == STN_OP_NUMBER && isinf(node->number)) {
        say(exporter, node->number < 0 ? "-Infinity" : "Infinity");
    } else if (node->op == STN_OP_NUMBER) {
        say(exporter, stn_number_text(node->number + 0).text);
    } else if (node->op == STN_OP_TEXT) {
        write_string(exporter, node->text);
    } else if (node->op == STN_OP_VARIABLE) {
        say(exporter, exporter->chart->variables[node->id - 1].name);
    } else if (node->op == STN_OP_IN || node->op == STN_OP_HELD) {
        say(exporter, node->op == STN_OP_IN ? "In(" : "held(");
        write_string(exporter, node->op == STN_OP_IN ? exporter->states[node->id].id : node->text);
        say(exporter, ")");
    } else {
        write_call(exporter, node, place);
    }
}

/* In brackets unless it binds at least as tightly as `least`. */
static void write_node(stn_export *exporter, const stn_node *node, int least, stance_place place) {
    operator_form form = form_of(node);
    say(exporter, form.binding < least ? "(" : "");
    if (!form.sign) {
        write_atom(exporter, node, place);
    } else if (form.binding == BIND_SIGN) {
        say(exporter, form.sign);
        write_node(exporter, node->first, BIND_ATOM, place);
    } else {
        write_node(exporter, node->first, form.binding + (form.binding == BIND_COMPARE), place);
        say(exporter, form.sign);
        write_node(exporter, node->first->next, form.binding + 1, place);
    }
    say(exporter, form.binding < least ? ")" : "");
}

void stn_export_expression(stn_export *exporter, const char *attribute,
                           const stn_expression *expression) {
    stn_markup_begin(&exporter->markup, attribute);
    write_node(exporter, expression->root, BIND_OR, expression->place);
    stn_markup_end(&exporter->markup);
}

/* The one that the parser finishes first. The streams of the rest follow on from its own. */
static const stn_node *first_random(const stn_node *node) {
    for (const stn_node *operand = node->first; operand; operand = operand->next) {
        const stn_node *found = first_random(operand);
        if (found)
            return found;
    }
    return node->op == STN_OP_RANDOM ? node : NULL;
}

void stn_export_condition(stn_export *exporter, const stn_expression *expression) {
    stn_export_expression(exporter, "cond", expression);
    const stn_node *random = first_random(expression->root);
    if (random)
        stn_markup_attribute(&exporter->markup, "stance:stream", stn_number_text(random->id).text);
}

void stn_export_print(stn_export *exporter, const stn_expression *print) {
    stn_markup_begin(&exporter->markup, "expr");
    const stn_node *piece = print->root;
    /* Two numbers at the start would be added, not joined. */
    if (piece->op != STN_OP_TEXT && piece->next && piece->next->op != STN_OP_TEXT)
        say(exporter, "'' + ");
    while (piece) {
        if (piece->op == STN_OP_TEXT) {
            say(exporter, "'");
            for (; piece && piece->op == STN_OP_TEXT; piece = piece->next)
                stn_markup_string_text(&exporter->markup, piece->text);
            say(exporter, "'");
        } else {
            write_node(exporter, piece, BIND_PRODUCT, print->place);
            piece = piece->next;
        }
        say(exporter, piece ? " + " : "");
    }
    stn_markup_end(&exporter->markup);
}
