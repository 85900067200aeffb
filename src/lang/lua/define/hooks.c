#include "lang/lua/define/hooks.h"

#include "lang/lua/payload.h"

stn_lua_hooks *stn_lua_make_hooks(const stn_lua_author *author) {
    stn_lua_hooks *hooks = stance_chart_allocate(author->chart, 1, sizeof *hooks);
    if (!hooks)
        stn_lua_raise_last(author->reading.lua);
    hooks->record = author->record;
    return hooks;
}

void stn_lua_push_transition(lua_State *lua, int object, const stance_transition *transition) {
    static const char *const causes[] = {"call", "start", "stop", "queue",
                                         "rule", "push",  "pop",  "back"};
    lua_createtable(lua, 0, 5);
    stn_lua_put_text(lua, "from", transition->source);
    stn_lua_put_text(lua, "to", transition->target);
    stn_lua_put_text(lua, "cause", causes[transition->cause]);
    stn_lua_put_flag(lua, "force", transition->force);
    stn_lua_put_values(lua, transition->values);
    stn_lua_payload_push(lua, object, transition->payload, transition->payload_size);
    lua_setfield(lua, -2, "payload");
}

static void push_other(lua_State *lua, int object, stance_target other) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, object, &self) || !self.stage) {
        lua_pushnil(lua);
        return;
    }
    stn_lua_push_owner_of(lua, object);
    stn_lua_push_target(lua, self.owner, -1, other);
    lua_remove(lua, -2);
}

void stn_lua_push_event(lua_State *lua, int object, const stance_event *event) {
    lua_createtable(lua, 0, 3);
    stn_lua_put_text(lua, "name", event->name);
    stn_lua_put_values(lua, event->values);
    stn_lua_payload_push(lua, object, event->payload, event->payload_size);
    lua_setfield(lua, -2, "payload");
    push_other(lua, object, event->other);
    lua_setfield(lua, -2, "other");
}

/* Pushes the function and `m`, and gives the index of `m`. 0 when the chart is being collected. */
static int push_function(lua_State *lua, const stn_lua_job *job) {
    const stn_lua_hooks *hooks = job->subject;
    if (!stn_lua_push_chart(lua, job->binding, hooks->record->chart))
        return 0;
    stn_lua_push_slot_table(lua, -1, STN_SLOT_KEPT);
    lua_rawgeti(lua, -1, job->function);
    if (!stn_lua_push_machine(lua, job->binding, job->machine)->owned)
        job->binding->speaker = job->machine;
    return lua_gettop(lua);
}

static int count_from(lua_State *lua, int object) {
    return object ? lua_gettop(lua) - object + 2 : 0;
}

static int push_with_payload(lua_State *lua, const stn_lua_job *job) {
    int object = push_function(lua, job);
    const stance_transition *transition = job->argument;
    const stance_event *event = transition ? NULL : stance_machine_event(job->machine);
    if (object && transition)
        stn_lua_payload_push(lua, object, transition->payload, transition->payload_size);
    else if (object && event)
        stn_lua_payload_push(lua, object, event->payload, event->payload_size);
    return count_from(lua, object);
}

static int push_with_seconds(lua_State *lua, const stn_lua_job *job) {
    int object = push_function(lua, job);
    stn_lua_push_number(lua, *(const double *)job->argument);
    return count_from(lua, object);
}

static int push_with_event(lua_State *lua, const stn_lua_job *job) {
    int object = push_function(lua, job);
    const stance_event *event = job->argument;
    if (object) {
        lua_pushstring(lua, event->name);
        stn_lua_payload_push(lua, object, event->payload, event->payload_size);
        push_other(lua, object, event->other);
    }
    return count_from(lua, object);
}

static int push_with_transition(lua_State *lua, const stn_lua_job *job) {
    int object = push_function(lua, job);
    if (object)
        stn_lua_push_transition(lua, object, job->argument);
    return count_from(lua, object);
}

typedef struct {
    const stance_argument *items;
    size_t count;
} hook_arguments;

static int push_with_arguments(lua_State *lua, const stn_lua_job *job) {
    int object = push_function(lua, job);
    const hook_arguments *arguments = job->argument;
    luaL_checkstack(lua, STANCE_MAX_ARGUMENTS, "a function's arguments");
    for (size_t i = 0; i < arguments->count; i++)
        if (arguments->items[i].text)
            lua_pushstring(lua, arguments->items[i].text);
        else
            stn_lua_push_number(lua, arguments->items[i].number);
    return count_from(lua, object);
}

static stn_lua_job run_hook(const stn_lua_hooks *hooks, int function, const stance_machine *machine,
                            int (*push)(lua_State *, const stn_lua_job *), const void *argument) {
    stn_lua_job job = {.binding = hooks->record->binding,
                       .machine = (stance_machine *)machine,
                       .push = push,
                       .subject = hooks,
                       .argument = argument,
                       .function = function,
                       .wants_number = push == push_with_arguments};
    stn_lua_run(&job);
    return job;
}

void stn_lua_on_enter(stance_machine *machine, void *data) {
    const stn_lua_hooks *hooks = data;
    run_hook(hooks, hooks->enter, machine, push_with_payload, stance_machine_transition(machine));
}

void stn_lua_on_update(stance_machine *machine, double seconds, void *data) {
    const stn_lua_hooks *hooks = data;
    run_hook(hooks, hooks->update, machine, push_with_seconds, &seconds);
}

void stn_lua_on_exit(stance_machine *machine, void *data) {
    const stn_lua_hooks *hooks = data;
    run_hook(hooks, hooks->exit, machine, push_with_payload, stance_machine_transition(machine));
}

bool stn_lua_on_event(stance_machine *machine, const stance_event *event, void *data) {
    const stn_lua_hooks *hooks = data;
    return run_hook(hooks, hooks->event, machine, push_with_event, event).holds;
}

bool stn_lua_on_condition(const stance_machine *machine, void *data) {
    const stn_lua_hooks *hooks = data;
    return run_hook(hooks, hooks->test, machine, push_with_payload, NULL).holds;
}

bool stn_lua_on_guard(const stance_machine *machine, const stance_transition *transition,
                      void *data) {
    const stn_lua_hooks *hooks = data;
    return run_hook(hooks, hooks->test, machine, push_with_transition, transition).holds;
}

double stn_lua_on_function(stance_machine *machine, const stance_argument *arguments, size_t count,
                           void *data) {
    const stn_lua_hooks *hooks = data;
    hook_arguments list = {arguments, count};
    return run_hook(hooks, hooks->test, machine, push_with_arguments, &list).number;
}
