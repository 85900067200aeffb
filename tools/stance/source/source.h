/* Loads a FILE of any language into charts. Each language is one file, source_NAME.c. */
#ifndef STANCE_CLI_SOURCE_H
#define STANCE_CLI_SOURCE_H

#include "source/model.h"

#include <stance/basic.h>
#include <stance/stage.h>

#define CLI_FILE_HELP "FILE is AntBASIC (.bas), SCXML (.scxml), Luau (.luau) or Lua (.lua).\n"

/* The options --model, --clips, --bone and --functions, for a command's table. They fill in a
 * cli_source_desc. */
#define CLI_SOURCE_OPTIONS(desc)                                                                   \
    {"model", "FILE", "a model, or \"figure\", in place of the script's own",                      \
     .text = &(desc).model},                                                                       \
        CLI_CLIP_OPTIONS((desc).clips), {                                                          \
        "functions", "LIST", "stand-ins for the game's functions, such as spark,can_see=1",        \
            .text = &(desc).functions                                                              \
    }

/* The options --tags and --events, which fill in two texts. */
#define CLI_GAME_OPTIONS(tags, events)                                                             \
    {"tags", "LIST", "tags of the game's own targets, such as wall,spikes", .text = &(tags)}, {    \
        "events", "LIST", "events that the game itself sends or listens for", .text = &(events)    \
    }

typedef void cli_call_fn(stance_machine *machine, const char *function,
                         const stance_argument *arguments, size_t count, void *data);

/* Only `path` is needed. Its texts are borrowed. */
typedef struct {
    const char *path;
    const char *model;
    cli_clip_options clips;
    const char *functions; /* NAME or NAME=VALUE, with commas between */
    bool any_function;     /* it may call functions that are not in that list, too */
    bool partial;          /* it is only drawn, so SCXML that cannot run is a warning */
    cli_files *files;      /* where the files come from; by default a set of the source's own */
    stance_stage *stage;   /* for a script that wants one */
    uint64_t seed;
    stance_fault_fn *on_fault;
    cli_call_fn *on_call;                        /* hears the stand-ins that have no value */
    void (*print)(const char *text, void *data); /* what no machine printed; by default dropped */
    void *data;                                  /* for these three */
} cli_source_desc;

typedef struct cli_source cli_source;

typedef struct {
    /* Sets `script` and adds the charts. Otherwise prints why to stderr, and returns false. */
    bool (*load)(cli_source *source);
    void (*destroy)(void *script);
    /* Optional: tells the targets of each chart about those of the others. */
    bool (*link)(const cli_source *source, stance_stage *stage);
    /* Optional: gives the stage the charts that the script keeps to itself, before a load. */
    bool (*add_own_charts)(const cli_source *source, stance_stage *stage);
} cli_language;

extern const cli_language cli_basic_language, cli_scxml_language, cli_lua_language;

struct cli_source {
    cli_source_desc desc; /* with `files` and `print` never NULL */
    cli_file file;
    const char *stem; /* the file's name without folder or extension */
    const cli_language *language;
    void *script;
    stance_chart **charts; /* each has its rig in stance_chart_target_defaults */
    uint32_t chart_count, chart_capacity;
    stance_script_function *functions; /* the stand-ins */
    size_t function_count;
    uint32_t warning_count; /* from loading it */
    stance_clip_sources clips;
    cli_files own_files;
    stn_arena arena;
};

/* NULL when refused, after every error has gone to stderr. */
cli_source *cli_source_load(const cli_source_desc *desc);
void cli_source_destroy(cli_source *source);

/* Prints `file:line:column: message` to stderr, with the line and a caret where it can. */
void cli_source_complain(const cli_source *source, stance_place place, const char *message);
void cli_source_warn(const cli_source *source, stance_place place, const char *message);

/* The names in a list with commas between, ending with NULL. NULL when out of memory. */
const char **cli_split_names(stn_arena *arena, const char *list);

/* For the languages. Adding prints why when it fails. The other is a stance_model_fn whose data is
 * the source: it reads through `files`, and knows the built-in figure. */
bool cli_source_add_chart(cli_source *source, stance_chart *chart);
stance_rig *cli_source_load_model(const char *path, void *data);

#endif
