/* Runs scripts on a stage, and keeps a log to compare. Texts last until the program ends. */
#ifndef TEST_SCENE_H
#define TEST_SCENE_H

#include "support/command.h"

#include <stance/basic.h>

enum { SCENE_MOST_BLOCKS = 8 };

typedef struct {
    stance_script *script;
    stance_stage *stage;
    stance_target targets[SCENE_MOST_BLOCKS];
    test_faults faults;
    char log[16384];
} scene;

extern const char boxer_script[];
/* Uses every declaration, trigger and statement. */
extern const char everything_script[];

/* A stance_model_fn that knows the built-in figure as "figure". */
stance_rig *scene_load_model(const char *path, void *data);
/* Gives scripts the figure and `note(...)`, which logs its arguments and returns their count. */
stance_script_desc scene_desc(scene *played);

void scene_start(scene *played, const char *text);
void scene_start_bytes(scene *played, const void *bytes, size_t size, stance_script_desc desc);
/* Runs up to tick `end`, but not that one. The steps are for the first target, with commas between
 * them: "10 press jump, 11 release jump, 20 set hp 0, 30 send hit". */
void scene_run(scene *played, int end, const char *steps);
double scene_get(const scene *played, const char *variable);
const stance_animator *scene_animator(const scene *played);
void scene_end(scene *played);

/* The body in a block named Test, on lines 2 and on. */
const char *in_block(const char *body);

/* The log of a run, with a space between entries. `10:Combat/Idle` is an enter, `10:'text'` a
 * print, and `10:Attack!commit` a refusal. */
const char *run_script(const char *text, int ticks, const char *steps);
#define assert_run(body, ticks, steps, log)                                                        \
    assert_string_equal(run_script(in_block(body), ticks, steps), log)

/* All that the script's errors say, for a file named "t.bas". */
const char *errors_of_bytes(const void *bytes, size_t size, stance_script_desc desc);
/* Only `line:column: message` for each, with newlines between them; "" if it loads. */
const char *messages_of(const char *text);
#define assert_errors(body, messages) assert_string_equal(messages_of(in_block(body)), messages)

/* `count` copies of `format`, each given its number from 0 and the next number. Free it. */
char *repeated_text(const char *before, const char *format, int count, const char *after);

#endif
