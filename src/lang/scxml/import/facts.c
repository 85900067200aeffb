#include "lang/scxml/import/facts.h"

#include "base/assert.h"
#include "lang/scxml/ecma/library.h"
#include "lang/scxml/ecma/object.h"

#include <float.h>

/* Up to here a float has every whole number. */
#define FLOAT_WHOLE_LIMIT 0x1p24

bool stn_fits_float(double number) {
    return !isfinite(number) || (fabs(number) <= (double)FLT_MAX && stn_es_widen(number) == number);
}

bool stn_is_exact_in_float(double number) {
    return fabs(number) < FLOAT_WHOLE_LIMIT && number * 1024 == floor(number * 1024) &&
           stn_fits_float(number);
}

static bool is_numeric(stn_facts facts) {
    return facts.type == STN_ES_NUMBER || facts.type == STN_ES_BOOLEAN;
}

static bool may_be_text(stn_facts facts) {
    return facts.type == STN_ES_STRING || facts.untyped;
}

static stn_facts facts_of_literal(const stn_es_node *node) {
    stn_es_value value = node->value;
    if (value.type == STN_ES_STRING) {
        bool short_enough = strlen(value.text) <= STANCE_MAX_TEXT;
        return (stn_facts){STN_ES_STRING, .sayable = short_enough,
                           .precision = short_enough ? STN_EXACT : STN_ROUNDED};
    }
    if (stn_es_is_nullish(value))
        return (stn_facts){0};
    stn_facts facts = {value.type, .sayable = !isnan(value.number), .size = fabs(value.number)};
    if (!stn_is_exact_in_float(value.number))
        facts.precision = stn_fits_float(value.number) ? STN_HELD : STN_ROUNDED;
    return facts;
}

static stn_facts facts_of_datum(const stn_datum *datum) {
    if (datum->dynamic)
        return (stn_facts){.may_fail = !datum->declared};
    double size = isnan(datum->first) ? (double)INFINITY : fmax(fabs(datum->first), 1);
    return (stn_facts){datum->type, .sayable = true,
                       .precision = datum->inexact ? STN_HELD : STN_EXACT,
                       .size = datum->first_text ? 0 : size};
}

static bool is_bare_comparison(const stn_es_node *node) {
    return node->kind == STN_ES_BINARY && stn_es_is_comparison(node->op) && !node->bracketed;
}

static void judge_comparison(const stn_es_node *node, stn_facts a, stn_facts b, stn_facts *facts) {
    bool strict = node->op == STN_ES_SAME || node->op == STN_ES_NOT_SAME;
    bool texts = may_be_text(a) && may_be_text(b) && node->op <= STN_ES_NOT_SAME;
    bool numbers = is_numeric(a) && is_numeric(b) && (!strict || a.type == b.type);
    facts->sayable &= (texts || numbers) && !is_bare_comparison(node->first) &&
                      !is_bare_comparison(node->first->next);
    facts->drifts |= facts->precision == STN_ROUNDED;
    facts->type = STN_ES_BOOLEAN;
    facts->precision = STN_EXACT;
    facts->size = 1;
}

static bool divides_exactly(stn_es_operator op, const stn_es_node *divisor) {
    int exponent = 0;
    if (divisor->kind != STN_ES_LITERAL || divisor->value.type != STN_ES_NUMBER)
        return false;
    return op == STN_ES_REMAINDER ? divisor->value.number != 0
                                  : frexp(divisor->value.number, &exponent) == 0.5;
}

static void judge_arithmetic(const stn_es_node *node, stn_facts a, stn_facts b, stn_facts *facts) {
    stn_es_operator op = node->op;
    bool numbers = is_numeric(a) && is_numeric(b);
    facts->sayable &= numbers && op <= STN_ES_POWER;
    facts->drifts |= facts->precision != STN_EXACT;
    facts->type = STN_ES_NUMBER;
    if (op == STN_ES_ADD && !numbers)
        facts->type =
            a.type == STN_ES_STRING || b.type == STN_ES_STRING ? STN_ES_STRING : STN_ES_UNDEFINED;
    facts->size = op == STN_ES_ADD || op == STN_ES_SUBTRACT ? a.size + b.size : a.size;
    if (op == STN_ES_MULTIPLY)
        facts->size *= b.size;
    bool exact =
        op <= STN_ES_MULTIPLY || (op <= STN_ES_REMAINDER && divides_exactly(op, node->first->next));
    if (!exact || !numbers || facts->precision != STN_EXACT || facts->size >= FLOAT_WHOLE_LIMIT)
        facts->precision = STN_ROUNDED;
}

static void judge_binary(const stn_es_node *node, const stn_facts *operands, stn_facts *facts) {
    stn_facts a = operands[0], b = operands[1];
    if (stn_es_is_comparison(node->op)) {
        judge_comparison(node, a, b, facts);
    } else if (node->op == STN_ES_IN) {
        *facts = (stn_facts){STN_ES_BOOLEAN, .may_fail = true};
    } else if (node->op > STN_ES_IN) {
        judge_arithmetic(node, a, b, facts);
    } else {
        facts->type = a.type == b.type ? a.type : STN_ES_UNDEFINED;
        facts->type = node->borrowed ? STN_ES_BOOLEAN : facts->type;
        facts->testable = a.testable && b.testable && node->op != STN_ES_COALESCE;
        facts->sayable = facts->testable && facts->type == STN_ES_BOOLEAN;
    }
}

static void judge_unary(const stn_es_node *node, stn_facts a, stn_facts *facts) {
    if (node->op == STN_ES_NOT) {
        *facts = (stn_facts){STN_ES_BOOLEAN, .sayable = a.testable, .may_fail = a.may_fail,
                             .size = 1, .drifts = a.drifts || a.precision == STN_ROUNDED};
    } else if ((node->op == STN_ES_NEGATE || node->op == STN_ES_PLUS) && is_numeric(a)) {
        facts->type = STN_ES_NUMBER;
    } else {
        facts->sayable = false;
        facts->may_fail |= node->op == STN_ES_DELETE;
    }
}

/* The notation puts "0.5 +" before what Math.round is given. */
static bool may_follow_a_plus(const stn_es_node *node) {
    if (node->bracketed || node->kind == STN_ES_UNARY)
        return node->bracketed || *node->start != 'n';
    return node->kind != STN_ES_BINARY || node->op >= STN_ES_ADD;
}

static void judge_builtin(const stn_es_node *node, bool numbers, stn_facts *facts) {
    const stn_es_builtin *builtin = node->meaning;
    const char *name = strncmp(builtin->name, "Math.", 5) == 0 ? builtin->name + 5 : "";
    uint32_t count = stn_es_operand_count(node);
    bool picks = stn_es_is_listed("min max", name);
    bool whole = stn_es_is_listed("floor ceil round trunc sign", name);
    bool keeps = picks || strcmp(name, "abs") == 0;
    facts->type = builtin->result;
    facts->may_fail |= builtin->throws || builtin->name[0] == '.';
    facts->sayable &=
        *name && numbers && strcmp(name, "trunc") != 0 &&
        (picks ? count >= 2 && count <= STANCE_MAX_ARGUMENTS : count == builtin->most) &&
        (strcmp(name, "round") != 0 || may_follow_a_plus(node->first));
    facts->drifts |= facts->precision == STN_ROUNDED || (facts->precision == STN_HELD && !keeps);
    if (builtin->result == STN_ES_BOOLEAN || (whole && numbers && facts->size < FLOAT_WHOLE_LIMIT))
        facts->precision = STN_EXACT;
    else if (!keeps || !numbers)
        facts->precision = STN_ROUNDED;
}

static bool names_a_state(const stn_import *importer, const stn_es_node *id) {
    STN_ASSERT(id);
    return id->kind == STN_ES_LITERAL && id->value.type == STN_ES_STRING && !id->bracketed &&
           stn_names_find(&importer->model->ids, 0, id->value.text, strlen(id->value.text));
}

/* A chart takes an argument that starts with a quote for that text alone. */
static bool starts_an_argument_with_text(const stn_es_node *call) {
    for (const stn_es_node *argument = call->first; argument; argument = argument->next)
        if (argument->first && (*argument->start == '\'' || *argument->start == '"'))
            return true;
    return false;
}

static void judge_assignment(const stn_es_node *node, const stn_facts *operands, stn_facts *facts) {
    STN_ASSERT(node->first);
    stn_facts one = {STN_ES_NUMBER, .size = 1};
    if (node->op)
        judge_arithmetic(node, operands[0], node->kind == STN_ES_STEP ? one : operands[1], facts);
    else
        *facts = operands[1];
    facts->may_fail |= node->first->kind != STN_ES_VARIABLE && node->first->kind != STN_ES_LOCAL;
    facts->sayable = facts->testable = false;
}

/* `facts` starts as the worst of its operands'. */
static void judge_branch(const stn_import *importer, const stn_es_node *node,
                         const stn_facts *operands, bool numbers, stn_facts *facts) {
    switch (node->kind) {
    case STN_ES_UNARY:
        judge_unary(node, operands[0], facts);
        break;
    case STN_ES_BINARY:
        judge_binary(node, operands, facts);
        break;
    case STN_ES_BUILTIN:
        judge_builtin(node, numbers, facts);
        break;
    case STN_ES_CHOICE:
        facts->type = operands[1].type == operands[2].type ? operands[1].type : STN_ES_UNDEFINED;
        facts->sayable = false;
        break;
    case STN_ES_ASSIGNMENT:
    case STN_ES_DECLARATION:
    case STN_ES_STEP:
        judge_assignment(node, operands, facts);
        break;
    case STN_ES_IN_STATE:
        *facts = (stn_facts){STN_ES_BOOLEAN, .sayable = names_a_state(importer, node->first),
                             .may_fail = facts->may_fail, .size = 1};
        break;
    case STN_ES_GAME_CALL:
        *facts = (stn_facts){STN_ES_NUMBER,
                             .sayable = facts->sayable && !starts_an_argument_with_text(node),
                             .drifts = facts->drifts, .may_fail = facts->may_fail, .size = 1};
        break;
    default:
        facts->sayable = false;
        facts->may_fail |= node->kind == STN_ES_MEMBER || node->kind == STN_ES_CALL ||
                           node->kind == STN_ES_OWN_CALL || node->kind == STN_ES_NAME ||
                           node->kind == STN_ES_INVALID || node->kind == STN_ES_UNSUPPORTED;
    }
}

static stn_facts facts_of_branch(const stn_import *importer, const stn_es_node *node) {
    stn_facts facts = {.sayable = true}, operands[3] = {{0}};
    bool numbers = true;
    size_t count = 0;
    for (const stn_es_node *part = node->first; part; part = part->next, count++) {
        stn_facts operand = stn_facts_of(importer, part);
        if (count < STN_COUNT(operands))
            operands[count] = operand;
        numbers &= is_numeric(operand);
        facts.sayable &= operand.sayable;
        facts.drifts |= operand.drifts;
        facts.may_fail |= operand.may_fail;
        facts.precision = operand.precision > facts.precision ? operand.precision : facts.precision;
        facts.size = fmax(facts.size, operand.size);
    }
    judge_branch(importer, node, operands, numbers, &facts);
    /* A chart takes a result that is not finite for 0. */
    facts.drifts |= isinf(facts.size) != 0;
    return facts;
}

stn_facts stn_facts_of(const stn_import *importer, const stn_es_node *node) {
    stn_facts facts = {0};
    if (node->kind == STN_ES_LITERAL)
        facts = facts_of_literal(node);
    else if (node->kind == STN_ES_VARIABLE)
        facts = facts_of_datum(&importer->model->data[node->index]);
    else if (node->kind == STN_ES_WORD || node->kind == STN_ES_RANDOM)
        facts = (stn_facts){node->value.type, .sayable = true, .untyped = node->untyped, .size = 1};
    else if (node->kind != STN_ES_FUNCTION)
        facts = facts_of_branch(importer, node);
    facts.sayable &= !node->unusual;
    facts.testable = (facts.testable || facts.sayable) && !node->unusual;
    if (importer->numbers == STN_NUMBERS_FLOAT && facts.type != STN_ES_STRING) {
        facts.precision = STN_EXACT;
        facts.drifts = false;
        facts.size = 0;
    }
    return facts;
}

/* An integer drops the fraction itself. */
static const stn_es_node *without_truncation(const stn_es_node *value) {
    const stn_es_builtin *builtin = value->kind == STN_ES_BUILTIN ? value->meaning : NULL;
    bool truncates =
        builtin && !strcmp(builtin->name, "Math.trunc") && value->first && !value->unusual;
    return truncates ? value->first : value;
}

const stn_es_node *stn_chart_can_assign(const stn_import *importer, const stn_action *assign) {
    if (assign->location->kind != STN_ES_VARIABLE)
        return NULL;
    const stn_datum *datum = &importer->model->data[assign->location->index];
    const stn_es_node *value = datum->integer ? without_truncation(assign->value) : assign->value;
    stn_facts facts = stn_facts_of(importer, value);
    bool fits = datum->type == STN_ES_STRING ? may_be_text(facts) : is_numeric(facts);
    /* Documents have always had their results rounded here, and their recordings depend on it. */
    bool rounds =
        facts.precision == STN_ROUNDED && importer->numbers == STN_NUMBERS_UNSAID && !datum->fixed;
    bool same = !facts.drifts && facts.precision != STN_ROUNDED && isfinite(facts.size);
    return !datum->dynamic && fits && facts.sayable && (same || rounds) ? value : NULL;
}

static bool is_literal(const stn_es_node *node) {
    return node->kind == STN_ES_LITERAL && node->value.type == STN_ES_STRING;
}

const stn_es_node *stn_seconds_of_delay(const stn_import *importer, const stn_es_node *delay) {
    if (delay->kind != STN_ES_BINARY || delay->op != STN_ES_ADD || delay->unusual)
        return NULL;
    const stn_es_node *floor = delay->first, *unit = floor->next;
    const stn_es_builtin *builtin = floor->kind == STN_ES_BUILTIN ? floor->meaning : NULL;
    if (!builtin || strcmp(builtin->name, "Math.max") != 0 || stn_es_operand_count(floor) != 2 ||
        !is_literal(unit) || strcmp(unit->value.text, "s") != 0)
        return NULL;
    const stn_es_node *least = floor->first->next;
    bool at_zero = least->kind == STN_ES_LITERAL && stn_es_same(least->value, stn_es_number(0));
    return at_zero && stn_facts_allow_chart(stn_facts_of(importer, floor)) ? floor->first : NULL;
}

bool stn_send_is_fixed(const stn_import *importer, const stn_action *send) {
    if (send->delay && (send->target || !stn_seconds_of_delay(importer, send->delay)))
        return false;
    /* What came from an `expr` has a source, and has not been checked. */
    const stn_es_node *const parts[] = {send->event, send->target, send->type};
    for (size_t i = 0; i < STN_COUNT(parts); i++)
        if (parts[i] && (!is_literal(parts[i]) || parts[i]->start))
            return false;
    return send->event && !send->foreseen &&
           (!send->target || !strcmp(send->target->value.text, "#_internal"));
}

bool stn_action_may_fail(const stn_import *importer, const stn_action *action) {
    if (action->kind == STN_ACTION_FOREACH ||
        (action->kind == STN_ACTION_SEND && !stn_send_is_fixed(importer, action)) ||
        (action->location && action->location->kind != STN_ES_VARIABLE))
        return true;
    const stn_es_node *const parts[] = {action->value, action->location, action->id};
    for (size_t i = 0; i < STN_COUNT(parts); i++)
        if (parts[i] && stn_facts_of(importer, parts[i]).may_fail)
            return true;
    for (const stn_action *param = action->then; param; param = param->next)
        if (stn_action_may_fail(importer, param))
            return true;
    return false;
}
