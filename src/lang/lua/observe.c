#include "lang/lua/observe.h"

#include "lang/lua/animation/animation.h"
#include "lang/lua/animation/questions.h"
#include "lang/lua/strikes.h"

static void put_notice(lua_State *lua, const stance_machine *machine, const stance_notice *notice) {
    static const char *const kinds[] = {"exit",   "enter",    "blocked", "queued", "dequeued",
                                        "locked", "unlocked", "event",   "print",  "fault"};
    const stance_chart *chart = stance_machine_chart(machine);
    bool failed = notice->kind == STANCE_NOTICE_REFUSED || notice->kind == STANCE_NOTICE_FAULT;
    stn_lua_put_text(lua, "kind",
                     (size_t)notice->kind < STN_COUNT(kinds) ? kinds[notice->kind] : "other");
    stn_lua_put_text(lua, "state", stance_chart_state_name(chart, notice->state));
    stn_lua_put_text(lua, "path", stance_chart_state_path(chart, notice->state));
    stn_lua_put_text(lua, "text", notice->text);
    stn_lua_put_text(lua, "reason", failed ? stance_status_name(notice->status) : NULL);
}

/* With the object on top of the stack, pushes its observer and a new table. */
static bool push_observer(lua_State *lua) {
    lua_rawgeti(lua, -1, STN_SLOT_OBSERVER);
    lua_newtable(lua);
    return lua_isfunction(lua, -2);
}

static int push_notice(lua_State *lua, const stn_lua_job *job) {
    stn_lua_push_machine(lua, job->binding, job->subject);
    if (!push_observer(lua))
        return 0;
    put_notice(lua, job->subject, job->argument);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "machine");
    return 2;
}

/* An observer's error is not told to the observers, which would have no end. */
static void hear_machine(const stance_machine *machine, const stance_notice *notice, void *data) {
    stn_lua_run(&(stn_lua_job){
        .binding = data, .push = push_notice, .subject = machine, .argument = notice});
}

static const char *const report_kinds[] = {
    [STANCE_REPORT_NOTICE] = "notice",       [STANCE_REPORT_GAIT] = "gait",
    [STANCE_REPORT_ANIMATION] = "marker",    [STANCE_REPORT_DONE] = "done",
    [STANCE_REPORT_PRESSED] = "pressed",     [STANCE_REPORT_RELEASED] = "released",
    [STANCE_REPORT_COLLIDE] = "collide",     [STANCE_REPORT_SEPARATE] = "separate",
    [STANCE_REPORT_SPAWNED] = "spawned",     [STANCE_REPORT_REMOVED] = "removed",
    [STANCE_REPORT_VANISHED] = "vanished",   [STANCE_REPORT_RETURNED] = "returned",
    [STANCE_REPORT_RESTARTED] = "restarted", [STANCE_REPORT_RESTORED] = "restored",
    [STANCE_REPORT_RELOADED] = "reloaded",   [STANCE_REPORT_STRIKE] = "strike"};

static int push_report(lua_State *lua, const stn_lua_job *job) {
    const stance_report *report = job->argument;
    stn_lua_owner *owner = stn_lua_push_stage(lua, job->binding, (stance_stage *)job->subject);
    int stage = lua_gettop(lua);
    if (!push_observer(lua))
        return 0;
    stn_lua_put_text(lua, "kind", report_kinds[report->kind]);
    stn_lua_put_text(lua, "text", report->text);
    stn_lua_put_number(lua, "tick", (double)report->tick);
    if (report->kind == STANCE_REPORT_NOTICE)
        put_notice(lua, report->machine, report->notice);
    else if (report->kind == STANCE_REPORT_ANIMATION)
        stn_lua_put_animation(lua, report->animation, report->text);
    else if (report->strike)
        stn_lua_put_strike(lua, report);
    else if (report->kind == STANCE_REPORT_DONE && report->machine)
        stn_lua_put_text(
            lua, "state",
            stance_chart_state_name(stance_machine_chart(report->machine), report->state));
    stn_lua_push_target(lua, owner, stage, report->target);
    lua_setfield(lua, -2, "machine");
    stn_lua_push_target(lua, owner, stage, report->other);
    lua_setfield(lua, -2, "other");
    return 2;
}

static void hear_stage(stance_stage *stage, const stance_report *report, void *data) {
    if ((size_t)report->kind < STN_COUNT(report_kinds) && report_kinds[report->kind])
        stn_lua_run(&(stn_lua_job){
            .binding = data, .push = push_report, .subject = stage, .argument = report});
}

static stance_result attach_observer(const stn_lua_self *self, bool attached) {
    if (self->machine)
        return attached
                   ? stance_machine_add_observer(self->machine, hear_machine, self->binding)
                   : stance_machine_remove_observer(self->machine, hear_machine, self->binding);
    return attached ? stance_stage_add_observer(self->stage, hear_stage, self->binding)
                    : stance_stage_remove_observer(self->stage, hear_stage, self->binding);
}

int stn_lua_observe(lua_State *lua) {
    stn_lua_self self;
    bool is_stage = stn_lua_to_self(lua, 1, &self) && self.owner->is_stage && !self.target;
    self = is_stage ? stn_lua_check_stage(lua, 1) : stn_lua_check_machine(lua, 1);
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2) && !lua_isfunction(lua, 2))
        stn_lua_raise(lua, "an observer must be a function or nil, not %s",
                      stn_lua_type_name(lua, 2));
    lua_rawgeti(lua, 1, STN_SLOT_OBSERVER);
    bool had = !lua_isnil(lua, -1), has = !lua_isnil(lua, 2);
    /* A restore may have taken the old one off a target that vanished, so it is added afresh. */
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    self.owner->observed |= has;
    if (had)
        attach_observer(&self, false);
    stn_lua_answer(&call, has ? attach_observer(&self, true) : stn_ok());
    lua_pushvalue(lua, 2);
    lua_rawseti(lua, 1, STN_SLOT_OBSERVER);
    return 0;
}
