#include "play/scenario_settings.h"

#include "play/scenario_words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    SETTING_SCRIPT,
    SETTING_MODEL,
    SETTING_CLIPS,
    SETTING_BONE,
    SETTING_FUNCTIONS,
    SETTING_RATE,
    SETTING_SEED,
    SETTING_COUNT,
    SETTING_STRICT,
    SETTINGS
};

static int find_setting(step_word word) {
    static const char *const names[SETTINGS] = {"script", "model", "clips", "bone",  "functions",
                                                "rate",   "seed",  "count", "strict"};
    int setting = 0;
    while (setting < SETTINGS && !scenario_is_word(word, names[setting]))
        setting++;
    return setting;
}

bool scenario_is_setting(const step_word *words) {
    return find_setting(words[0]) < SETTINGS;
}

static bool read_path(cli_scenario *scenario, const char *given, const char **path) {
    const char *file = scenario->source.file, *slash = strrchr(file, '/');
    size_t folder = slash && given[0] != '/' ? (size_t)(slash - file) + 1 : 0;
    char *joined = stn_arena_allocate(&scenario->arena, &cli_heap, folder + strlen(given) + 1, 1);
    for (size_t i = 0; joined && i < folder; i++)
        joined[i] = file[i];
    for (size_t i = 0; joined && given[i]; i++)
        joined[folder + i] = (char)(given[i] == '\\' ? '/' : given[i]);
    *path = joined;
    return joined != NULL;
}

/* One with no dot or slash is built in. */
static bool read_model_name(cli_scenario *scenario, const char *given, const char **name) {
    *name = given;
    return !strpbrk(given, "./\\") || read_path(scenario, given, name);
}

static bool add_to_list(cli_list *list, const char *item) {
    if (list->count == CLI_MOST_REPEATS) {
        stn_set_error("there can be at most %d such lines", CLI_MOST_REPEATS);
        return false;
    }
    list->items[list->count++] = item;
    return true;
}

static bool read_whole(const char *text, uint64_t least, uint64_t most, uint64_t *whole) {
    errno = 0;
    *whole = strtoull(text, NULL, 10);
    stn_set_error("this must be a whole number from %llu to %llu", (unsigned long long)least,
                  (unsigned long long)most);
    return *text && !text[strspn(text, "0123456789")] && !errno && *whole >= least &&
           *whole <= most;
}

bool scenario_read_setting(cli_scenario *scenario, const step_word *words, uint32_t count,
                           scenario_settings *settings) {
    int setting = find_setting(words[0]);
    bool takes_value = setting != SETTING_STRICT;
    if (count != 1U + takes_value) {
        stn_set_error("\"%s\" takes %s", words[0].text,
                      takes_value ? "one word after it, in quotes if it has spaces"
                                  : "nothing after it");
        return false;
    }
    const char *text = words[count - 1].text;
    switch (setting) {
    case SETTING_SCRIPT:
        return read_path(scenario, text, &settings->script);
    case SETTING_MODEL:
        return read_model_name(scenario, text, &settings->model);
    case SETTING_CLIPS:
        return read_model_name(scenario, text, &text) && add_to_list(&settings->clips.files, text);
    case SETTING_BONE:
        stn_set_error("write bone BONE=JOINT");
        return strchr(text, '=') && add_to_list(&settings->clips.bones, text);
    case SETTING_FUNCTIONS:
        settings->functions = text;
        return true;
    case SETTING_RATE:
        stn_set_error("the rate is from 0.001 to 100000 ticks a second");
        return scenario_read_number(words[1], &settings->rate) && settings->rate >= 0.001 &&
               settings->rate <= 100000;
    case SETTING_SEED:
        return read_whole(text, 0, UINT64_MAX, &settings->seed);
    case SETTING_COUNT:
        return read_whole(text, 1, STANCE_MAX_TARGETS, &settings->count);
    default:
        settings->strict = true;
        return true;
    }
}

void scenario_fill_source(const scenario_settings *settings, cli_source_desc *desc) {
    if (!desc->model)
        desc->model = settings->model;
    if (!desc->functions)
        desc->functions = settings->functions;
    if (desc->clips.files.count == 0)
        desc->clips.files = settings->clips.files;
    if (desc->clips.bones.count == 0)
        desc->clips.bones = settings->clips.bones;
}
