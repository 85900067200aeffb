/* Lua values as payloads. A string that fits is its own bytes, so C and Lua can trade those. A
 * number or a boolean is tagged. Anything else stays in Lua, and travels as a serial number. */
#ifndef STN_LANG_LUA_PAYLOAD_H
#define STN_LANG_LUA_PAYLOAD_H

#include "lang/lua/owner.h"

enum { STN_LUA_TAGGED_SIZE = 11 };

/* `bytes` points to a Lua string or to `tagged`, so one of these is never copied. */
typedef struct {
    const void *bytes;
    size_t size;
    double serial; /* not 0 when the value stays in Lua */
    uint8_t tagged[STN_LUA_TAGGED_SIZE];
} stn_lua_payload;

/* False when the value has to stay in Lua: then keep it, and give its number to `refer`. */
bool stn_lua_payload_copy(lua_State *lua, int index, size_t room, stn_lua_payload *payload);
/* Positive numbers are a home's, and negative ones a chart's. */
void stn_lua_payload_refer(stn_lua_payload *payload, double serial);

/* Makes the payload of a call on the machine at index 1, whose home keeps what stays in Lua. */
void stn_lua_payload_make(lua_State *lua, const stn_lua_self *self, int index,
                          stn_lua_payload *payload);
/* Pushes a payload that the machine whose object is at `object` got. Nil for none. */
void stn_lua_payload_push(lua_State *lua, int object, const void *bytes, size_t size);

/* stn_lua_begin and stn_lua_answer for a method that may run callbacks or let payloads go. Once no
 * payload refers to a value, its home drops it. `payload` may be NULL. */
void stn_lua_begin_on(stn_lua_call *call, lua_State *lua, const stn_lua_self *self,
                      const stn_lua_payload *payload);
int stn_lua_answer_on(stn_lua_call *call, const stn_lua_self *self, const stn_lua_payload *payload,
                      stance_result result);

bool stn_lua_payload_is_local(const void *bytes, size_t size);

/* Reads the field "values" of the options at `table`: a list of numbers, booleans and targets. */
void stn_lua_read_values(lua_State *lua, int table, double values[STANCE_MAX_VALUES]);
/* Sets that field, with all four, in the table on top of the stack. */
void stn_lua_put_values(lua_State *lua, const double values[STANCE_MAX_VALUES]);

#endif
