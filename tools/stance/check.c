#include "commands.h"
#include "source/source.h"

#include "base/error.h"

#include <stance/check.h>
#include <stance/inspect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    stance_place place;
    uint32_t order;
    const char *message, *advice;
} kept_finding;

typedef struct {
    stn_arena arena;
    kept_finding *items;
    uint32_t count, capacity;
    bool out_of_memory;
} finding_list;

static void keep_finding(const stance_finding *finding, void *data) {
    finding_list *list = data;
    const char *message =
        stn_arena_copy(&list->arena, &cli_heap, finding->message, strlen(finding->message));
    const char *advice =
        stn_arena_copy(&list->arena, &cli_heap, finding->advice, strlen(finding->advice));
    if (message && advice &&
        stn_reserve(&cli_heap, &list->items, &list->capacity, (size_t)list->count + 1,
                    sizeof *list->items)) {
        list->items[list->count] = (kept_finding){finding->place, list->count, message, advice};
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

/* The names in a list with commas between, ending with NULL. */
static char **split_entries(stn_arena *arena, const char *list) {
    char *copy = stn_arena_copy(arena, &cli_heap, list, strlen(list));
    char **names = stn_arena_allocate(arena, &cli_heap, strlen(list) + 1, sizeof *names);
    if (!copy || !names)
        return NULL;
    char *rest = NULL;
    for (size_t i = 0; (names[i] = strtok_r(i == 0 ? copy : NULL, ",", &rest)) != NULL; i++)
        names[i] += strspn(names[i], " ");
    return names;
}

/* Each name must be a state of at least one of the file's charts. */
static bool entries_are_known(const cli_source *source, char *const *names) {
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

static bool check_chart(const stance_chart *chart, char *const *names, stance_check_desc desc,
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
    for (uint32_t i = 0; i < list->count && i < MOST_SHOWN; i++) {
        cli_source_complain(source, list->items[i].place, list->items[i].message);
        fprintf(stderr, "  To %s, %s.\n", purpose, list->items[i].advice);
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
    stn_release(&cli_heap, list.items);
    stn_arena_release(&list.arena, &cli_heap);
    return ran;
}

static int print_findings(const cli_source *source, finding_list *list, bool met_callback) {
    show_findings(source, list, "mend it");
    if (list->count == 0)
        printf("%s: no problems found\n", source->desc.path);
    else
        printf("%s: %u problem%s%s\n", source->desc.path, list->count, list->count > 1 ? "s" : "",
               list->count > MOST_SHOWN ? ", of which the first are shown" : "");
    if (met_callback)
        puts("Its callbacks or the game's functions could change state, so some checks were left "
             "out.\nIf they never do, add --passive.");
    return list->count > 0 ? CLI_FAILED : CLI_OK;
}

static int check_source(const cli_source *source, const char *entries, bool passive) {
    finding_list list = {0};
    stance_check_desc desc = {keep_finding, &list, .passive_callbacks = passive};
    char **names = split_entries(&list.arena, entries);
    bool ran = names && entries_are_known(source, names);
    bool met_callback = false;
    for (uint32_t i = 0; ran && i < source->chart_count; i++)
        ran = check_chart(source->charts[i], names, desc, &met_callback);
    int status = ran ? print_findings(source, &list, met_callback)
                     : cli_fail("%s: %s", source->desc.path, stance_last_error());
    stn_release(&cli_heap, list.items);
    stn_arena_release(&list.arena, &cli_heap);
    return status;
}

static int run_check(const cli_call *call) {
    cli_source_desc desc = {0};
    const char *entries = "";
    bool passive = false, speed = false;
    const cli_option options[] = {
        CLI_SOURCE_OPTIONS(desc),
        {"entries", "LIST", "states that the game itself changes to, such as Paused,Cutscene",
         .text = &entries},
        {"passive", NULL, "callbacks and the game's functions never change the machine",
         .flag = &passive},
        {"speed", NULL, "also list what a crowd has to run for one target at a time, and why",
         .flag = &speed}};
    desc.path = cli_parse(call, options, STN_COUNT(options));
    /* Only the game knows its functions, unless they are listed. */
    desc.any_function = !desc.functions;
    cli_source *source = cli_source_load(&desc);
    if (!source)
        return CLI_FAILED;
    int status = check_source(source, entries, passive);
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
    "The exit status is 1 if there are any.\n",
    run_check};
