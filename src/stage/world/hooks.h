/* The one list through which the library's own tools, such as the recorder and the tracer, follow a
 * stage. The stage calls its hooks without knowing what they are. */
#ifndef STN_STAGE_WORLD_HOOKS_H
#define STN_STAGE_WORLD_HOOKS_H

#include <stance/stage.h>

struct stn_command;
struct stn_group;

/* Any of these may be NULL. `data` is the hook's own. */
typedef struct {
    /* The game has asked for a tick, and the stage is idle. False leaves the tick out. */
    bool (*allows_tick)(void *data);
    /* How much of a frame's time passes for the stage, which is idle. */
    double (*paces)(void *data, double seconds);
    /* Around a tick, while the stage is idle. By the second, the tick has been counted. */
    void (*tick_starts)(void *data);
    void (*tick_ended)(void *data);
    /* Once every hook has heard that. It may do what the game does between ticks. */
    void (*after_tick)(void *data);
    /* A command from outside any callback, or one that came as mail, is about to be carried out. */
    void (*command_starts)(void *data, const struct stn_command *command);
    /* A command from outside is done, and so is all that it left waiting. Mail has no such call. */
    void (*command_ended)(void *data, const struct stn_command *command, stance_status status);
    /* The game is about to get its first pointer into the group's variables or bytes. */
    void (*lending)(void *data, struct stn_group *group);
    /* A command is about to run, or the game is being handed this target's machine or bytes. With
     * STANCE_EVERY_TARGET, it is being handed an array of variables. */
    void (*reaching)(void *data, stance_target target);
    /* A spawn has taken effect, and no observer has heard yet. */
    void (*admitted)(void *data, stance_target target);
    /* The stage has been copied to this snapshot, or else `restored` from it ahead of `jumped`. */
    void (*copied)(void *data, const void *snapshot, size_t size, bool restored);
    /* A restore or a load has replaced the simulation, and the observers have heard. */
    void (*jumped)(void *data);
    /* Every report but the machines' notices, ahead of the game's observers. */
    void (*report)(void *data, const stance_report *report);
    /* The stage is being destroyed, and still has its targets. This must detach the hook. */
    void (*closing)(void *data);
} stn_hook_calls;

/* Its owner holds it, so attaching cannot fail. */
typedef struct stn_hook {
    const stn_hook_calls *calls;
    void *data;
    struct stn_hook *next;
} stn_hook;

/* In the order of attachment. Starts as all zero. */
typedef struct {
    stn_hook *first;
    bool hear_commands, hear_reports; /* whether any does, since the stage can skip work if not */
} stn_hooks;

void stn_hooks_attach(stn_hooks *hooks, stn_hook *hook, const stn_hook_calls *calls, void *data);
/* A hook may detach itself from one of its calls, but not another hook. */
void stn_hooks_detach(stn_hooks *hooks, stn_hook *hook);
/* The data of the first hook with these calls, or NULL. */
void *stn_hooks_find(const stn_hooks *hooks, const stn_hook_calls *calls);

bool stn_hooks_allow_tick(const stn_hooks *hooks);
double stn_hooks_pace(const stn_hooks *hooks, double seconds);
void stn_hooks_tick_starts(const stn_hooks *hooks);
void stn_hooks_tick_ended(const stn_hooks *hooks);
void stn_hooks_command_starts(const stn_hooks *hooks, const struct stn_command *command);
void stn_hooks_command_ended(const stn_hooks *hooks, const struct stn_command *command,
                             stance_status status);
void stn_hooks_lending(const stn_hooks *hooks, struct stn_group *group);
void stn_hooks_reaching(const stn_hooks *hooks, stance_target target);
void stn_hooks_admitted(const stn_hooks *hooks, stance_target target);
void stn_hooks_copied(const stn_hooks *hooks, const void *snapshot, size_t size, bool restored);
void stn_hooks_jumped(const stn_hooks *hooks);
void stn_hooks_report(const stn_hooks *hooks, const stance_report *report);
void stn_hooks_closing(const stn_hooks *hooks);

#endif
