/* Expression trees as ECMAScript. */
#include "lang/scxml/export/export.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

/* How tightly an operator binds. */
enum { BIND_OR = 1, BIND_AND, BIND_COMPARE, BIND_SUM, BIND_PRODUCT, BIND_SIGN, BIND_ATOM };

typedef struct {
    const char *name;
    uint32_t operand_count;
    int binding;
    const char *sign;
} operator_form;

static void write_term(stn_export *exporter, const stance_term_info *term, int least,
                       stance_place place);

static void say(stn_export *exporter, const char *text) {
    stn_markup_text(&exporter->markup, text);
}

/* It has no sign for what is not written with one, such as a power. */
static operator_form form_of(const stance_term_info *term) {
    static const operator_form forms[] = {
        {"or", 2, BIND_OR, " || "},      {"and", 2, BIND_AND, " && "},
        {"<", 2, BIND_COMPARE, " < "},   {"<=", 2, BIND_COMPARE, " <= "},
        {">", 2, BIND_COMPARE, " > "},   {">=", 2, BIND_COMPARE, " >= "},
        {"==", 2, BIND_COMPARE, " == "}, {"!=", 2, BIND_COMPARE, " != "},
        {"+", 2, BIND_SUM, " + "},       {"-", 2, BIND_SUM, " - "},
        {"*", 2, BIND_PRODUCT, " * "},   {"/", 2, BIND_PRODUCT, " / "},
        {"%", 2, BIND_PRODUCT, " % "},   {"not", 1, BIND_SIGN, "!"},
        {"-", 1, BIND_SIGN, "-"}};
    for (size_t i = 0; term->kind == STANCE_TERM_OPERATOR && i < STN_COUNT(forms); i++)
        if (forms[i].operand_count == term->operand_count && !strcmp(forms[i].name, term->name))
            return forms[i];
    bool negative = term->kind == STANCE_TERM_NUMBER && term->number < 0;
    return (operator_form){.binding = negative ? BIND_SIGN : BIND_ATOM};
}

/* A word that ECMAScript lacks, or gives another meaning, keeps its own name. */
static const char *function_name(const char *word) {
    static const char *const names[][2] = {
        {"^", "Math.pow"},     {"abs", "Math.abs"},   {"sgn", "Math.sign"},
        {"int", "Math.floor"}, {"ceil", "Math.ceil"}, {"sqrt", "Math.sqrt"},
        {"sin", "Math.sin"},   {"cos", "Math.cos"},   {"tan", "Math.tan"},
        {"asin", "Math.asin"}, {"acos", "Math.acos"}, {"atan", "Math.atan"},
        {"exp", "Math.exp"},   {"log", "Math.log"},   {"atan2", "Math.atan2"},
        {"min", "Math.min"},   {"max", "Math.max"},   {"in", "In"}};
    for (size_t i = 0; i < STN_COUNT(names); i++)
        if (strcmp(names[i][0], word) == 0)
            return names[i][1];
    return word;
}

static bool is_random(const stance_term_info *term) {
    return term->kind == STANCE_TERM_WORD && strcmp(term->name, "rnd") == 0;
}

static void write_string(stn_export *exporter, const char *text) {
    say(exporter, "'");
    stn_markup_string_text(&exporter->markup, text);
    say(exporter, "'");
}

static void write_call(stn_export *exporter, const char *name, const stance_term_info *term,
                       stance_place place) {
    say(exporter, name);
    say(exporter, "(");
    if (term->text)
        write_string(exporter, term->state ? exporter->states[term->state].id : term->text);
    stance_term_info argument;
    for (stance_term_list list = term->operands; stance_term_list_next(&list, &argument);) {
        write_term(exporter, &argument, BIND_OR, place);
        say(exporter, list.first ? ", " : "");
    }
    say(exporter, ")");
}

static void write_word(stn_export *exporter, const stance_term_info *term, stance_place place) {
    if (term->operand_count > 0 || term->text) {
        write_call(exporter, function_name(term->name), term, place);
    } else if (is_random(term)) {
        say(exporter, "Math.random()");
    } else {
        /* A variable that was added after the expression may have taken the word. */
        if (stance_chart_find_symbol(exporter->chart, term->name).name)
            stn_export_omit(exporter, place, "an expression that uses the hidden word", term->name);
        say(exporter, term->name);
    }
}

static void write_number(stn_export *exporter, double number) {
    if (isinf(number))
        say(exporter, number < 0 ? "-Infinity" : "Infinity");
    else
        say(exporter, stn_number_text(number + 0).text);
}

static void write_atom(stn_export *exporter, const stance_term_info *term, stance_place place) {
    switch (term->kind) {
    case STANCE_TERM_NUMBER:
        write_number(exporter, term->number);
        break;
    case STANCE_TERM_TEXT:
        write_string(exporter, term->text);
        break;
    case STANCE_TERM_VARIABLE:
        say(exporter, term->name);
        break;
    case STANCE_TERM_VALUE:
        stn_export_omit(exporter, place, "an expression that reads the value", term->name);
        say(exporter, "0");
        break;
    case STANCE_TERM_FIELD:
        stn_export_omit(exporter, place, "another target's variable", term->name);
        say(exporter, "0");
        break;
    case STANCE_TERM_FUNCTION:
        stn_export_omit(exporter, place, "a call to the game's function", term->name);
        write_call(exporter, term->name, term, place);
        break;
    default:
        write_word(exporter, term, place);
    }
}

static void write_next_term(stn_export *exporter, stance_term_list *list, int least,
                            stance_place place) {
    stance_term_info term;
    if (stance_term_list_next(list, &term))
        write_term(exporter, &term, least, place);
}

/* In brackets unless it binds at least as tightly as `least`. */
static void write_term(stn_export *exporter, const stance_term_info *term, int least,
                       stance_place place) {
    operator_form form = form_of(term);
    stance_term_list operands = term->operands;
    say(exporter, form.binding < least ? "(" : "");
    if (!form.sign) {
        write_atom(exporter, term, place);
    } else if (form.binding == BIND_SIGN) {
        say(exporter, form.sign);
        write_next_term(exporter, &operands, BIND_ATOM, place);
    } else {
        write_next_term(exporter, &operands, form.binding + (form.binding == BIND_COMPARE), place);
        say(exporter, form.sign);
        write_next_term(exporter, &operands, form.binding + 1, place);
    }
    say(exporter, form.binding < least ? ")" : "");
}

void stn_export_expression(stn_export *exporter, const char *attribute,
                           const stance_expression_info *expression) {
    stance_term_list root = expression->terms;
    stn_markup_begin(&exporter->markup, attribute);
    write_next_term(exporter, &root, BIND_OR, expression->place);
    stn_markup_end(&exporter->markup);
}

/* Of the `rnd` that the parser finishes first. The streams of the rest follow on from it. */
static bool find_first_stream(stance_term_list terms, uint32_t *stream) {
    for (stance_term_info term; stance_term_list_next(&terms, &term);) {
        if (find_first_stream(term.operands, stream))
            return true;
        if (is_random(&term)) {
            *stream = term.stream;
            return true;
        }
    }
    return false;
}

void stn_export_condition(stn_export *exporter, const stance_expression_info *expression) {
    uint32_t stream = 0;
    stn_export_expression(exporter, "cond", expression);
    if (find_first_stream(expression->terms, &stream))
        stn_markup_attribute(&exporter->markup, "stance:stream", stn_number_text(stream).text);
}

static bool starts_with_two_numbers(stance_term_list pieces) {
    stance_term_info first, second;
    return stance_term_list_next(&pieces, &first) && first.kind != STANCE_TERM_TEXT &&
           stance_term_list_next(&pieces, &second) && second.kind != STANCE_TERM_TEXT;
}

void stn_export_print(stn_export *exporter, const stance_expression_info *print) {
    stn_markup_begin(&exporter->markup, "expr");
    /* They would be added, not joined. */
    if (starts_with_two_numbers(print->terms))
        say(exporter, "'' + ");
    stance_term_list pieces = print->terms;
    stance_term_info piece;
    for (bool more = stance_term_list_next(&pieces, &piece); more;) {
        if (piece.kind == STANCE_TERM_TEXT) {
            say(exporter, "'");
            while (more && piece.kind == STANCE_TERM_TEXT) {
                stn_markup_string_text(&exporter->markup, piece.text);
                more = stance_term_list_next(&pieces, &piece);
            }
            say(exporter, "'");
        } else {
            write_term(exporter, &piece, BIND_PRODUCT, print->place);
            more = stance_term_list_next(&pieces, &piece);
        }
        say(exporter, more ? " + " : "");
    }
    stn_markup_end(&exporter->markup);
}
