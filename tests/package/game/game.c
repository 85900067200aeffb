/* A small game on every layer of the core: a scripted guard who sees the player and punches. */
#ifdef GAME_USES_DROP_IN
#include "stance.h"
#else
#include <stance/basic.h>
#include <stance/figure.h>
#endif

#include <stdio.h>
#include <string.h>

static const char guard_script[] = "STATE Guard\n"
                                   "  MODEL \"figure\"\n"
                                   "  VAR dist = 100\n"
                                   "  Idle:\n"
                                   "    WHEN dist < 2 GOTO Attack\n"
                                   "  Attack:\n"
                                   "    PLAY \"Punch\"\n"
                                   "    WHEN DONE GOTO Rest\n"
                                   "  Rest:\n"
                                   "ENDSTATE\n";

static stance_rig *load_figure(const char *path, void *data) {
    (void)path;
    (void)data;
    return stance_figure_create(NULL);
}

int main(void) {
    stance_script *script = stance_script_load(guard_script, strlen(guard_script),
                                               &(stance_script_desc){.load_model = load_figure});
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 2});
    if (!script || !pool) {
        puts(stance_last_error());
        return 1;
    }
    stance_stage *stage =
        stance_stage_create(&(stance_stage_desc){.tasks = stance_thread_pool_hook(pool)});
    stance_target guard = stance_stage_spawn(stage, stance_script_chart(script, 0), NULL);
    stance_target_set(stage, guard, "dist", 1);
    for (int tick = 0; tick < 180; tick++)
        stance_stage_tick(stage);
    printf("the guard is in %s\n", stance_machine_current(stance_target_machine(stage, guard)));

    stance_stage_destroy(stage);
    stance_thread_pool_destroy(pool);
    stance_script_destroy(script);
    return 0;
}
