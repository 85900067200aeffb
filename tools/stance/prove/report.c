#include "prove/report.h"

#include "base/file.h"
#include "base/number.h"
#include "prove/text.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static void add_place(stn_writer *out, const stance_chart *chart, stance_place place) {
    stance_location at = stance_chart_locate(chart, place);
    if (at.place.line > 0)
        text_add(out, "%s:%d: ", at.file, at.place.line);
}

/* Each line after `start`, with no control character in it. */
static void add_lines(stn_writer *out, const char *start, const stn_writer *text) {
    for (size_t at = 0; at < text->size; at++) {
        char letter = (char)text->bytes[at];
        if (at == 0 || text->bytes[at - 1] == '\n')
            text_add(out, "%s", start);
        stn_write_bytes(out, letter != '\n' && (unsigned char)letter < ' ' ? "?" : &letter, 1);
    }
}

static void print_lines(const char *start, stn_writer *text) {
    stn_writer out = {.allocator = &cli_heap};
    add_lines(&out, start, text);
    if (out.size > 0)
        (void)fwrite(out.bytes, 1, out.size, stdout);
    stn_writer_release(&out);
    text->size = 0;
}

/* ---- Findings ---- */

/* From the scenario's folder, so that the two can be moved together. With no folder, or no such
 * file, the word is written as it is. */
static void add_path_setting(stn_writer *out, const char *setting, const char *path,
                             const char *folder) {
    char *from = folder ? realpath(folder, NULL) : NULL, *to = from ? realpath(path, NULL) : NULL;
    stn_writer relative = {.allocator = &cli_heap};
    size_t shared = 0, at = 0;
    for (; to && from[at] && from[at] == to[at]; at++)
        shared = from[at] == '/' ? at + 1 : shared;
    if (to && !from[at] && to[at] == '/')
        shared = at + 1;
    for (at = shared; to && at <= strlen(from) && shared < strlen(from); at++)
        text_add(&relative, "%s", from[at] == '/' || !from[at] ? "../" : "");
    text_add(&relative, "%s", to ? to + shared : path);
    stn_write_bytes(&relative, "", 1);
    text_add(out, "%s ", setting);
    text_add_word(out, relative.failed ? path : (const char *)relative.bytes);
    text_add(out, "\n");
    stn_writer_release(&relative);
    free(from);
    free(to);
}

static void add_settings(stn_writer *out, const explorer *self, const report_options *options) {
    const cli_source_desc *desc = &self->player.desc;
    if (options->folder)
        add_path_setting(out, "script", desc->path, options->folder);
    if (desc->model)
        add_path_setting(out, "model", desc->model, options->folder);
    for (size_t i = 0; i < desc->clips.files.count; i++)
        add_path_setting(out, "clips", desc->clips.files.items[i], options->folder);
    for (size_t i = 0; i < desc->clips.bones.count; i++)
        add_path_setting(out, "bone", desc->clips.bones.items[i], NULL);
    if (desc->functions)
        add_path_setting(out, "functions", desc->functions, NULL);
    if (self->survey.rate != 60)
        text_add(out, "rate %s\n", stn_number_text(self->survey.rate).text);
    if (desc->seed)
        text_add(out, "seed %" PRIu64 "\n", desc->seed);
    if (options->copies > 1)
        text_add(out, "count %" PRIu64 "\n", options->copies);
}

static const char *name_for_steps(const explorer *self, const target_view *view) {
    const char *name = stance_target_name(self->stage, view->target);
    return *name || !view->facts ? name : stance_chart_name(view->facts->chart);
}

static void describe_stuck(const explorer *self, const finding *found, const target_view *view,
                           stn_writer *headline, stn_writer *steps) {
    const stance_chart *chart = view->facts->chart;
    stance_state_info state = stance_chart_state(chart, stance_machine_current_id(view->machine));
    add_place(headline, chart, state.place);
    text_add(headline, "%s is stuck in %s by tick %" PRIu32 "\n", name_for_steps(self, view),
             state.path, found->end - 1);
    text_add(headline, "%s\nGive it a way out, or mark the state final.\n",
             found->verdict == PROBE_TRAPPED
                 ? "No input ever moves it again."
                 : "No input that was tried, and no wait, moved it again.");
    text_add(steps, "%" PRIu32 " ", found->end + explorer_ticks_in(self, PROBE_WAIT_SECONDS) - 1);
    if (*stance_target_name(self->stage, view->target))
        text_add_word(steps, name_for_steps(self, view));
    else
        text_add(steps, "@%" PRId32, view->target);
    text_add(steps, " expect NOT IN(");
    text_add_word(steps, stance_chart_find_state(chart, state.name) == state.id ? state.name
                                                                                : state.full_path);
    text_add(steps, ")\n");
}

static void describe_fault(const explorer *self, const finding *found, const target_view *view,
                           stn_writer *headline, stn_writer *steps) {
    const char *name = name_for_steps(self, view);
    text_add(headline, "%s\nThis is on tick %" PRIu32 "%s%s.\n", self->fault.message,
             found->end - 1, *name ? ", in " : "", name);
    /* A run ends soon after its last step. */
    uint32_t last = found->inputs.count ? found->inputs.items[found->inputs.count - 1].tick : 0;
    if (found->end >= last + explorer_ticks_in(self, 1))
        text_add(steps, "%" PRIu32 " * print TRUE # the run must get this far\n", found->end);
}

static bool make_folder(const char *folder) {
    char *path = stn_allocate(&cli_heap, strlen(folder) + 1, 1);
    for (size_t size = 1; path && size <= strlen(folder); size++) {
        path[size - 1] = folder[size - 1];
        if ((folder[size] == '/' || !folder[size]) && mkdir(path, 0777) != 0 && errno != EEXIST) {
            cli_fail("%s: cannot make the folder: %s", path, strerror(errno));
            stn_release(&cli_heap, path);
            return false;
        }
    }
    stn_release(&cli_heap, path);
    return true;
}

static bool write_scenario(const explorer *self, const char *kind, uint32_t number,
                           const char *folder, const stn_writer *text) {
    stn_writer path = {.allocator = &cli_heap};
    text_add(&path, "%s/%s.%s-%" PRIu32 ".scenario", folder, self->player.population.source->stem,
             kind, number);
    stn_write_bytes(&path, "", 1);
    bool written = !path.failed && !text->failed &&
                   stn_file_write(&cli_heap, (const char *)path.bytes, text->bytes, text->size).ok;
    if (written)
        printf("  To see it: stance run %s --scenario %s\n", self->player.desc.path,
               (const char *)path.bytes);
    else
        cli_fail("%s", stance_last_error());
    stn_writer_release(&path);
    return written;
}

bool report_finding(explorer *self, const finding *found, uint32_t number,
                    const report_options *options) {
    stn_writer headline = {.allocator = &cli_heap}, steps = headline, scenario = headline;
    target_view view;
    bool is_stuck = found->verdict != PROBE_MOVES,
         ok = !options->folder || make_folder(options->folder);
    explorer_play(self, &found->inputs, found->end);
    view_target(self, is_stuck ? found->target : self->fault.target, &view);
    const char *kind = self->fault.status == STANCE_BROKEN_INVARIANT ? "always" : "fault";
    add_settings(&steps, self, options);
    if (!is_stuck && self->fault.status != STANCE_BROKEN_INVARIANT)
        text_add(&steps, "strict\n");
    for (uint32_t i = 0; i < self->setup.count; i++)
        move_write(&self->moves, &self->moves.items[self->setup.items[i].move], 0, &steps);
    for (uint32_t i = 0; i < found->inputs.count; i++)
        move_write(&self->moves, &self->moves.items[found->inputs.items[i].move],
                   found->inputs.items[i].tick, &steps);
    if (is_stuck ? view.active_count == 0 : self->fault.id != found->id)
        text_add(
            &headline,
            "This finding did not come again, so the script may keep state outside the stage.\n");
    else
        (is_stuck ? describe_stuck : describe_fault)(self, found, &view, &headline, &steps);
    add_lines(&scenario, "# ", &headline);
    stn_write_bytes(&scenario, steps.bytes, steps.size);
    print_lines("", &headline);
    print_lines("    ", &steps);
    ok = ok && (!options->folder || write_scenario(self, is_stuck ? "stuck" : kind, number,
                                                   options->folder, &scenario));
    putchar('\n');
    stn_writer_release(&headline);
    stn_writer_release(&steps);
    stn_writer_release(&scenario);
    return ok;
}

/* ---- The rest ---- */

static void print_section(const char *title, stn_writer *lines) {
    if (lines->size > 0)
        puts(title);
    print_lines("  ", lines);
    stn_writer_release(lines);
}

void report_doubts(const wanderer *walk, const finding_list *findings) {
    stn_writer lines = {.allocator = &cli_heap};
    for (uint32_t i = 0; i < walk->doubt_count; i++) {
        const doubt *each = &walk->doubts[i];
        stance_state_info state = stance_chart_state(each->chart, each->state);
        if (each->was_left || findings_have(findings, each->key))
            continue;
        add_place(&lines, each->chart, state.place);
        text_add(&lines, "%s: %s\n", stance_chart_name(each->chart), state.path);
    }
    print_section("Never seen to be left, though other targets, chance or the game may do it:",
                  &lines);
}

static void add_unfired_rule(stn_writer *lines, const stance_chart *chart, stance_rule_id id) {
    stance_rule_info rule = stance_chart_rule(chart, id);
    add_place(lines, chart, rule.place);
    text_add(lines, "%s: the rule ", stance_chart_name(chart));
    (void)stance_rule_describe_trigger(&rule, stn_writer_sink(lines));
    if (!rule.any)
        text_add(lines, " from %s", stance_chart_state_path(chart, rule.sources[0]));
    if (rule.target_count > 0)
        text_add(lines, " to %s", stance_chart_state_path(chart, rule.targets[0]));
    text_add(lines, "\n");
}

void report_unreached(const explorer *self) {
    stn_writer lines = {.allocator = &cli_heap};
    for (uint32_t i = 0; i < self->survey.chart_count; i++) {
        const chart_facts *facts = &self->survey.charts[i];
        for (stance_state_id id = 1; id <= facts->state_count; id++) {
            stance_state_info state = stance_chart_state(facts->chart, id);
            if (facts->states[id].is_reached || state.history)
                continue;
            add_place(&lines, facts->chart, state.place);
            text_add(&lines, "%s: the state %s\n", stance_chart_name(facts->chart), state.path);
        }
        for (stance_rule_id id = 1; id <= facts->rule_count; id++)
            if (!facts->firings[id - 1])
                add_unfired_rule(&lines, facts->chart, id);
    }
    if (lines.size == 0)
        puts("Every state and rule was reached.");
    print_section("Never reached:", &lines);
}

void report_assumptions(const explorer *self, uint32_t proved_moves) {
    static const char *const amounts[] = {"these", "at most one of these on each tick",
                                          "at most two of these on each tick"};
    stn_writer lines = {.allocator = &cli_heap};
    const stn_writer *inputs = &self->moves.assumed;
    if (inputs->size > 0)
        text_add(&lines, "The game does %s, and nothing else:\n", amounts[proved_moves]);
    else
        text_add(&lines, "The game does nothing, since the script names no input.\n");
    stn_write_bytes(&lines, inputs->bytes, inputs->size);
    if (self->moves.leaves_some_out)
        text_add(&lines, "There were too many targets or values to give inputs for them all.\n");
    text_add(&lines, "The stage runs at %s ticks a second, with the seed %" PRIu64 ".\n",
             stn_number_text(self->survey.rate).text, self->player.desc.seed);
    if (self->survey.depends & ON_GAME)
        text_add(&lines,
                 "The game's functions always give the same answers, and change nothing.\n");
    if (proved_moves > 0 && !self->survey.gaits_matter && self->survey.has_rigs)
        text_add(&lines, "It does not matter where a gait is in its cycle.\n");
    print_section("Assuming:", &lines);
}
