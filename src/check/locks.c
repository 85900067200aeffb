#include "check/locks.h"

#include <string.h>

/* With more UNLOCK statements of one name than this, one of them is taken to serve. */
enum { MOST_UNLOCKS_TRIED = 32 };

typedef struct {
    stn_statement_owner owner;
    uint32_t next; /* the one before it of that name, or 0 */
} unlock_site;

typedef struct {
    stn_checker *checker;
    stn_names names;    /* to the first site of that name, whose `next` leads to the rest */
    unlock_site *sites; /* by number - 1 */
    uint32_t site_count, site_capacity;
    bool *holds_up; /* by state: it has an unforced rule of its own that leaves it */
} lock_survey;

static void note_unlock(void *data, const stn_statement *statement, stn_statement_owner owner) {
    lock_survey *survey = data;
    stn_checker *checker = survey->checker;
    const stance_allocator *allocator = &checker->chart->allocator;
    if (statement->kind != STANCE_DO_UNLOCK || checker->out_of_memory)
        return;
    uint32_t number = survey->site_count + 1;
    uint32_t first = stn_names_find(&survey->names, 0, statement->name, strlen(statement->name));
    if (!stn_reserve(allocator, &survey->sites, &survey->site_capacity, number,
                     sizeof *survey->sites) ||
        (!first && !stn_names_add(&survey->names, allocator, 0, statement->name, number))) {
        checker->out_of_memory = true;
        return;
    }
    survey->sites[survey->site_count++] =
        (unlock_site){owner, first ? survey->sites[first - 1].next : 0};
    if (first)
        survey->sites[first - 1].next = number;
}

static bool rule_leaves(const stance_chart *chart, const stn_rule *rule, const stn_state *state) {
    return rule->pop || (rule->target_count > 0 &&
                         !stn_state_is_within(chart->states[rule->targets[0]]->parent, state));
}

static bool can_run_while_locked(const stance_chart *chart, stn_statement_owner owner,
                                 const stn_state *locked) {
    if (owner.rule && owner.rule->source_count > 1)
        return true;
    if (owner.state != locked)
        return !stn_states_exclude(owner.state, locked);
    return owner.rule ? !rule_leaves(chart, owner.rule, locked) : owner.moment != STANCE_ON_EXIT;
}

static bool is_unlocked_somewhere(const lock_survey *survey, const char *name,
                                  const stn_state *locked) {
    uint32_t number = stn_names_find(&survey->names, 0, name, strlen(name));
    for (int tried = 0; number; number = survey->sites[number - 1].next)
        if (++tried > MOST_UNLOCKS_TRIED ||
            can_run_while_locked(survey->checker->chart, survey->sites[number - 1].owner, locked))
            return true;
    return false;
}

static void check_lock(void *data, const stn_statement *statement, stn_statement_owner owner) {
    const lock_survey *survey = data;
    stn_checker *checker = survey->checker;
    const stn_state *state = owner.state;
    const stn_rule *rule = owner.rule;
    if (statement->kind != STANCE_DO_LOCK || statement->id ||
        stn_duration_is_set(statement->duration) || owner.moment == STANCE_ON_EXIT || !state->id ||
        (rule && (rule->any || rule->source_count > 1 || stn_rule_changes_state(rule))) ||
        is_unlocked_somewhere(survey, statement->name, state))
        return;
    /* Where only force is meant to get through, holding to the end is the lock's purpose. */
    uint32_t forced = checker->states[state->id].ways[1];
    bool always_taken = !rule && !owner.conditional && owner.moment == STANCE_ON_ENTER;
    bool traps = forced == 0 && !state->first_child && !state->final;
    if (!traps && !(always_taken && survey->holds_up[state->id]))
        return;
    stn_set_error("nothing releases the lock \"%s\", so %s \"%s\"", statement->name,
                  traps ? "nothing can leave" : "only a forced change can leave", state->path);
    stn_check_report(checker, (stance_finding){STANCE_FINDING_STUCK_LOCK, statement->place,
                                               state->id, rule ? rule->id : 0,
                                               .advice = "give it a time or an event to end on, or "
                                                         "unlock it while the state is active"});
}

void stn_check_locks(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    if (checker->has_hidden_code || checker->game_driven)
        return;
    lock_survey survey = {.checker = checker};
    survey.holds_up = stn_check_allocate(checker, (size_t)chart->state_count + 1, sizeof(bool));
    for (uint32_t id = 1; survey.holds_up && id <= chart->state_count; id++)
        for (const stn_link *link = chart->states[id]->rules.first; link; link = link->next)
            survey.holds_up[id] |=
                !link->rule->force && rule_leaves(chart, link->rule, chart->states[id]);
    stn_visit_chart_statements(chart, note_unlock, &survey);
    if (!checker->out_of_memory)
        stn_visit_chart_statements(chart, check_lock, &survey);
    stn_names_release(&survey.names, &chart->allocator);
    stn_release(&chart->allocator, survey.sites);
}
