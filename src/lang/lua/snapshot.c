#include "lang/lua/snapshot.h"

typedef struct {
    const char *mark;
    uint64_t size;
} snapshot_header;

static const char machine_mark[] = "machine", stage_mark[] = "stage";

static stn_lua_self check_owner(lua_State *lua) {
    return stn_lua_check_owner(lua, "rolls back with its stage; use the stage's snapshot");
}

int stn_lua_snapshot(lua_State *lua) {
    stn_lua_self self = check_owner(lua);
    size_t size = self.stage ? stance_stage_snapshot_size(self.stage)
                             : stance_machine_snapshot_size(self.machine);
    snapshot_header *header = lua_newuserdata(lua, sizeof *header + size);
    int snapshot = lua_gettop(lua);
    *header = (snapshot_header){0};
    stn_lua_call call;
    stn_lua_begin(&call, lua, self.binding);
    stn_lua_answer(&call, self.stage ? stance_stage_snapshot(self.stage, header + 1, size)
                                     : stance_machine_snapshot(self.machine, header + 1, size));
    *header = (snapshot_header){self.stage ? stage_mark : machine_mark, size};
    lua_settop(lua, snapshot);
    return 1;
}

int stn_lua_restore(lua_State *lua) {
    stn_lua_self self = check_owner(lua);
    const char *mark = self.stage ? stage_mark : machine_mark;
    const snapshot_header *header = lua_touserdata(lua, 2);
    if (lua_type(lua, 2) != LUA_TUSERDATA || stn_lua_length(lua, 2) < sizeof *header ||
        header->mark != mark)
        stn_lua_raise(lua, "expected a snapshot of a %s", mark);
    size_t size = (size_t)header->size;
    STN_LUA_RETURN(lua, self, NULL,
                   self.stage ? stance_stage_restore(self.stage, header + 1, size)
                              : stance_machine_restore(self.machine, header + 1, size));
}
