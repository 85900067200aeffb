/* The command `stance explore`. */
#include "commands.h"

#include "prove/graph.h"
#include "prove/report.h"
#include "prove/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    DEFAULT_SECONDS = 10,
    STEPS_IN_TURN = 5000,
    EVEN_TURNS = 6,
    STEPS_TO_SHORTEN = 400000,
    STEPS_FOR_PAIRS = 400000
};

typedef struct {
    explorer self;
    report_options report;
    graph whole;
    wanderer walk;
    finding_list findings;
    uint64_t steps; /* that the search took */
    uint32_t situations, proved_moves;
    bool copies_given;
    bool waits_on_game; /* some target is stuck unless the game's own code moves it */
} explore_job;

static void read_options(const cli_call *call, explore_job *job) {
    explorer *self = &job->self;
    cli_player *player = &self->player;
    bool seconds_given = false, steps_given = false;
    const cli_option options[] = {
        {"out", "FOLDER", "write a scenario for each finding", .text = &job->report.folder},
        {"seconds", "N", "stop after this long (10, unless --steps is given)",
         .number = &self->most_seconds, .positive = true, .given = &seconds_given},
        {"steps", "N", "stop after playing this many ticks; the result is the same each time",
         .whole = &self->most_steps, .positive = true, .most = CLI_MOST_TICKS,
         .given = &steps_given},
        {"rate", "HZ", "ticks a second (60)", .number = &player->rate, .positive = true,
         .most = 100000},
        {"count", "N", "targets for each block, or times its COUNT (1)",
         .whole = &job->report.copies, .positive = true, .most = STANCE_MAX_TARGETS,
         .given = &job->copies_given},
        CLI_SOURCE_OPTIONS(player->desc),
        {"seed", "N", "for the script's random numbers, and the explorer's (0)",
         .whole = &player->desc.seed},
    };
    player->desc.path = cli_parse(call, options, STN_COUNT(options));
    self->random = player->desc.seed;
    if (!seconds_given)
        self->most_seconds = steps_given ? INFINITY : DEFAULT_SECONDS;
}

/* Whether the whole search has seen all that can happen. Callbacks may keep state of their own. */
static bool has_seen_everything(const explore_job *job) {
    const survey *found = &job->self.survey;
    return graph_is_exhausted(&job->whole) && !found->has_callbacks &&
           !(found->depends & ON_CHANCE);
}

static void note_trapped_targets(explore_job *job) {
    explorer *self = &job->self;
    graph *whole = &job->whole;
    target_view view;
    graph_settle(whole);
    for (uint32_t i = 1; i < whole->count; i++) {
        const graph_node *node = &whole->nodes[i], *parent = &whole->nodes[node->arrival.node];
        uint64_t trapped = node->open & ~node->movable & ~(parent->open & ~parent->movable);
        if (!trapped || !explorer_can_go_on(self))
            continue;
        graph_trace(whole, node->arrival, self);
        explorer_play(self, &self->trail, node->tick);
        for (stance_target target = 1; target <= EXPLORER_MOST_TRACKED; target++) {
            view_target(self, trapped & explorer_bit(self, target) ? target : 0, &view);
            if (!view.facts)
                continue;
            bool is_known = findings_have(&job->findings, view_states_key(&view));
            if (!(view_exit_depends(self, &view) & ON_GAME) && !is_known &&
                probe_target(self, target) != PROBE_MOVES && explorer_can_go_on(self))
                findings_note_stuck(&job->findings, self, &view, PROBE_TRAPPED);
            else
                job->waits_on_game = true;
        }
    }
}

static void search_whole(explore_job *job) {
    explorer *self = &job->self;
    for (int left = STEPS_IN_TURN;
         left > 0 && graph_can_go_on(&job->whole) && explorer_can_go_on(self); left--) {
        graph_step step = graph_advance(&job->whole, self);
        if (self->fault.id) {
            graph_trace(&job->whole, step, self);
            findings_note_fault(&job->findings, self);
        }
    }
    if (job->whole.is_too_large)
        graph_release(&job->whole);
}

/* The two searches take turns by steps and never by the clock, so a run can be repeated. */
static void search(explore_job *job, bool with_pairs) {
    explorer *self = &job->self;
    double most_seconds = self->most_seconds;
    graph_release(&job->whole);
    job->whole.has_pairs = with_pairs;
    explorer_return(self, self->start);
    graph_open(&job->whole, self);
    for (uint32_t turn = 0; explorer_can_go_on(self); turn++) {
        /* A whole search that has not ended soon is unlikely to, so its share falls. */
        if (turn < EVEN_TURNS || turn % 3 == 0 || with_pairs)
            search_whole(job);
        if (has_seen_everything(job))
            break;
        for (uint64_t end = self->steps + STEPS_IN_TURN;
             self->steps < end && explorer_can_go_on(self);)
            wander(&job->walk, self, &job->findings);
        /* The rest of the time is for shortening. */
        self->most_seconds = most_seconds * (job->findings.count > 0 ? 0.6 : 1);
    }
    self->most_seconds = most_seconds;
    job->steps = self->steps;
}

/* What follows the search has a budget of its own. */
static void allow_steps(explorer *self, uint64_t steps) {
    self->most_steps = self->steps + steps;
    self->is_out_of_time = false;
}

/* Finds the targets that an exhausted search shows to be trapped, and tells whether all is well. */
static bool conclude(explore_job *job) {
    explorer *self = &job->self;
    if (!has_seen_everything(job))
        return false;
    uint64_t most_steps = self->most_steps;
    allow_steps(self, STEPS_TO_SHORTEN);
    note_trapped_targets(job);
    bool has_finished = explorer_can_go_on(self);
    self->most_steps = most_steps;
    job->situations = job->whole.count;
    /* Another seed would give other draws. */
    return has_finished && job->findings.count == 0 && !job->waits_on_game &&
           !self->has_untracked && !self->moves.leaves_some_out && !self->survey.poses_matter &&
           !(self->survey.depends & ON_DRAWS);
}

static void search_and_prove(explore_job *job) {
    explorer *self = &job->self;
    search(job, false);
    job->proved_moves = conclude(job);
    if (!has_seen_everything(job) || job->findings.count > 0)
        return;
    if (self->most_steps > self->steps + STEPS_FOR_PAIRS)
        self->most_steps = self->steps + STEPS_FOR_PAIRS;
    search(job, true);
    if (has_seen_everything(job))
        job->proved_moves = conclude(job) ? 2 : 0;
    else if (job->findings.count > 0)
        job->proved_moves = 0;
}

static bool report_findings(explore_job *job) {
    explorer *self = &job->self;
    bool ok = true;
    self->most_seconds = fmax(self->most_seconds, clock_seconds() - self->started + 1);
    for (uint32_t i = 0; i < job->findings.count; i++) {
        allow_steps(self, STEPS_TO_SHORTEN);
        finding_shorten(&job->findings.items[i], self);
        ok &= report_finding(self, &job->findings.items[i], i + 1, &job->report);
    }
    return ok;
}

static int explore(explore_job *job) {
    explorer *self = &job->self;
    search_and_prove(job);
    bool is_proof = job->proved_moves > 0;
    uint64_t steps = job->steps;
    bool ok = report_findings(job);
    if (!is_proof)
        report_doubts(&job->walk, &job->findings);
    report_unreached(self);
    report_assumptions(self, job->proved_moves);
    if (self->failure[0])
        return cli_fail("%s: the search had to stop: %s", self->player.desc.path, self->failure);
    uint32_t count = job->findings.count;
    printf("%s: ", self->player.desc.path);
    if (is_proof)
        printf("proved, over all %" PRIu32
               " situation%s: no target gets stuck, no ALWAYS breaks and nothing faults\n",
               job->situations, plural(job->situations));
    else if (count > 0)
        printf("%" PRIu32 " finding%s in %" PRIu64 " steps\n", count, plural(count), steps);
    else
        printf("nothing found in %" PRIu64 " steps, but the search was not complete\n", steps);
    return ok && count == 0 ? CLI_OK : CLI_FAILED;
}

/* A script's only block, which deals with a target that the game must give it, is a duel. */
static bool needs_a_partner(const cli_population *population) {
    survey found = {0};
    bool needs = false;
    if (population->block_count == 1 && survey_charts(&found, population)) {
        const chart_facts *facts = &found.charts[0];
        for (stance_variable_id id = 1;
             (facts->tells_others || found.has_callbacks) && id <= facts->variable_count; id++)
            needs |= facts->variables[id].holds_target && !facts->variables[id].is_assigned;
        needs &= stance_chart_target_defaults(facts->chart).count <= 1;
    }
    survey_release(&found);
    return needs;
}

static bool spawn_targets(explore_job *job) {
    cli_player *player = &job->self.player;
    job->self.is_duel = needs_a_partner(&player->population);
    if (job->self.is_duel && !job->copies_given)
        job->report.copies = 2;
    if (!population_spawn(&player->population, (uint32_t)job->report.copies))
        cli_fail("%s: %s", player->desc.path, stance_last_error());
    else if (stance_stage_targets(player->stage, NULL, NULL, 0) == 0)
        cli_fail("%s: there is nothing to explore, since it starts with no target",
                 player->desc.path);
    else
        return true;
    return false;
}

static int run_explore(const cli_call *call) {
    explore_job job = {.self = {.player = {.rate = 60, .threads = 1, .format = LOG_NOTHING},
                                .most_steps = CLI_MOST_TICKS},
                       .report.copies = 1};
    read_options(call, &job);
    bool is_open = player_open(&job.self.player) && spawn_targets(&job) && explorer_open(&job.self);
    int status = is_open ? explore(&job) : CLI_FAILED;
    if (!player_close(&job.self.player))
        status = CLI_FAILED;
    graph_release(&job.whole);
    wander_release(&job.walk);
    findings_release(&job.findings);
    explorer_release(&job.self);
    return status;
}

const cli_command cli_explore_command = {
    "explore", "FILE", "Search for inputs that get a target stuck, or break an ALWAYS",
    CLI_FILE_HELP
    "It plays the real stage, trying what a game could do: the actions that the script names, the\n"
    "events that nothing in it sends, and the variables that it never assigns. It looks for a "
    "target\n"
    "that is stuck, a broken ALWAYS and a fault. If it finds any, the exit status is 1.\n",
    run_explore};
