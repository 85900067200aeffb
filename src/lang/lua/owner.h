/* An owner is a lone machine or a stage: the place where machines live and payloads wait. A script
 * has those that it made. The game's own are guests, which say when they go. */
#ifndef STN_LANG_LUA_OWNER_H
#define STN_LANG_LUA_OWNER_H

#include "base/bytes.h"
#include "lang/lua/callback.h"

#include <stdio.h>

typedef struct stn_lua_chart stn_lua_chart;

/* It goes to `file`, or with none to `bytes`. */
typedef struct {
    bool running;
    FILE *file;
    stn_writer bytes;
} stn_lua_recording;

typedef struct {
    stn_lua *binding;
    stance_machine *machine; /* one of these two, until it is destroyed */
    stance_stage *stage;
    bool is_stage, owned, boxed, destroying;
    bool observed; /* it, or one of its targets, has had an observer that points to the binding */
    bool held;     /* one of its methods has pointers into it, so nothing may change it */
    bool orphaned; /* its object was collected while a method ran */
    bool has_waiting;
    int methods;            /* that are running */
    stn_lua_chart **charts; /* that must outlive it */
    uint32_t chart_count, chart_capacity;
    size_t payloads, payload_limit;
    double oldest_in_flight; /* the first payload of the script's calls under way, or 0 */
    size_t targets, target_limit;
    struct stance_trace *trace; /* that the script started, or NULL */
    bool debugged;              /* a lone machine that is in the Lens */
    stn_lua_recording recording;
} stn_lua_owner;

/* The first argument of a method. */
typedef struct {
    stn_lua *binding;
    stn_lua_owner *owner;
    stance_machine *machine;
    stance_stage *stage;
    stance_target target;
} stn_lua_self;

/* Pushes the object of a new owner that the script owns. Give it what it is for with `settle`,
 * which takes that over even when it raises an error. */
stn_lua_owner *stn_lua_push_owner(lua_State *lua, stn_lua *binding, bool is_stage);
void stn_lua_settle_machine(lua_State *lua, stn_lua_owner *owner, stance_machine *machine);
void stn_lua_settle_stage(lua_State *lua, stn_lua_owner *owner, stance_stage *stage);
/* What the collector does to it, which waits for the last of its running methods. */
void stn_lua_collect_owner(void *record);
/* The method `destroy` of lone machines and stages. */
int stn_lua_destroy_owner(lua_State *lua, stn_lua_owner *owner);

/* Has the owner at `object` keep the chart at `chart` alive, or no longer. */
void stn_lua_owner_keep(lua_State *lua, stn_lua_owner *owner, int object, int chart);
void stn_lua_owner_drop(lua_State *lua, stn_lua_owner *owner, int object, int chart);

/* Each pushes the one object for the thing, making it if need be, and gives its owner. */
stn_lua_owner *stn_lua_push_stage(lua_State *lua, stn_lua *binding, stance_stage *stage);
stn_lua_owner *stn_lua_push_machine(lua_State *lua, stn_lua *binding,
                                    const stance_machine *machine);
/* Nil for target 0. */
void stn_lua_push_target(lua_State *lua, stn_lua_owner *owner, int stage, stance_target target);
/* Pushes the stage of a target, and any other object itself. */
void stn_lua_push_owner_of(lua_State *lua, int object);

/* False for a value that is no machine, target or stage. What is gone comes as NULL. */
bool stn_lua_to_self(lua_State *lua, int index, stn_lua_self *self);
/* These raise an error for another value, and for what has been destroyed or removed. Only `any`
 * and `target` take a target whose spawn is still to take effect, and so has no machine. */
stn_lua_self stn_lua_check_machine(lua_State *lua, int index);
stn_lua_self stn_lua_check_any_machine(lua_State *lua, int index);
stn_lua_self stn_lua_check_target(lua_State *lua, int index);
stn_lua_self stn_lua_check_stage(lua_State *lua, int index);
/* A stage or a lone machine at index 1. Of a target, the error says that it `belongs` elsewhere. */
stn_lua_self stn_lua_check_owner(lua_State *lua, const char *belongs);

/* Whether the target is there, or will be when the tick ends. */
bool stn_lua_target_lives(const stance_stage *stage, stance_target target);

/* What a variable can be set to: a number, a boolean or a target. */
double stn_lua_to_variable(lua_State *lua, int index, const char *what);

#endif
