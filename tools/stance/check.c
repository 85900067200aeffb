/* The command `stance check`. */
#include "commands.h"
#include "source/source.h"

#include "base/error.h"
#include "base/names.h"

#include <stance/check.h>
#include <stance/inspect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    stance_place place;
    uint32_t order;
    const char *message, *advice;
    bool is_warning;
    const char *block; /* the first that has it, where that needs saying */
    uint32_t other_blocks;
} kept_finding;

typedef struct {
    stn_arena arena;
    kept_finding *items;
    uint32_t count, capacity;
    uint32_t warnings; /* of the count */
    stn_names seen;    /* messages, in the scope of their line */
    const char *block; /* for the findings that come next */
    bool out_of_memory;
} finding_list;

typedef struct {
    const char *entries, *tags, *events;
    bool passive, strict;
} check_options;

static void release_findings(finding_list *list) {
    stn_release(&cli_heap, list->items);
    stn_names_release(&list->seen, &cli_heap);
    stn_arena_release(&list->arena, &cli_heap);
}

static void keep_finding(const stance_finding *finding, void *data) {
    finding_list *list = data;
    uint32_t line = (uint32_t)finding->place.line;
    /* Each block that extends a base has its lines, and so its mistakes. */
    uint32_t twin = stn_names_find(&list->seen, line, finding->message, strlen(finding->message));
    if (twin && line > 0 && list->items[twin - 1].place.column == finding->place.column) {
        list->items[twin - 1].other_blocks += list->block != list->items[twin - 1].block;
        return;
    }
    const char *message =
        stn_arena_copy(&list->arena, &cli_heap, finding->message, strlen(finding->message));
    const char *advice =
        stn_arena_copy(&list->arena, &cli_heap, finding->advice, strlen(finding->advice));
    if (message && advice &&
        (twin || stn_names_add(&list->seen, &cli_heap, line, message, list->count + 1)) &&
        stn_reserve(&cli_heap, &list->items, &list->capacity, (size_t)list->count + 1,
                    sizeof *list->items)) {
        bool is_warning = finding->kind >= STANCE_FINDING_UNHEARD_EVENT;
        list->items[list->count] = (kept_finding){finding->place, list->count, message, advice,
                                                  is_warning,     list->block, 0};
        list->warnings += is_warning;
        list->count++;
    } else {
        list->out_of_memory = true;
    }
}

static int compare_findings(const void *left, const void *right) {
    const kept_finding *a = left;
    const kept_finding *b = right;
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Each name must be a state of at least one of the file's charts. */
static bool entries_are_known(const cli_source *source, const char *const *names) {
    for (; *names; names++) {
        uint32_t chart = 0;
        while (chart < source->chart_count &&
               !stance_chart_find_state(source->charts[chart], *names))
            chart++;
        if (chart == source->chart_count)
            return false;
    }
    return true;
}

static bool check_chart(const stance_chart *chart, const char *const *names, stance_check_desc desc,
                        bool *met_callback) {
    finding_list *list = desc.data;
    size_t count = 0;
    while (names[count])
        count++;
    const char **entries = stn_arena_allocate(&list->arena, &cli_heap, count + 1, sizeof *entries);
    if (!entries)
        return false;
    desc.entries = entries;
    for (; *names; names++)
        if (stance_chart_find_state(chart, *names))
            *entries++ = *names;
    /* A script that has made a machine of its own drives it too. */
    desc.driven = stance_chart_user_count(chart) > 0;
    stance_check_summary summary;
    bool ran = stance_chart_check(chart, &desc, &summary).ok;
    *met_callback |= summary.met_callback;
    return ran && (!list->out_of_memory || stn_out_of_memory().ok);
}

/* Each is shown with its line, which is searched for from the top of the file. */
enum { MOST_SHOWN = 200 };

static void show_findings(const cli_source *source, finding_list *list, const char *purpose) {
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, compare_findings);
    uint32_t problems = 0, warnings = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const kept_finding *finding = &list->items[i];
        if ((finding->is_warning ? ++warnings : ++problems) > MOST_SHOWN)
            continue;
        stn_set_error("%s%s", finding->is_warning ? "warning: " : "", finding->message);
        if (finding->block && finding->other_blocks > 0)
            stn_append_error(" (in %s and %u more)", finding->block, finding->other_blocks);
        else if (finding->block)
            stn_append_error(" (in %s)", finding->block);
        cli_source_complain(source, finding->place, stance_last_error());
        fprintf(stderr, "  To %s, %s.\n", purpose, finding->advice);
    }
}

/* What is slow is no mistake, so only a failure to look changes the exit status. */
static bool list_slow_paths(const cli_source *source) {
    finding_list list = {0};
    stance_check_desc desc = {.on_finding = keep_finding, .data = &list};
    bool ran = true;
    for (uint32_t i = 0; ran && i < source->chart_count; i++)
        ran = stance_chart_check_speed(source->charts[i], &desc).ok &&
              (!list.out_of_memory || stn_out_of_memory().ok);
    if (ran)
        show_findings(source, &list, "speed it up");
    if (ran && list.count == 0)
        printf("%s: nothing stays on the slow path\n", source->desc.path);
    else if (ran)
        printf("%s: %u on the slow path\n", source->desc.path, list.count);
    release_findings(&list);
    return ran;
}

static void print_count(const cli_source *source, uint32_t count, const char *noun) {
    printf("%s: %u %s%s%s\n", source->desc.path, count, noun, count > 1 ? "s" : "",
           count > MOST_SHOWN ? ", of which the first are shown" : "");
}

static int print_findings(const cli_source *source, finding_list *list, bool met_callback,
                          bool strict) {
    show_findings(source, list, "mend it");
    uint32_t problems = list->count - list->warnings;
    uint32_t warnings = list->warnings + source->warning_count;
    if (problems > 0)
        print_count(source, problems, "problem");
    else if (!strict || warnings == 0)
        printf("%s: no problems found\n", source->desc.path);
    if (warnings > 0)
        print_count(source, warnings, "warning");
    if (met_callback)
        puts("Its callbacks or the game's functions could change state, so some checks were left "
             "out.\nIf they never do, add --passive.");
    return problems > 0 || (strict && warnings > 0) ? CLI_FAILED : CLI_OK;
}

static bool find_warnings(const cli_source *source, const check_options *options,
                          finding_list *list) {
    stance_warning_desc desc = {keep_finding, list, cli_split_names(&list->arena, options->tags),
                                cli_split_names(&list->arena, options->events)};
    return desc.tags && desc.events &&
           stance_charts_find_warnings((const stance_chart *const *)source->charts,
                                       source->chart_count, &desc)
               .ok &&
           (!list->out_of_memory || stn_out_of_memory().ok);
}

/* Whether a line of the file is in several charts, as those of a base are. */
static bool charts_share_lines(const cli_source *source) {
    stn_names owners = {0};
    bool shares = false, has_room = true;
    for (uint32_t i = 0; i < source->chart_count && has_room && !shares; i++) {
        for (stance_state_id id = 1; id <= stance_chart_state_count(source->charts[i]) && has_room;
             id++) {
            uint32_t line = (uint32_t)stance_chart_state(source->charts[i], id).place.line;
            uint32_t owner = stn_names_find(&owners, line, "", 0);
            shares |= line > 0 && owner && owner != i + 1;
            has_room = owner || stn_names_add(&owners, &cli_heap, line, "", i + 1);
        }
    }
    stn_names_release(&owners, &cli_heap);
    return shares;
}

static int check_source(const cli_source *source, const check_options *options) {
    finding_list list = {0};
    stance_check_desc desc = {keep_finding, &list, .passive_callbacks = options->passive};
    const char **names = cli_split_names(&list.arena, options->entries);
    bool ran = names && entries_are_known(source, names);
    bool met_callback = false;
    bool names_blocks = charts_share_lines(source);
    for (uint32_t i = 0; ran && i < source->chart_count; i++) {
        const char *name = stance_chart_name(source->charts[i]);
        list.block = names_blocks && *name ? name : NULL;
        ran = check_chart(source->charts[i], names, desc, &met_callback);
    }
    list.block = NULL;
    int status = ran && find_warnings(source, options, &list)
                     ? print_findings(source, &list, met_callback, options->strict)
                     : cli_fail("%s: %s", source->desc.path, stance_last_error());
    release_findings(&list);
    return status;
}

static int run_check(const cli_call *call) {
    cli_source_desc desc = {0};
    check_options asked = {"", "", "", false, false};
    bool speed = false;
    const cli_option options[] = {
        CLI_SOURCE_OPTIONS(desc),
        {"entries", "LIST", "states that the game itself changes to, such as Paused,Cutscene",
         .text = &asked.entries},
        CLI_GAME_OPTIONS(asked.tags, asked.events),
        {"strict", NULL, "warnings make the exit status 1 too", .flag = &asked.strict},
        {"passive", NULL, "callbacks and the game's functions never change the machine",
         .flag = &asked.passive},
        {"speed", NULL, "also list what a crowd has to run for one target at a time, and why",
         .flag = &speed}};
    desc.path = cli_parse(call, options, STN_COUNT(options));
    /* Only the game knows its functions, unless they are listed. */
    desc.any_function = !desc.functions;
    cli_source *source = cli_source_load(&desc);
    if (!source)
        return CLI_FAILED;
    int status = check_source(source, &asked);
    if (speed && !list_slow_paths(source))
        status = cli_fail("%s: %s", desc.path, stance_last_error());
    cli_source_destroy(source);
    return status;
}

const cli_command cli_check_command = {
    "check", "FILE", "Find mistakes in a script without running it",
    CLI_FILE_HELP
    "It finds states that cannot be reached, dead ends not marked final, rules that an\n"
    "earlier one always hides, conditions that can never hold, locks that nothing releases,\n"
    "changes that loop with no time passing, and clips or markers that the model lacks.\n"
    "The exit status is 1 if there are any.\n\n"
    "It warns of events, tags and markers that can never meet, declarations under a label,\n"
    "timers that always start again, and cues that end each other.\n",
    run_check};
