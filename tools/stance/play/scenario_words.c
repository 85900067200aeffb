#include "play/scenario_words.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stance/inspect.h>
#include <string.h>

static bool equal_folded(const char *a, const char *b) {
    return stn_text_equal_folded(a, strlen(a), b, strlen(b));
}

bool scenario_is_word(step_word word, const char *keyword) {
    return !word.quoted && equal_folded(word.text, keyword);
}

bool scenario_read_number(step_word word, double *number) {
    static const char minus_sign[] = "\xe2\x88\x92";
    if (scenario_is_word(word, "true") || scenario_is_word(word, "false")) {
        *number = scenario_is_word(word, "true");
        return true;
    }
    bool typeset = strncmp(word.text, minus_sign, strlen(minus_sign)) == 0;
    const char *text = word.text + (typeset ? strlen(minus_sign) : 0);
    size_t used = stn_number_parse(text, strlen(text), number);
    if (used > 0 && typeset)
        *number = -*number;
    return used > 0 && text[used] == '\0';
}

static bool check_number(step_word word, word_kind kind) {
    double number = 0;
    if (!scenario_read_number(word, &number))
        stn_set_error("\"%s\" is not a number%s", word.text,
                      strchr(word.text, ',') ? "; use a decimal point, and no commas" : "");
    else if (!isfinite((float)number))
        stn_set_error("%s is too large a number", word.text);
    else if (kind == WORD_SECONDS && number < 0)
        stn_set_error("a delay is 0 seconds or more");
    else
        return true;
    return false;
}

int scenario_coordinate(const stance_chart *chart, const char *name) {
    static const char *const names[] = {"x", "y", "z", "yaw"};
    for (int i = 0; i < (int)STN_COUNT(names); i++)
        if (equal_folded(name, names[i]))
            return stance_chart_find_variable(chart, name) ? -1 : i;
    return -1;
}

bool scenario_argument_fits(const stance_chart *chart, word_kind kind, const char *text) {
    if (kind == WORD_VARIABLE)
        return scenario_coordinate(chart, text) >= 0 || stance_chart_find_variable(chart, text);
    if (kind == WORD_STATE)
        return stance_chart_find_state(chart, text);
    if (kind != WORD_CLIP)
        return true;
    const stance_rig *rig = stance_chart_target_defaults(chart).rig;
    if (!rig)
        stn_set_error("%s has no clips; give it a model", stance_chart_name(chart));
    return rig && stance_rig_find_clip(rig, text);
}

/* The group's charts, from 0 until NULL. */
static const stance_chart *group_chart(const cli_population *population, population_group group,
                                       uint32_t index) {
    if (!group.chart && !stance_target_exists(population->stage, group.target))
        return index < population->block_count ? population->blocks[index].chart : NULL;
    if (index > 0)
        return NULL;
    return group.chart
               ? group.chart
               : stance_machine_chart(stance_target_machine(population->stage, group.target));
}

/* Of several charts' reasons, it keeps the first with a suggestion, or else the first. */
static bool fits_some_chart(const cli_population *population, population_group group,
                            word_kind kind, const char *text) {
    char reason[STN_ERROR_SIZE] = "";
    const stance_chart *chart = NULL;
    for (uint32_t i = 0; (chart = group_chart(population, group, i)) != NULL; i++) {
        if (scenario_argument_fits(chart, kind, text))
            return true;
        if (i == 0 || (!strchr(reason, '?') && strchr(stance_last_error(), '?')))
            stn_text_copy(reason, sizeof reason, stance_last_error());
    }
    stn_set_error("%s", reason);
    return reason[0] == '\0';
}

static bool check_target(const cli_population *population, const char *name) {
    population_group group;
    if (strcmp(name, "*") != 0)
        return population_find(population, name, &group);
    stn_set_error("name a target or a block here, and not *");
    return false;
}

static bool check_value(const cli_population *population, population_group group,
                        const scenario_step *step) {
    const char *variable = step->arguments[0].text;
    step_word word = step->arguments[1];
    double number = 0;
    const stance_chart *chart = NULL;
    for (uint32_t i = 0; (chart = group_chart(population, group, i)) != NULL; i++)
        if (stance_chart_find_symbol(chart, variable).text)
            return true;
    if (scenario_read_number(word, &number) || strchr("+-.0123456789", word.text[0]))
        return check_number(word, WORD_NUMBER);
    for (uint32_t i = 0; (chart = group_chart(population, group, i)) != NULL; i++) {
        stance_variable_id id = stance_chart_find_variable(chart, variable);
        if (id ? stance_chart_variable(chart, id).integer
               : scenario_coordinate(chart, variable) < 0)
            continue;
        if (!check_target(population, word.text))
            return check_number(word, WORD_NUMBER);
        stn_set_error("%s is not an integer, so it cannot hold a target", variable);
        return false;
    }
    return check_target(population, word.text);
}

static bool check_name(const char *name, const char *what, size_t most) {
    stn_set_error("the name of %s has from 1 to %zu bytes", what, most);
    return name[0] != '\0' && strlen(name) <= most;
}

bool scenario_check_argument(const cli_population *population, population_group group,
                             const scenario_step *step, uint32_t index) {
    step_word word = step->arguments[index];
    word_kind kind = step->verb->words[index];
    switch (kind) {
    case WORD_VALUE:
        return check_value(population, group, step);
    case WORD_NUMBER:
    case WORD_SECONDS:
        return check_number(word, kind);
    case WORD_EVENT:
        return check_name(word.text, "an event", STANCE_MAX_NAME);
    case WORD_LOCK:
        return check_name(word.text, "a lock", STANCE_MAX_NAME);
    case WORD_ACTION:
        return check_name(word.text, "an action", STANCE_MAX_TAG);
    case WORD_TARGET:
        return check_target(population, word.text);
    default:
        return fits_some_chart(population, group, kind, word.text);
    }
}

typedef struct {
    const char *typed;
    const char *spelling; /* the last that differs from it in case alone */
    bool stands;          /* it is heard as typed, or could mean several */
} spelling_search;

static void compare_spelling(const char *heard, void *data) {
    spelling_search *search = data;
    if (!equal_folded(heard, search->typed))
        return;
    search->stands |= strcmp(heard, search->typed) == 0 ||
                      (search->spelling && strcmp(heard, search->spelling) != 0);
    search->spelling = heard;
}

const char *scenario_event_spelling(const stance_chart *chart, const char *event) {
    spelling_search search = {.typed = event};
    if (stance_chart_description(chart).ignore_case)
        stance_chart_visit_events(chart, compare_spelling, &search);
    return search.spelling && !search.stands ? search.spelling : event;
}

typedef struct {
    stn_speller speller;
    bool ignore_case, found;
} action_search;

static void compare_action(const char *heard, void *data) {
    action_search *search = data;
    if (strncmp(heard, "pressed.", 8) != 0 && strncmp(heard, "released.", 9) != 0)
        return;
    const char *action = strchr(heard, '.') + 1;
    const char *typed = search->speller.wanted;
    search->found |= search->ignore_case ? equal_folded(action, typed) : !strcmp(action, typed);
    stn_speller_offer(&search->speller, action);
}

bool scenario_doubt_action(const cli_population *population, population_group group,
                           const char *action) {
    action_search search = {.speller = stn_speller_start(action, strlen(action))};
    const stance_chart *chart = NULL;
    for (uint32_t i = 0; (chart = group_chart(population, group, i)) != NULL; i++) {
        search.ignore_case = stance_chart_description(chart).ignore_case;
        stance_chart_visit_events(chart, compare_action, &search);
    }
    if (search.found)
        return false;
    stn_set_error("warning: no rule waits for a press or release of \"%s\"", action);
    stn_speller_suggest(&search.speller);
    return search.speller.best != NULL;
}
