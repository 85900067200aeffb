#include "stage/world/hooks.h"

#include "base/assert.h"

/* The next hook is noted first, because a call may detach its own and free it. */
#define CALL_EACH_HOOK(hooks, call, ...)                                                           \
    for (stn_hook *hook = (hooks)->first, *next; hook; hook = next) {                              \
        next = hook->next;                                                                         \
        if (hook->calls->call)                                                                     \
            hook->calls->call(__VA_ARGS__);                                                        \
    }

static void note_what_hooks_hear(stn_hooks *hooks) {
    hooks->hear_commands = hooks->hear_reports = false;
    for (const stn_hook *hook = hooks->first; hook; hook = hook->next) {
        hooks->hear_commands |= hook->calls->command_starts || hook->calls->command_ended;
        hooks->hear_reports |= hook->calls->report != NULL;
    }
}

/* The pointer that points to `hook`, or else the null one that ends the list. */
static stn_hook **link_to_hook(stn_hooks *hooks, const stn_hook *hook) {
    stn_hook **link = &hooks->first;
    while (*link && *link != hook)
        link = &(*link)->next;
    return link;
}

void stn_hooks_attach(stn_hooks *hooks, stn_hook *hook, const stn_hook_calls *calls, void *data) {
    stn_hook **link = link_to_hook(hooks, hook);
    STN_ASSERT(!*link);
    *hook = (stn_hook){.calls = calls, .data = data};
    *link = hook;
    note_what_hooks_hear(hooks);
}

void stn_hooks_detach(stn_hooks *hooks, stn_hook *hook) {
    stn_hook **link = link_to_hook(hooks, hook);
    STN_ASSERT(*link == hook);
    *link = hook->next;
    note_what_hooks_hear(hooks);
}

void *stn_hooks_find(const stn_hooks *hooks, const stn_hook_calls *calls) {
    for (const stn_hook *hook = hooks->first; hook; hook = hook->next)
        if (hook->calls == calls)
            return hook->data;
    return NULL;
}

bool stn_hooks_allow_tick(const stn_hooks *hooks) {
    for (const stn_hook *hook = hooks->first; hook; hook = hook->next)
        if (hook->calls->allows_tick && !hook->calls->allows_tick(hook->data))
            return false;
    return true;
}

double stn_hooks_pace(const stn_hooks *hooks, double seconds) {
    for (const stn_hook *hook = hooks->first; hook; hook = hook->next)
        if (hook->calls->paces)
            seconds = hook->calls->paces(hook->data, seconds);
    return seconds;
}

void stn_hooks_tick_starts(const stn_hooks *hooks) {
    CALL_EACH_HOOK(hooks, tick_starts, hook->data)
}

void stn_hooks_tick_ended(const stn_hooks *hooks) {
    CALL_EACH_HOOK(hooks, tick_ended, hook->data)
    CALL_EACH_HOOK(hooks, after_tick, hook->data)
}

void stn_hooks_command_starts(const stn_hooks *hooks, const struct stn_command *command) {
    CALL_EACH_HOOK(hooks, command_starts, hook->data, command)
}

void stn_hooks_command_ended(const stn_hooks *hooks, const struct stn_command *command,
                             stance_status status) {
    CALL_EACH_HOOK(hooks, command_ended, hook->data, command, status)
}

void stn_hooks_lending(const stn_hooks *hooks, struct stn_group *group) {
    CALL_EACH_HOOK(hooks, lending, hook->data, group)
}

void stn_hooks_reaching(const stn_hooks *hooks, stance_target target) {
    CALL_EACH_HOOK(hooks, reaching, hook->data, target)
}

void stn_hooks_admitted(const stn_hooks *hooks, stance_target target) {
    CALL_EACH_HOOK(hooks, admitted, hook->data, target)
}

void stn_hooks_copied(const stn_hooks *hooks, const void *snapshot, size_t size, bool restored) {
    CALL_EACH_HOOK(hooks, copied, hook->data, snapshot, size, restored)
}

void stn_hooks_jumped(const stn_hooks *hooks) {
    CALL_EACH_HOOK(hooks, jumped, hook->data)
}

void stn_hooks_report(const stn_hooks *hooks, const stance_report *report) {
    CALL_EACH_HOOK(hooks, report, hook->data, report)
}

void stn_hooks_closing(const stn_hooks *hooks) {
    CALL_EACH_HOOK(hooks, closing, hook->data)
    STN_ASSERT(!hooks->first);
}
