#include "lang/scxml/export/expressions.h"

#include "base/number.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/export/ids.h"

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

static void write_term(stn_export *exporter, const stance_term_info *term, int least);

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

/* NULL for a word that ECMAScript lacks, or gives another meaning. */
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
    return NULL;
}

static bool is_word(const stance_term_info *term, const char *name) {
    return term->kind == STANCE_TERM_WORD && strcmp(term->name, name) == 0;
}

static bool is_random(const stance_term_info *term) {
    return is_word(term, "rnd");
}

static stance_term_info operand_of(const stance_term_info *term, uint32_t index) {
    stance_term_info operand = {0};
    stance_term_list list = term->operands;
    for (uint32_t i = 0; i <= index; i++)
        stance_term_list_next(&list, &operand);
    return operand;
}

static bool has_ordered_bounds(const stance_term_info *clamp) {
    stance_term_info low = operand_of(clamp, 1), high = operand_of(clamp, 2);
    return low.kind == STANCE_TERM_NUMBER && high.kind == STANCE_TERM_NUMBER &&
           low.number <= high.number;
}

/* What says the same as a word that ECMAScript lacks, with a digit for each operand; or NULL. */
static const char *formula_of(const stance_term_info *term) {
    static const char *const draws[] = {"Math.random()", "(@0 * Math.random())",
                                        "(@0 + (@1 - @0) * Math.random())"};
    if (is_random(term))
        return draws[term->operand_count];
    /* Math.round takes halves up, and the chart takes them away from zero. */
    if (is_word(term, "round"))
        return "(Math.sign(@0) * Math.round(Math.abs(@0)))";
    if (is_word(term, "lerp"))
        return "(@0 + (@1 - @0) * @2)";
    if (!is_word(term, "clamp"))
        return NULL;
    return has_ordered_bounds(term) ? "Math.min(Math.max(@0, @1), @2)"
                                    : "((@0 < @1) * @1 + (@0 >= @1) * Math.min(@0, @2))";
}

/* Whether it may be written twice: it draws nothing, calls nothing, and does not grow too much. */
static bool may_repeat(const stance_term_info *term, int formulas) {
    formulas += formula_of(term) != NULL;
    if (is_random(term) || term->kind == STANCE_TERM_FUNCTION || formulas > 2)
        return false;
    stance_term_info operand;
    for (stance_term_list list = term->operands; stance_term_list_next(&list, &operand);)
        if (!may_repeat(&operand, formulas))
            return false;
    return true;
}

static const char *usable_formula(const stance_term_info *term) {
    const char *formula = formula_of(term);
    for (uint32_t i = 0; formula && i < term->operand_count; i++) {
        const char mark[] = {'@', (char)('0' + i), '\0'};
        stance_term_info operand = operand_of(term, i);
        if (strstr(strstr(formula, mark) + 1, mark) && !may_repeat(&operand, 0))
            return NULL;
    }
    return formula;
}

/* ---- Who can evaluate it ---- */

/* What SCXML has no form for, or NULL. */
static const char *obstacle_in(const stn_export *exporter, const stance_term_info *term) {
    if (term->kind == STANCE_TERM_VALUE && (term->state || !exporter->values))
        return "an expression that reads the value";
    if (term->kind == STANCE_TERM_FIELD)
        return "another target's variable";
    if (is_word(term, "in") && term->operand_count > 0)
        return "a test of another target's state";
    if (term->kind == STANCE_TERM_FUNCTION && term->text)
        return "the interpreted code";
    /* A variable that was added after the expression may have taken the word. */
    bool bare = term->kind == STANCE_TERM_WORD && term->operand_count == 0 && !term->text &&
                !is_random(term);
    if (bare && stance_chart_find_symbol(exporter->chart, term->name).name)
        return "an expression that uses the hidden word";
    return NULL;
}

static stn_reach reach_of_terms(stn_export *exporter, stance_term_list terms, stance_place place) {
    stn_reach worst = STN_REACH_ANY_ENGINE;
    for (stance_term_info term; stance_term_list_next(&terms, &term);) {
        const char *obstacle = obstacle_in(exporter, &term);
        stn_reach reach =
            obstacle ? STN_REACH_NOBODY : reach_of_terms(exporter, term.operands, place);
        if (obstacle)
            stn_export_omit(exporter, place, obstacle,
                            term.text && term.kind != STANCE_TERM_FIELD ? term.text : term.name);
        else if (term.kind == STANCE_TERM_FUNCTION)
            stn_export_omit(exporter, place, "a call to the game's function", term.name);
        bool own =
            term.kind == STANCE_TERM_FUNCTION ||
            (term.kind == STANCE_TERM_WORD && !function_name(term.name) && !usable_formula(&term));
        if (own && reach == STN_REACH_ANY_ENGINE)
            reach = STN_REACH_STANCE;
        worst = reach > worst ? reach : worst;
    }
    return worst;
}

stn_reach stn_export_reach(stn_export *exporter, const stance_expression_info *expression) {
    return reach_of_terms(exporter, expression->terms, expression->place);
}

/* ---- Writing it ---- */

static bool is_logical(const stance_term_info *term) {
    return form_of(term).binding <= BIND_AND;
}

/* Whether ECMAScript would give true or false for it. */
static bool is_boolean(const stance_term_info *term) {
    if (is_logical(term)) {
        stance_term_info left = operand_of(term, 0), right = operand_of(term, 1);
        return is_boolean(&left) && is_boolean(&right);
    }
    if (term->kind == STANCE_TERM_WORD)
        return stn_es_is_listed(STN_SCXML_TRUTH_WORDS, term->name);
    return form_of(term).binding == BIND_COMPARE ||
           (term->kind == STANCE_TERM_OPERATOR && !strcmp(term->name, "not"));
}

/* Where its value counts. ECMAScript's `&&` and `||` give one of their operands, and not 0 or 1. */
static void write_operand(stn_export *exporter, const stance_term_info *term, int least) {
    bool needs_truth = is_logical(term) && !is_boolean(term);
    say(exporter, needs_truth ? "!!" : "");
    write_term(exporter, term, needs_truth ? BIND_ATOM : least);
}

/* Where it is kept or shown, so that a boolean would stay one. */
static void write_as_number(stn_export *exporter, const stance_term_info *term, int least) {
    bool converts = is_logical(term) || is_boolean(term);
    say(exporter, converts && least > BIND_OR ? "(" : "");
    say(exporter, converts ? "+" : "");
    write_operand(exporter, term, converts ? BIND_SIGN : least);
    say(exporter, converts && least > BIND_OR ? ")" : "");
}

static void write_string(stn_export *exporter, const char *text) {
    say(exporter, "'");
    stn_markup_string_text(&exporter->markup, text);
    say(exporter, "'");
}

static void write_list(stn_export *exporter, stance_term_list list) {
    for (stance_term_info item; stance_term_list_next(&list, &item);) {
        write_as_number(exporter, &item, BIND_OR);
        say(exporter, list.first ? ", " : "");
    }
}

static void write_call(stn_export *exporter, const char *name, const stance_term_info *term) {
    say(exporter, name);
    say(exporter, "(");
    if (term->text)
        write_string(exporter, term->state ? exporter->states[term->state].id : term->text);
    say(exporter, term->text && term->operand_count > 0 ? ", " : "");
    write_list(exporter, term->operands);
    say(exporter, ")");
}

static void write_formula(stn_export *exporter, const char *formula, const stance_term_info *term) {
    for (const char *at = formula; *at; at++) {
        if (*at != '@') {
            say(exporter, (const char[]){*at, '\0'});
            continue;
        }
        bool is_argument = strchr(",)", at[2]) && (at[-1] == '(' || at[-2] == ',');
        stance_term_info operand = operand_of(term, (uint32_t)(*++at - '0'));
        write_operand(exporter, &operand, is_argument ? BIND_OR : BIND_SIGN);
    }
}

static void write_word(stn_export *exporter, const stance_term_info *term) {
    const char *formula = usable_formula(term), *name = function_name(term->name);
    if (formula)
        write_formula(exporter, formula, term);
    else if (term->operand_count > 0 || term->text)
        write_call(exporter, name ? name : term->name, term);
    else
        say(exporter, term->name);
}

static void write_atom(stn_export *exporter, const stance_term_info *term) {
    switch (term->kind) {
    case STANCE_TERM_NUMBER:
        say(exporter, isinf(term->number) && term->number < 0 ? "-" : "");
        say(exporter, isinf(term->number) ? "Infinity" : stn_number_text(term->number + 0).text);
        break;
    case STANCE_TERM_TEXT:
        write_string(exporter, term->text);
        break;
    case STANCE_TERM_VARIABLE:
        say(exporter, stn_export_variable_id(exporter, term->name));
        break;
    case STANCE_TERM_VALUE:
        say(exporter, STN_SCXML_VALUE_START);
        say(exporter, stn_number_text(term->number).text);
        say(exporter, STN_SCXML_VALUE_END);
        break;
    case STANCE_TERM_FUNCTION:
        write_call(exporter, term->name, term);
        break;
    default:
        write_word(exporter, term);
    }
}

/* In brackets unless it binds at least as tightly as `least`. */
static void write_term(stn_export *exporter, const stance_term_info *term, int least) {
    operator_form form = form_of(term);
    bool tests = is_logical(term) || (form.sign && *form.sign == '!');
    void (*write)(stn_export *, const stance_term_info *, int) = tests ? write_term : write_operand;
    stance_term_info left = operand_of(term, 0), right = operand_of(term, 1);
    say(exporter, form.binding < least ? "(" : "");
    if (!form.sign) {
        write_atom(exporter, term);
    } else if (form.binding == BIND_SIGN) {
        say(exporter, form.sign);
        write(exporter, &left, BIND_ATOM);
    } else {
        write(exporter, &left, form.binding + (form.binding == BIND_COMPARE));
        say(exporter, form.sign);
        write(exporter, &right, form.binding + 1);
    }
    say(exporter, form.binding < least ? ")" : "");
}

static stance_term_info root_of(const stance_expression_info *expression) {
    return operand_of(&(stance_term_info){.operands = expression->terms}, 0);
}

static bool is_whole(const stn_export *exporter, const stance_term_info *term) {
    if (term->kind == STANCE_TERM_NUMBER)
        return term->number == floor(term->number);
    if (term->kind == STANCE_TERM_VARIABLE)
        return stance_chart_variable(exporter->chart, term->variable).integer;
    if (term->kind != STANCE_TERM_OPERATOR || !stn_es_is_listed("+ - * %", term->name))
        return is_logical(term) || is_boolean(term) ||
               (term->kind == STANCE_TERM_WORD &&
                stn_es_is_listed("int ceil round sgn", term->name));
    stance_term_info operand;
    for (stance_term_list list = term->operands; stance_term_list_next(&list, &operand);)
        if (!is_whole(exporter, &operand))
            return false;
    return true;
}

void stn_export_value(stn_export *exporter, const char *attribute,
                      const stance_expression_info *expression, bool truncates) {
    stance_term_info root = root_of(expression);
    truncates = truncates && !is_whole(exporter, &root);
    stn_markup_begin(&exporter->markup, attribute);
    say(exporter, truncates ? "Math.trunc(" : "");
    write_as_number(exporter, &root, BIND_OR);
    say(exporter, truncates ? ")" : "");
    stn_markup_end(&exporter->markup);
}

static void write_list_between(stn_export *exporter, const char *attribute, const char *before,
                               stance_term_list list, const char *after) {
    stn_markup_begin(&exporter->markup, attribute);
    say(exporter, before);
    write_list(exporter, list);
    say(exporter, after);
    stn_markup_end(&exporter->markup);
}

void stn_export_array(stn_export *exporter, const stance_expression_info *list) {
    write_list_between(exporter, "expr", "[", list->terms, "]");
}

void stn_export_delay(stn_export *exporter, const stance_expression_info *seconds) {
    write_list_between(exporter, "delayexpr", "Math.max(", seconds->terms, ", 0) + 's'");
}

void stn_export_condition(stn_export *exporter, const stance_expression_info *expression,
                          stn_reach reach) {
    if (reach != STN_REACH_ANY_ENGINE)
        stn_markup_attribute(&exporter->markup, "cond", "false");
    if (reach == STN_REACH_NOBODY)
        return;
    stance_term_info root = root_of(expression);
    stn_markup_begin(&exporter->markup, reach == STN_REACH_STANCE ? "stance:cond" : "cond");
    write_term(exporter, &root, BIND_OR);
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

void stn_export_stream(stn_export *exporter, const stance_expression_info *expression) {
    uint32_t stream = 0;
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
            write_as_number(exporter, &piece, BIND_PRODUCT);
            more = stance_term_list_next(&pieces, &piece);
        }
        say(exporter, more ? " + " : "");
    }
    stn_markup_end(&exporter->markup);
}
