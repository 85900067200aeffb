#include "lang/lua/owner.h"

#include "base/text.h"
#include "lang/lua/debugging.h"
#include "lang/lua/methods.h"
#include "lang/lua/module.h"
#include "lang/lua/saves.h"

/* Dead entries are looked for when a table has doubled since the last look, and grown by this. */
enum { OWNER_PRUNE_MARGIN = 32 };

/* Frees what is no longer needed once the tenant, and then the object too, has gone. */
static void tidy_owner(stn_lua_owner *owner) {
    if (owner->machine || owner->stage)
        return;
    stn_lua *binding = owner->binding;
    owner->trace = NULL;
    stn_lua_discard_recording(&owner->recording);
    while (owner->chart_count)
        stn_lua_release_chart(owner->charts[--owner->chart_count]);
    stn_release(&binding->desc.allocator, owner->charts);
    owner->charts = NULL;
    owner->chart_capacity = 0;
    if (owner->boxed)
        return;
    stn_release(&binding->desc.allocator, owner);
    stn_lua_release(binding);
}

static void vacate_owner(void *data) {
    stn_lua_owner *owner = data;
    owner->machine = NULL;
    owner->stage = NULL;
    tidy_owner(owner);
}

static stance_result destroy_tenant(stn_lua_owner *owner) {
    return owner->is_stage ? stance_stage_destroy(owner->stage)
                           : stance_machine_destroy(owner->machine);
}

/* Lets the game's stage or machine forget a script that has gone, as one does on each reload. */
static void dismiss_guest(stn_lua_owner *owner) {
    if (owner->stage)
        stance_stage_remove_cleanup(owner->stage, vacate_owner, owner);
    if (owner->machine)
        stance_machine_set_cleanup(owner->machine, NULL, NULL);
    owner->machine = NULL;
    owner->stage = NULL;
}

void stn_lua_collect_owner(void *record) {
    stn_lua_owner *owner = record;
    owner->orphaned = owner->methods > 0;
    if (owner->orphaned)
        return;
    if (owner->owned) {
        /* The collector may run between a refusal and the reading of its message. */
        char error[STN_ERROR_SIZE];
        stn_text_copy(error, sizeof error, stance_last_error());
        owner->binding->muted++;
        destroy_tenant(owner);
        owner->binding->muted--;
        stn_set_error("%s", error);
    } else {
        (void)stn_lua_close_trace(owner);
        if (owner->chart_count == 0 && !owner->observed && !owner->recording.running)
            dismiss_guest(owner);
    }
    owner->boxed = false;
    tidy_owner(owner);
}

stn_lua_owner *stn_lua_push_owner(lua_State *lua, stn_lua *binding, bool is_stage) {
    stn_lua_box *box =
        stn_lua_push_object(lua, binding, is_stage ? STN_LUA_STAGE_CLASS : STN_LUA_MACHINE_CLASS,
                            stn_lua_collect_owner);
    stn_lua_owner *owner = stn_allocate(&binding->desc.allocator, 1, sizeof *owner);
    if (!owner)
        stn_lua_raise_last(lua);
    *owner =
        (stn_lua_owner){.binding = binding, .is_stage = is_stage, .owned = true, .boxed = true};
    binding->references++;
    box->pointer = owner;
    return owner;
}

static void file_owner(lua_State *lua, const stn_lua_owner *owner, stn_lua_value table) {
    lua_pushvalue(lua, -1);
    stn_lua_file(lua, owner->binding, table,
                 owner->is_stage ? (void *)owner->stage : owner->machine);
}

void stn_lua_settle_machine(lua_State *lua, stn_lua_owner *owner, stance_machine *machine) {
    if (!machine)
        stn_lua_raise_last(lua);
    if (!stance_machine_set_cleanup(machine, vacate_owner, owner).ok)
        stn_lua_raise(lua, "this machine already belongs to another Lua state");
    owner->machine = machine;
    file_owner(lua, owner, STN_LUA_OBJECTS);
}

void stn_lua_settle_stage(lua_State *lua, stn_lua_owner *owner, stance_stage *stage) {
    if (!stage)
        stn_lua_raise_last(lua);
    if (!stance_stage_add_cleanup(stage, vacate_owner, owner).ok) {
        if (owner->owned)
            stance_stage_destroy(stage);
        stn_lua_raise(lua, "out of memory");
    }
    owner->stage = stage;
    file_owner(lua, owner, STN_LUA_OBJECTS);
}

int stn_lua_destroy_owner(lua_State *lua, stn_lua_owner *owner) {
    if (!owner->owned)
        stn_lua_raise(lua, "this %s is the game's to destroy",
                      owner->is_stage ? "stage" : "machine");
    if (owner->destroying || !(owner->machine || owner->stage))
        return 0;
    stn_lua_call call;
    stn_lua_begin(&call, lua, owner->binding);
    owner->destroying = true;
    destroy_tenant(owner);
    owner->destroying = false;
    for (int slot = STN_SLOT_KEPT; slot <= STN_SLOT_OBSERVER && !owner->machine && !owner->stage;
         slot++) {
        lua_pushnil(lua);
        lua_rawseti(lua, 1, slot);
    }
    stn_lua_end(&call);
    return 0;
}

static void set_kept(lua_State *lua, int object, int chart, bool kept) {
    chart = stn_lua_absolute(lua, chart);
    stn_lua_push_slot_table(lua, object, STN_SLOT_KEPT);
    lua_pushvalue(lua, chart);
    if (kept)
        lua_pushboolean(lua, true);
    else
        lua_pushnil(lua);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void stn_lua_owner_keep(lua_State *lua, stn_lua_owner *owner, int object, int chart) {
    stn_lua_chart *record = stn_lua_check_chart(lua, chart);
    for (uint32_t i = 0; i < owner->chart_count; i++)
        if (owner->charts[i] == record)
            return;
    set_kept(lua, object, chart, true);
    if (!stn_reserve(&owner->binding->desc.allocator, &owner->charts, &owner->chart_capacity,
                     (size_t)owner->chart_count + 1, sizeof(stn_lua_chart *)))
        stn_lua_raise_last(lua);
    owner->charts[owner->chart_count++] = record;
    record->references++;
}

void stn_lua_owner_drop(lua_State *lua, stn_lua_owner *owner, int object, int chart) {
    stn_lua_chart *record = stn_lua_check_chart(lua, chart);
    set_kept(lua, object, chart, false);
    for (uint32_t i = 0; i < owner->chart_count; i++)
        if (owner->charts[i] == record) {
            owner->charts[i] = owner->charts[--owner->chart_count];
            stn_lua_release_chart(record);
            return;
        }
}

bool stn_lua_target_lives(const stance_stage *stage, stance_target target) {
    return stance_target_exists(stage, target) || stance_target_is_pending(stage, target);
}

/* Clears the entries of the table on top of the stack whose stage, machine or target is gone, pops
 * it, and counts the rest. */
static size_t prune_objects(lua_State *lua) {
    size_t left = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        stn_lua_self self;
        if (!stn_lua_to_self(lua, -1, &self))
            continue;
        if (self.target ? self.stage && stn_lua_target_lives(self.stage, self.target)
                        : self.stage || self.machine) {
            left++;
            continue;
        }
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_rawset(lua, -5);
    }
    lua_pop(lua, 1);
    return left;
}

/* An address may be used again by something new, so the object found must still be for it. */
static stn_lua_owner *push_known_owner(lua_State *lua, const stn_lua *binding,
                                       const void *address) {
    if (!stn_lua_push_filed(lua, binding, STN_LUA_OBJECTS, address))
        return NULL;
    stn_lua_owner *owner = stn_lua_to_record(lua, -1, stn_lua_collect_owner);
    if (owner && (owner->machine == address || owner->stage == address))
        return owner;
    lua_pop(lua, 1);
    return NULL;
}

static stn_lua_owner *push_guest(lua_State *lua, stn_lua *binding, stance_machine *machine,
                                 stance_stage *stage) {
    if (binding->guests++ >= binding->guest_limit) {
        stn_lua_push_value(lua, binding, STN_LUA_HELD);
        binding->guests = prune_objects(lua);
        binding->guest_limit = 2 * binding->guests + OWNER_PRUNE_MARGIN;
    }
    stn_lua_owner *owner = stn_lua_push_owner(lua, binding, stage != NULL);
    owner->owned = false;
    if (stage)
        stn_lua_settle_stage(lua, owner, stage);
    else
        stn_lua_settle_machine(lua, owner, machine);
    file_owner(lua, owner, STN_LUA_HELD);
    return owner;
}

stn_lua_owner *stn_lua_push_stage(lua_State *lua, stn_lua *binding, stance_stage *stage) {
    stn_lua_owner *owner = push_known_owner(lua, binding, stage);
    return owner ? owner : push_guest(lua, binding, NULL, stage);
}

stn_lua_owner *stn_lua_push_machine(lua_State *lua, stn_lua *binding,
                                    const stance_machine *machine) {
    stance_stage *stage = stance_machine_stage(machine);
    if (!stage) {
        stn_lua_owner *owner = push_known_owner(lua, binding, machine);
        return owner ? owner : push_guest(lua, binding, (stance_machine *)machine, NULL);
    }
    stn_lua_owner *owner = stn_lua_push_stage(lua, binding, stage);
    stn_lua_push_target(lua, owner, -1, stance_machine_target(machine));
    lua_remove(lua, -2);
    return owner;
}

void stn_lua_push_target(lua_State *lua, stn_lua_owner *owner, int stage, stance_target target) {
    stage = stn_lua_absolute(lua, stage);
    if (target <= 0) {
        lua_pushnil(lua);
        return;
    }
    stn_lua_push_slot_table(lua, stage, STN_SLOT_TARGETS);
    lua_rawgeti(lua, -1, target);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        if (owner->targets++ >= owner->target_limit) {
            lua_pushvalue(lua, -1);
            owner->targets = prune_objects(lua);
            owner->target_limit = 2 * owner->targets + OWNER_PRUNE_MARGIN;
        }
        lua_createtable(lua, STN_SLOT_DATA, 0);
        stn_lua_push_value(lua, owner->binding, STN_LUA_MACHINE_CLASS);
        lua_setmetatable(lua, -2);
        lua_rawgeti(lua, stage, STN_SLOT_BOX);
        lua_rawseti(lua, -2, STN_SLOT_BOX);
        lua_pushvalue(lua, stage);
        lua_rawseti(lua, -2, STN_SLOT_STAGE);
        stn_lua_push_number(lua, target);
        lua_rawseti(lua, -2, STN_SLOT_ID);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, target);
    }
    lua_remove(lua, -2);
}

void stn_lua_push_owner_of(lua_State *lua, int object) {
    object = stn_lua_absolute(lua, object);
    lua_rawgeti(lua, object, STN_SLOT_STAGE);
    if (lua_istable(lua, -1))
        return;
    lua_pop(lua, 1);
    lua_pushvalue(lua, object);
}

bool stn_lua_to_self(lua_State *lua, int index, stn_lua_self *self) {
    stn_lua_owner *owner = stn_lua_to_record(lua, index, stn_lua_collect_owner);
    if (!owner)
        return false;
    *self = (stn_lua_self){owner->binding, owner, owner->machine, owner->stage, 0};
    if (owner->is_stage) {
        lua_rawgeti(lua, index, STN_SLOT_ID);
        self->target = (stance_target)lua_tointeger(lua, -1);
        lua_pop(lua, 1);
        if (self->target && self->stage && stance_target_exists(self->stage, self->target))
            self->machine = stance_target_machine(self->stage, self->target);
    }
    return true;
}

static stn_lua_self check_self(lua_State *lua, int index, const char *wanted, bool is_stage) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, index, &self) || is_stage != (self.owner->is_stage && !self.target))
        stn_lua_raise(lua, "expected a %s, not %s%s", wanted, stn_lua_type_name(lua, index),
                      index == 1 ? "; call its methods with ':'" : "");
    const char *kind = is_stage ? "stage" : "machine";
    if (!self.machine && !self.stage)
        stn_lua_raise(lua, "this %s has been destroyed", self.target ? "target's stage" : kind);
    if (self.target && !self.machine && !stn_lua_target_lives(self.stage, self.target))
        stn_lua_raise(lua, "this target has been removed");
    return self;
}

stn_lua_self stn_lua_check_any_machine(lua_State *lua, int index) {
    return check_self(lua, index, "machine", false);
}

stn_lua_self stn_lua_check_machine(lua_State *lua, int index) {
    stn_lua_self self = stn_lua_check_any_machine(lua, index);
    if (!self.machine)
        stn_lua_raise(lua, "this target was spawned from a callback, and has no machine until the "
                           "tick ends; for now it only takes vars, change, send and cues");
    return self;
}

stn_lua_self stn_lua_check_target(lua_State *lua, int index) {
    stn_lua_self self = check_self(lua, index, "target", false);
    if (!self.target)
        stn_lua_raise(lua, "this is a lone machine, and only a stage's targets can do that");
    return self;
}

stn_lua_self stn_lua_check_stage(lua_State *lua, int index) {
    return check_self(lua, index, "stage", true);
}

stn_lua_self stn_lua_check_owner(lua_State *lua, const char *belongs) {
    stn_lua_self self;
    if (!stn_lua_to_self(lua, 1, &self) || !self.owner->is_stage)
        return stn_lua_check_machine(lua, 1);
    if (self.target)
        stn_lua_raise(lua, "a target %s", belongs);
    return stn_lua_check_stage(lua, 1);
}

double stn_lua_to_variable(lua_State *lua, int index, const char *what) {
    stn_lua_self self;
    if (lua_isboolean(lua, index))
        return lua_toboolean(lua, index);
    if (stn_lua_to_self(lua, index, &self) && self.target)
        return self.target;
    if (lua_type(lua, index) != LUA_TNUMBER)
        stn_lua_raise(lua, "%s must be a number, a boolean or a target, not %s", what,
                      stn_lua_type_name(lua, index));
    return lua_tonumber(lua, index);
}
