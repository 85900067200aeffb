#include "prove/survey_terms.h"

#include "base/assert.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

#define IS_ONE_OF(text, ...) is_one_of(text, STANCE_NAMES(__VA_ARGS__))

const char *const survey_coordinates[SURVEY_COORDINATES] = {"x", "y", "z", "yaw"};

static bool is_one_of(const char *text, const char *const *list) {
    while (*list && strcmp(*list, text) != 0)
        list++;
    return *list != NULL;
}

void numbers_add(number_set *set, double number) {
    uint32_t at = 0;
    while (at < set->count && set->items[at] < number)
        at++;
    if (!isfinite(number) || (at < set->count && set->items[at] == number))
        return;
    if (set->count == SURVEY_MOST_NUMBERS) {
        set->is_cut = true;
        return;
    }
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof number);
    set->items[at] = number;
}

void clock_note_time(clock_facts *clock, double ticks) {
    double horizon = fmin(fmax(ceil(ticks), 0) + 1, SURVEY_ENDLESS);
    clock->horizon = horizon > clock->horizon ? (uint32_t)horizon : clock->horizon;
    clock->longest = horizon > clock->longest ? (uint32_t)horizon : clock->longest;
}

/* ---- Expressions ---- */

static number_set *numbers_of(survey_site site, const stance_term_info *term) {
    STN_ASSERT(site.facts);
    if (site.is_invariant)
        return NULL;
    if (term->kind == STANCE_TERM_VARIABLE)
        return &site.facts->variables[term->variable].compared;
    if (term->kind == STANCE_TERM_VALUE && term->state)
        return &site.facts->label_values;
    if (term->kind == STANCE_TERM_VALUE)
        return site.values ? &site.values[(size_t)term->number % STANCE_MAX_VALUES] : NULL;
    for (size_t i = 0; term->kind == STANCE_TERM_WORD && i < SURVEY_COORDINATES; i++)
        if (strcmp(term->name, survey_coordinates[i]) == 0)
            return &site.facts->coordinates[i];
    return term->kind == STANCE_TERM_WORD && strcmp(term->name, "distance") == 0
               ? &site.found->distances
               : NULL;
}

static bool reads_what_script_changes(survey_site site, stance_term_list terms) {
    for (stance_term_info term; stance_term_list_next(&terms, &term);) {
        bool is_world =
            term.kind == STANCE_TERM_WORD &&
            (term.operand_count == 0 || IS_ONE_OF(term.name, "distance", "angle", "count"));
        if (is_world || term.kind == STANCE_TERM_FIELD || term.kind == STANCE_TERM_VALUE ||
            (term.kind == STANCE_TERM_VARIABLE &&
             site.facts->variables[term.variable].is_assigned) ||
            reads_what_script_changes(site, term.operands))
            return true;
    }
    return false;
}

/* What the other operand must be for `sign` to give `result`. */
static double undo_operator(char sign, double result, double known, bool known_is_first) {
    if (sign == '+')
        return result - known;
    if (sign == '*')
        return result / known;
    if (sign == '-')
        return known_is_first ? known - result : result + known;
    return known_is_first ? known / result : result * known;
}

/* For a term with one unknown, such as `2 * speed + 1`: notes the value at which it is `result`. */
static bool solve_for(survey_site site, const stance_term_info *term, double result, bool is_free) {
    number_set *set = numbers_of(site, term);
    if (set) {
        numbers_add(set, result);
        set->is_free |= is_free;
        return true;
    }
    stance_term_list operands = term->operands;
    stance_term_info parts[2];
    bool is_arithmetic =
        term->kind == STANCE_TERM_OPERATOR && IS_ONE_OF(term->name, "+", "-", "*", "/");
    bool is_size = term->kind == STANCE_TERM_WORD && strcmp(term->name, "abs") == 0;
    if ((!is_arithmetic && !is_size) || !stance_term_list_next(&operands, &parts[0]))
        return false;
    if (!stance_term_list_next(&operands, &parts[1]))
        return solve_for(site, &parts[0], -result, is_free) &&
               (!is_size || solve_for(site, &parts[0], result, is_free));
    int known = parts[1].kind == STANCE_TERM_NUMBER;
    return parts[known].kind == STANCE_TERM_NUMBER &&
           solve_for(site, &parts[!known],
                     undo_operator(term->name[0], result, parts[known].number, !known), is_free);
}

static bool mentions(stance_term_list terms, stance_variable_id variable) {
    for (stance_term_info term; stance_term_list_next(&terms, &term);)
        if ((term.kind == STANCE_TERM_VARIABLE && term.variable == variable) ||
            mentions(term.operands, variable))
            return true;
    return false;
}

void survey_note_flow(survey_site site, stance_term_list value, const number_set *numbers) {
    number_set wanted = *numbers;
    for (stance_term_info term; value.first && stance_term_list_next(&value, &term);)
        for (uint32_t i = 0; i < wanted.count; i++)
            solve_for(site, &term, wanted.items[i], false);
}

void survey_note_amounts(survey_site site, const stance_statement_info *set) {
    const number_set *compared = &site.facts->variables[set->variable].compared;
    stance_term_list terms = set->value.terms;
    stance_term_info sum, part;
    if (!mentions(terms, set->variable)) {
        survey_note_flow(site, terms, compared);
        return;
    }
    if (!stance_term_list_next(&terms, &sum) || sum.kind != STANCE_TERM_OPERATOR ||
        !IS_ONE_OF(sum.name, "+", "-"))
        return;
    double first = stance_chart_variable(site.facts->chart, set->variable).value;
    while (stance_term_list_next(&sum.operands, &part)) {
        number_set *amounts = part.kind == STANCE_TERM_VALUE ? numbers_of(site, &part) : NULL;
        for (uint32_t i = 0; amounts && i <= compared->count; i++) {
            double gap = fabs(first - (i < compared->count ? compared->items[i] : 0));
            if (gap > 0)
                numbers_add(amounts, gap);
        }
    }
}

/* The numbers in these terms, and what their variables start as. */
static void gather_numbers(survey_site site, stance_term_list terms, number_set *numbers) {
    for (stance_term_info term; stance_term_list_next(&terms, &term);) {
        if (term.kind == STANCE_TERM_NUMBER || term.kind == STANCE_TERM_TEXT)
            numbers_add(numbers, term.number);
        else if (term.kind == STANCE_TERM_VARIABLE)
            numbers_add(numbers, stance_chart_variable(site.facts->chart, term.variable).value);
        if (!IS_ONE_OF(term.name, "distance", "angle"))
            gather_numbers(site, term.operands, numbers);
    }
}

static void note_compared(survey_site site, const stance_term_info *term, const number_set *with) {
    number_set *set = numbers_of(site, term);
    for (uint32_t i = 0; set && i < with->count; i++)
        numbers_add(set, with->items[i]);
    if (set)
        set->is_free |= with->is_free;
    stance_term_list operands = term->operands;
    for (stance_term_info operand; stance_term_list_next(&operands, &operand);)
        if (term->kind != STANCE_TERM_FIELD && !IS_ONE_OF(term->name, "distance", "angle"))
            note_compared(site, &operand, with);
}

static double ticks_in_unit(survey_site site, const stance_term_info *clock) {
    return strcmp(clock->name, "ticks") == 0 ? 1 : site.found->rate;
}

static bool is_clock(const stance_term_info *term) {
    return term->kind == STANCE_TERM_WORD && IS_ONE_OF(term->name, "time", "ticks");
}

/* True if it is only a clock against a number. */
static bool survey_comparison(survey_site site, const stance_term_info *comparison) {
    stance_term_list operands = comparison->operands;
    stance_term_info sides[2];
    if (!stance_term_list_next(&operands, &sides[0]) ||
        !stance_term_list_next(&operands, &sides[1]))
        return false;
    for (int i = 0; i < 2; i++) {
        const stance_term_info *other = &sides[!i];
        bool is_fixed = other->kind == STANCE_TERM_NUMBER || other->kind == STANCE_TERM_TEXT;
        if (is_clock(&sides[i]) && is_fixed) {
            clock_note_time(site.clock, other->number * ticks_in_unit(site, &sides[i]));
            return true;
        }
        number_set with = {.is_free = site.found->knows_script &&
                                      !reads_what_script_changes(site, comparison->operands)};
        if (is_fixed && solve_for(site, &sides[i], other->number, true))
            continue;
        gather_numbers(site, comparison->operands, &with);
        note_compared(site, &sides[i], &with);
    }
    return false;
}

void survey_note_target(survey_site site, stance_term_list terms) {
    stance_term_info term;
    if (terms.first && stance_term_list_next(&terms, &term) && term.kind == STANCE_TERM_VARIABLE)
        site.facts->variables[term.variable].holds_target |=
            stance_chart_variable(site.facts->chart, term.variable).integer;
}

static void note_field_read(survey *found, const char *name) {
    for (uint32_t i = 0; i < found->chart_count; i++)
        found->charts[i]
            .variables[stance_chart_find_symbol(found->charts[i].chart, name).variable]
            .is_read = true;
}

static unsigned survey_contact(survey *found, chart_facts *facts, const char *tag);

static unsigned survey_word(survey_site site, const stance_term_info *word) {
    stance_term_list operands = word->operands;
    stance_term_info time = {.kind = STANCE_TERM_WORD};
    if (strcmp(word->name, "after") == 0 && stance_term_list_next(&operands, &time) &&
        time.kind == STANCE_TERM_NUMBER) {
        clock_note_time(site.clock, time.number * site.found->rate);
    } else if (IS_ONE_OF(word->name, "time", "ticks", "after")) {
        site.clock->horizon = SURVEY_ENDLESS;
    } else if (strcmp(word->name, "held") == 0) {
        input_facts *action = survey_input(site.found, site.facts, word->text, INPUT_ACTION);
        if (action)
            action->is_held = true;
    } else if (strcmp(word->name, "rnd") == 0) {
        return word->stream ? ON_CHANCE : ON_DRAWS;
    } else if (strcmp(word->name, "touching") == 0) {
        return survey_contact(site.found, site.facts, word->text ? word->text : "");
    }
    bool measures = IS_ONE_OF(word->name, "distance", "angle"),
         is_joint = IS_ONE_OF(word->name, "jointx", "jointy", "jointz");
    site.found->gaits_matter |= is_joint || IS_ONE_OF(word->name, "during", "phase");
    site.found->poses_matter |= is_joint;
    if ((measures || IS_ONE_OF(word->name, "exists", "in")) && word->operand_count == 1) {
        survey_note_target(site, word->operands);
        return measures ? ON_OTHERS | ON_PLACES : ON_OTHERS;
    }
    if (IS_ONE_OF(word->name, "nearest", "count")) {
        gather_numbers(site, word->operands, &site.found->distances);
        return word->operand_count > 0 ? ON_OTHERS | ON_PLACES : ON_OTHERS;
    }
    if (measures && !site.facts->moves_itself)
        return ON_PLACES;
    return strcmp(word->name, "other") == 0 ? ON_OTHERS : 0;
}

static unsigned survey_term(survey_site site, const stance_term_info *term) {
    unsigned depends = 0;
    if (term->kind == STANCE_TERM_VARIABLE) {
        variable_facts *variable = &site.facts->variables[term->variable];
        variable->is_read = true;
        variable->is_checked |= site.is_invariant;
        variable->compared.is_truth |= site.is_condition && !site.is_invariant;
        return variable->depends;
    }
    if (term->kind == STANCE_TERM_VALUE && site.is_condition) {
        number_set *numbers = numbers_of(site, term);
        if (numbers)
            numbers->is_truth = true;
        return 0;
    }
    if (term->kind == STANCE_TERM_OPERATOR &&
        IS_ONE_OF(term->name, "<", "<=", ">", ">=", "==", "!=") && survey_comparison(site, term))
        return 0;
    if (term->kind == STANCE_TERM_FIELD) {
        note_field_read(site.found, term->name);
        survey_note_target(site, term->operands);
        depends =
            IS_ONE_OF(term->name, "x", "y", "z", "X", "Y", "Z") ? ON_OTHERS | ON_PLACES : ON_OTHERS;
    } else if (term->kind == STANCE_TERM_WORD) {
        depends = survey_word(site, term);
    } else if (term->kind == STANCE_TERM_FUNCTION) {
        depends = ON_GAME;
    }
    site.is_condition =
        term->kind == STANCE_TERM_OPERATOR && IS_ONE_OF(term->name, "and", "or", "not");
    return depends | survey_expression(site, (stance_expression_info){.terms = term->operands});
}

unsigned survey_expression(survey_site site, stance_expression_info expression) {
    unsigned depends = 0;
    for (stance_term_info term;
         expression.terms.first && stance_term_list_next(&expression.terms, &term);)
        depends |= survey_term(site, &term);
    site.found->depends |= depends;
    return depends;
}

/* ---- Events ---- */

static bool equal_in_any_case(const char *a, const char *b) {
    return stn_text_equal_folded(a, strlen(a), b, strlen(b));
}

input_facts *survey_input(survey *found, chart_facts *facts, const char *name, input_kind kind) {
    facts->has_actions |= kind == INPUT_ACTION;
    for (uint32_t i = 0; i < facts->input_count; i++)
        if (facts->inputs[i].kind == kind && strcmp(facts->inputs[i].name, name) == 0)
            return &facts->inputs[i];
    if (!stn_reserve(&cli_heap, &facts->inputs, &facts->input_capacity, facts->input_count + 1,
                     sizeof *facts->inputs)) {
        found->out_of_memory = true;
        return NULL;
    }
    facts->inputs[facts->input_count] = (input_facts){.name = name, .kind = kind};
    return &facts->inputs[facts->input_count++];
}

/* A rule for "hit" also hears "hit.fire", so each such start is noted too. */
void survey_note_sent(survey *found, uint32_t scope, const char *event) {
    for (size_t size = strlen(event); size > 0; size--) {
        if ((event[size] && event[size] != '.') || stn_names_find(&found->sent, scope, event, size))
            continue;
        const char *start = stn_arena_copy(&found->arena, &cli_heap, event, size);
        found->out_of_memory |= !start || !stn_names_add(&found->sent, &cli_heap, scope, start, 1);
    }
}

static bool has_shape(const stance_target_defaults *defaults) {
    return defaults->shape.radius > 0 || defaults->shape.size.x > 0;
}

bool survey_has_tag(const chart_facts *other, const char *tag) {
    const char *given = stance_chart_target_defaults(other->chart).tag;
    return !*tag || equal_in_any_case(tag, stance_chart_name(other->chart)) ||
           (given && equal_in_any_case(tag, given));
}

/* Unless both have shapes, only the game's physics can make a contact. Gives ON_GAME where there is
 * no target to make it with. */
static unsigned survey_contact(survey *found, chart_facts *facts, const char *tag) {
    stance_target_defaults own = stance_chart_target_defaults(facts->chart);
    unsigned depends = 0;
    for (uint32_t i = 0; i < found->chart_count; i++) {
        const chart_facts *other = &found->charts[i];
        stance_target_defaults others = stance_chart_target_defaults(other->chart);
        if (!survey_has_tag(other, tag) || (other == facts && other->target_count == 1))
            continue;
        if (has_shape(&own) && has_shape(&others))
            depends |= ON_OTHERS | ON_PLACES;
        else if (other->target_count > 0 && survey_input(found, facts, tag, INPUT_CONTACT))
            depends |= ON_OTHERS;
    }
    return depends ? depends : ON_GAME;
}

/* One that is in a clip which the chart plays as an action is taken to come from there alone. */
static bool marker_may_be_in_gait(const survey *found, const chart_facts *facts,
                                  const char *marker) {
    const stance_rig *rig = stance_chart_target_defaults(facts->chart).rig;
    for (int clip = 1; rig && *marker && clip <= stance_rig_clip_count(rig); clip++) {
        stance_clip_info info = stance_rig_clip(rig, clip);
        if (!stn_names_find_folded(&found->played, survey_scope(found, facts), info.name,
                                   strlen(info.name)))
            continue;
        for (int i = 0; i < info.marker_count; i++)
            if (equal_in_any_case(stance_rig_marker(rig, clip, i).name, marker))
                return false;
    }
    return rig != NULL;
}

unsigned survey_event(survey *found, chart_facts *facts, const char *event, input_facts **input) {
    char kind[16];
    size_t size = strcspn(event, ".");
    const char *rest = event + size + (event[size] != '\0');
    stn_text_copy(kind, size < sizeof kind ? size + 1 : sizeof kind, event);
    *input = NULL;
    if (IS_ONE_OF(kind, "pressed", "released")) {
        input_facts *action =
            survey_input(found, facts, *rest && *rest != '*' ? rest : "any", INPUT_ACTION);
        if (action)
            action->is_held |= kind[0] == 'r';
        return 0;
    }
    if (strcmp(kind, "marker") == 0)
        found->gaits_matter |= marker_may_be_in_gait(found, facts, *rest == '*' ? "" : rest);
    if (IS_ONE_OF(kind, "marker", "done", "error"))
        return 0;
    if (IS_ONE_OF(kind, "strike", "cue"))
        return ON_OTHERS;
    unsigned contact = ON_GAME;
    if (IS_ONE_OF(kind, "collide", "separate"))
        contact = survey_contact(found, facts, *rest == '*' ? "" : rest);
    if (contact != ON_GAME)
        return contact;
    if (strchr(event, '*')) {
        size_t length = strcspn(event, "*");
        const char *example =
            length > 1 ? stn_arena_copy(&found->arena, &cli_heap, event, length - 1) : "anything";
        *input = example ? survey_input(found, facts, example, INPUT_EVENT) : NULL;
        return ON_OTHERS;
    }
    if (stn_names_find(&found->sent, 0, event, strlen(event)))
        return ON_OTHERS;
    if (!stn_names_find(&found->sent, survey_scope(found, facts), event, strlen(event)))
        *input = survey_input(found, facts, event, INPUT_EVENT);
    return 0;
}
