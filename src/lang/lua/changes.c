#include "lang/lua/changes.h"

#include "lang/lua/define/states.h"
#include "lang/lua/define/transitions.h"
#include "lang/lua/observe.h"
#include "lang/lua/queries.h"
#include "lang/lua/saves.h"
#include "lang/lua/snapshot.h"

static void note_clip_event(const char *event, void *waits) {
    *(bool *)waits |= strcmp(event, "done") == 0 || strcmp(event, "marker") == 0 ||
                      strncmp(event, "marker.", strlen("marker.")) == 0 ||
                      strncmp(event, "marker@", strlen("marker@")) == 0;
}

/* A chart may serve a stage too, and clips that nothing waits for change nothing in its course. */
static bool needs_a_stage(const stn_lua_chart *record, bool is_shared) {
    bool waits = !is_shared;
    stance_chart_visit_events(record->chart, note_clip_event, &waits);
    return record->has_other_cues || (record->has_clips && waits);
}

int stn_lua_make_machine(lua_State *lua) {
    lua_settop(lua, 1);
    bool is_shared = stn_lua_to_chart(lua, 1) != NULL;
    if (!is_shared) {
        stn_lua_define(lua, "machine", 1);
        lua_replace(lua, 1);
    }
    stn_lua_chart *record = stn_lua_check_chart(lua, 1);
    if (needs_a_stage(record, is_shared))
        stn_lua_raise(lua, STN_LUA_CUES_NEED_A_STAGE);
    record->has_lone_machines = true;
    stn_lua_owner *owner = stn_lua_push_owner(lua, record->binding, false);
    stn_lua_owner_keep(lua, owner, 2, 1);
    stn_lua_settle_machine(lua, owner, stance_machine_create(record->chart, NULL));
    return 1;
}

static stn_lua_self check_lone(lua_State *lua, const char *instead) {
    stn_lua_self self = stn_lua_check_any_machine(lua, 1);
    if (self.target)
        stn_lua_raise(lua, "this machine is a stage's target; %s", instead);
    return self;
}

static int machine_destroy(lua_State *lua) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, 1, &self) || self.owner->is_stage)
        self = check_lone(lua, "use stage:remove");
    return stn_lua_destroy_owner(lua, self.owner);
}

static int machine_update(lua_State *lua) {
    stn_lua_self self = check_lone(lua, "stage:tick updates it");
    double seconds = stn_lua_number(lua, 2, "the step in seconds");
    STN_LUA_RETURN(lua, self, NULL, stance_machine_update(self.machine, seconds));
}

static int machine_seed(lua_State *lua) {
    stn_lua_self self = check_lone(lua, "the stage's seed is its seed");
    uint64_t seed = (uint64_t)stn_lua_whole(lua, 2, "the seed", 0, 0x1p53);
    STN_LUA_RETURN(lua, self, NULL, stance_machine_seed(self.machine, seed));
}

static int call_plainly(lua_State *lua, stance_result (*function)(stance_machine *)) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    STN_LUA_RETURN(lua, self, NULL, function(self.machine));
}

static int machine_start(lua_State *lua) {
    return call_plainly(lua, stance_machine_start);
}

static int machine_stop(lua_State *lua) {
    return call_plainly(lua, stance_machine_stop);
}

static int machine_try_queue(lua_State *lua) {
    return call_plainly(lua, stance_machine_try_queue);
}

static int machine_clear_queue(lua_State *lua) {
    return call_plainly(lua, stance_machine_clear_queue);
}

static stance_request read_request(lua_State *lua, const stn_lua_self *self, int table,
                                   stn_lua_payload *payload) {
    static const stn_field fields[] = {{STN_FIELD(stance_request, force, STN_FIELD_FLAG)},
                                       {STN_FIELD(stance_request, reenter, STN_FIELD_FLAG)},
                                       {.name = "payload"},
                                       {.name = "values"},
                                       {STN_FIELD(stance_request, lifetime, STN_FIELD_TIME),
                                        .second = offsetof(stance_request, lifetime_updates)},
                                       {0}};
    stance_request request = {0};
    *payload = (stn_lua_payload){0};
    if (lua_isnoneornil(lua, table))
        return request;
    stn_read_options(lua, table, "a request", fields, &request);
    stn_lua_read_values(lua, table, request.values);
    lua_getfield(lua, table, "payload");
    stn_lua_payload_make(lua, self, -1, payload);
    request.payload = payload->bytes;
    request.payload_size = payload->size;
    return request;
}

static int machine_change(lua_State *lua) {
    stn_lua_self self = stn_lua_check_any_machine(lua, 1);
    const char *state = stn_lua_text(lua, 2, "the state");
    stn_lua_payload payload;
    stance_request request = read_request(lua, &self, 3, &payload);
    STN_LUA_RETURN(lua, self, &payload,
                   self.machine ? stance_machine_change(self.machine, state, &request)
                                : stance_target_change(self.stage, self.target, state, &request));
}

static int request_state(lua_State *lua, stance_result (*function)(stance_machine *, const char *,
                                                                   const stance_request *)) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_text(lua, 2, "the state");
    stn_lua_payload payload;
    stance_request request = read_request(lua, &self, 3, &payload);
    STN_LUA_RETURN(lua, self, &payload, function(self.machine, state, &request));
}

static int machine_push(lua_State *lua) {
    return request_state(lua, stance_machine_push);
}

static int machine_queue(lua_State *lua) {
    return request_state(lua, stance_machine_queue);
}

static int request_return(lua_State *lua,
                          stance_result (*function)(stance_machine *, const stance_request *)) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    stn_lua_payload payload;
    stance_request request = read_request(lua, &self, 2, &payload);
    STN_LUA_RETURN(lua, self, &payload, function(self.machine, &request));
}

static int machine_pop(lua_State *lua) {
    return request_return(lua, stance_machine_pop);
}

static int machine_back(lua_State *lua) {
    return request_return(lua, stance_machine_back);
}

typedef stance_result message_fn(stance_machine *, const char *, const stance_message *);

static int pass_message(lua_State *lua, stn_lua_self self, message_fn *function) {
    static const stn_field fields[] = {{STN_FIELD(stance_message, delay, STN_FIELD_TIME),
                                        .second = offsetof(stance_message, delay_updates)},
                                       {.name = "other"},
                                       {.name = "values"},
                                       {0}};
    const char *event = stn_lua_text(lua, 2, "the event");
    stance_message message = {0};
    lua_settop(lua, 4);
    stn_read_options(lua, 4, "a message", function == stance_machine_post ? fields : fields + 1,
                     &message);
    stn_lua_read_values(lua, 4, message.values);
    if (stn_push_field(&(stn_reading){.lua = lua}, 4, "other"))
        message.other = stn_lua_check_target(lua, 5).target;
    stn_lua_payload payload;
    stn_lua_payload_make(lua, &self, 3, &payload);
    message.payload = payload.bytes;
    message.payload_size = payload.size;
    STN_LUA_RETURN(lua, self, &payload,
                   self.machine ? function(self.machine, event, &message)
                                : stance_target_send(self.stage, self.target, event, &message));
}

static int machine_send(lua_State *lua) {
    return pass_message(lua, stn_lua_check_any_machine(lua, 1), stance_machine_send);
}

static int machine_post(lua_State *lua) {
    return pass_message(lua, stn_lua_check_machine(lua, 1), stance_machine_post);
}

static int machine_dispatch(lua_State *lua) {
    return pass_message(lua, stn_lua_check_machine(lua, 1), stance_machine_dispatch);
}

static int turn_lock(lua_State *lua,
                     stance_result (*function)(stance_machine *, const char *, const char *)) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_state_argument(lua, &self, 2);
    const char *lock = stn_lua_optional_text(lua, 3, "the lock");
    STN_LUA_RETURN(lua, self, NULL, function(self.machine, state, lock));
}

static int machine_lock(lua_State *lua) {
    return turn_lock(lua, stance_machine_lock);
}

static int machine_unlock(lua_State *lua) {
    return turn_lock(lua, stance_machine_unlock);
}

static int machine_clear_locks(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_optional_text(lua, 2, "the state");
    STN_LUA_RETURN(lua, self, NULL, stance_machine_clear_locks(self.machine, state));
}

static int machine_enable_guard(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *state = stn_lua_text(lua, 2, "the state");
    stance_gate gate = (stance_gate)stn_lua_choice(lua, 3, "the gate", stn_lua_gates);
    const char *name = stn_lua_text(lua, 4, "the guard's name");
    bool enabled = stn_lua_flag(lua, 5, "whether it is enabled");
    STN_LUA_RETURN(lua, self, NULL,
                   stance_machine_enable_guard(self.machine, state, gate, name, enabled));
}

static const char *const phase_names[] = {"before_update", "after_update", "manual", NULL};

static int machine_set_queue_phase(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    stance_queue_phase phase = (stance_queue_phase)stn_lua_choice(lua, 2, "the phase", phase_names);
    STN_LUA_RETURN(lua, self, NULL,
                   (stance_machine_set_queue_phase(self.machine, phase), stn_ok()));
}

static int machine_queue_phase(lua_State *lua) {
    stance_machine *machine = stn_lua_check_machine(lua, 1).machine;
    return stn_lua_return_text(lua, phase_names[stance_machine_queue_phase(machine)]);
}

static int machine_set_time_scale(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    double scale = stn_lua_number(lua, 2, "the time scale");
    STN_LUA_RETURN(lua, self, NULL, stance_machine_set_time_scale(self.machine, scale));
}

static int machine_set_paused(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    bool paused = stn_lua_flag(lua, 2, "whether it is paused");
    STN_LUA_RETURN(lua, self, NULL, stance_machine_set_paused(self.machine, paused));
}

static int machine_freeze(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    bool counted = lua_istable(lua, 2);
    lua_settop(lua, 2);
    if (counted)
        lua_getfield(lua, 2, "ticks");
    double seconds = counted ? 0 : stn_lua_number(lua, 2, "the time");
    uint32_t updates =
        counted ? (uint32_t)stn_lua_whole(lua, 3, "a count of ticks", 1, UINT32_MAX) : 0;
    STN_LUA_RETURN(lua, self, NULL, stance_machine_freeze(self.machine, seconds, updates));
}

/* As `rnd` in an expression: below 1, below `high`, or from `low` to below `high`. */
static int machine_random(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    int count = lua_gettop(lua) - 1;
    double low = count > 1 ? stn_lua_number(lua, 2, "the low end") : 0;
    int high_index = count > 1 ? 3 : 2;
    double high = count > 0 ? stn_lua_number(lua, high_index, "the high end") : 1;
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    double drawn = stance_machine_random(self.machine);
    stn_lua_end(&call);
    return stn_lua_return_number(lua, low + (high - low) * drawn);
}

static int machine_call(lua_State *lua) {
    stn_lua_self self = stn_lua_check_machine(lua, 1);
    const char *name = stn_lua_text(lua, 2, "the function's name");
    stance_symbol_info symbol = stance_chart_find_symbol(stance_machine_chart(self.machine), name);
    if (!symbol.function)
        stn_lua_raise(lua, "the chart and the game have no function named \"%s\"", name);
    stance_argument arguments[STANCE_MAX_ARGUMENTS] = {{0}};
    int count = lua_gettop(lua) - 2;
    if (count > STANCE_MAX_ARGUMENTS)
        stn_lua_raise(lua, "a function takes at most %d arguments", STANCE_MAX_ARGUMENTS);
    for (int i = 0; i < count; i++)
        if (lua_type(lua, i + 3) == LUA_TSTRING)
            arguments[i].text = stn_lua_text(lua, i + 3, "an argument");
        else
            arguments[i].number = stn_lua_to_variable(lua, i + 3, "an argument that is no string");
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    double number = symbol.function(self.machine, arguments, (size_t)count, symbol.data);
    stn_lua_end(&call);
    return stn_lua_return_number(lua, number);
}

const stn_lua_function stn_lua_change_methods[] = {{"start", machine_start},
                                                   {"stop", machine_stop},
                                                   {"update", machine_update},
                                                   {"destroy", machine_destroy},
                                                   {"save", stn_lua_save},
                                                   {"load", stn_lua_load},
                                                   {"change", machine_change},
                                                   {"push", machine_push},
                                                   {"pop", machine_pop},
                                                   {"back", machine_back},
                                                   {"queue", machine_queue},
                                                   {"try_queue", machine_try_queue},
                                                   {"clear_queue", machine_clear_queue},
                                                   {"set_queue_phase", machine_set_queue_phase},
                                                   {"queue_phase", machine_queue_phase},
                                                   {"send", machine_send},
                                                   {"post", machine_post},
                                                   {"dispatch", machine_dispatch},
                                                   {"lock", machine_lock},
                                                   {"unlock", machine_unlock},
                                                   {"clear_locks", machine_clear_locks},
                                                   {"enable_guard", machine_enable_guard},
                                                   {"set_time_scale", machine_set_time_scale},
                                                   {"set_paused", machine_set_paused},
                                                   {"freeze", machine_freeze},
                                                   {"seed", machine_seed},
                                                   {"random", machine_random},
                                                   {"call", machine_call},
                                                   {"add_state", stn_lua_add_state},
                                                   {"add_transition", stn_lua_add_transition},
                                                   {"observe", stn_lua_observe},
                                                   {"snapshot", stn_lua_snapshot},
                                                   {"restore", stn_lua_restore},
                                                   {0}};
