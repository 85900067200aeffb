#include "lang/lua/payload.h"

#include "lang/lua/define/chart.h"

#include <math.h>
#include <stdlib.h>

/* No UTF-8 text starts with the first of these. */
enum { TAG_FIRST = 0xFF, TAG_SECOND = 'L' };
enum { TAG_NUMBER = 'n', TAG_INTEGER = 'i', TAG_BOOLEAN = 'b', TAG_EMPTY = 'e', TAG_SERIAL = 's' };
enum { PAYLOAD_SWEEP_MARGIN = 256 };

static void tag_payload(stn_lua_payload *payload, uint8_t tag, uint64_t bits) {
    *payload =
        (stn_lua_payload){.size = STN_LUA_TAGGED_SIZE, .tagged = {TAG_FIRST, TAG_SECOND, tag}};
    payload->bytes = payload->tagged;
    for (int i = 0; i < 8; i++)
        payload->tagged[3 + i] = (uint8_t)(bits >> 8 * i);
}

/* 0 for plain bytes. */
static uint8_t read_tag(const uint8_t *bytes, size_t size, uint64_t *bits) {
    *bits = 0;
    if (size != STN_LUA_TAGGED_SIZE || bytes[0] != TAG_FIRST || bytes[1] != TAG_SECOND)
        return 0;
    for (int i = 0; i < 8; i++)
        *bits |= (uint64_t)bytes[3 + i] << 8 * i;
    return bytes[2];
}

/* A whole number has one form, so that a stage's hash is the same on every runtime. */
static void tag_number(lua_State *lua, int index, stn_lua_payload *payload) {
    double number = lua_tonumber(lua, index);
#ifdef STN_LUA_HAS_INTEGERS
    if (lua_isinteger(lua, index) && (number >= 0x1p53 || number <= -0x1p53)) {
        tag_payload(payload, TAG_INTEGER, (uint64_t)lua_tointeger(lua, index));
        return;
    }
#endif
    uint64_t bits = 0x7FF8000000000000U;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    tag_payload(payload, TAG_NUMBER, bits);
}

bool stn_lua_payload_copy(lua_State *lua, int index, size_t room, stn_lua_payload *payload) {
    uint64_t bits;
    *payload = (stn_lua_payload){0};
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
        return true;
    case LUA_TBOOLEAN:
        tag_payload(payload, TAG_BOOLEAN, (uint64_t)lua_toboolean(lua, index));
        return true;
    case LUA_TNUMBER:
        tag_number(lua, index, payload);
        return true;
    case LUA_TSTRING:
        payload->bytes = lua_tolstring(lua, index, &payload->size);
        if (payload->size > room || read_tag(payload->bytes, payload->size, &bits))
            return false;
        if (payload->size == 0)
            tag_payload(payload, TAG_EMPTY, 0);
        return true;
    default:
        return false;
    }
}

void stn_lua_payload_refer(stn_lua_payload *payload, double serial) {
    tag_payload(payload, TAG_SERIAL, (uint64_t)(int64_t)serial);
    payload->serial = serial;
}

bool stn_lua_payload_is_local(const void *bytes, size_t size) {
    uint64_t bits;
    return read_tag(bytes, size, &bits) == TAG_SERIAL;
}

typedef struct {
    double *serials;
    uint32_t count, capacity;
    const stance_allocator *allocator;
    bool failed;
} payload_census;

static void count_payload(const void *bytes, size_t size, void *data) {
    payload_census *census = data;
    uint64_t bits;
    if (read_tag(bytes, size, &bits) != TAG_SERIAL)
        return;
    if (stn_reserve(census->allocator, &census->serials, &census->capacity,
                    (size_t)census->count + 1, sizeof(double)))
        census->serials[census->count++] = (double)(int64_t)bits;
    else
        census->failed = true;
}

static int compare_serials(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool census_has(const payload_census *census, double serial) {
    return census->count &&
           bsearch(&serial, census->serials, census->count, sizeof serial, compare_serials);
}

/* It only clears fields, so it cannot raise an error. Without memory it leaves them for later. */
static void sweep_payloads(lua_State *lua, stn_lua_owner *owner) {
    payload_census census = {.allocator = &owner->binding->desc.allocator};
    if (owner->stage)
        stance_stage_visit_payloads(owner->stage, count_payload, &census);
    else if (owner->machine)
        stance_machine_visit_payloads(owner->machine, count_payload, &census);
    if (census.count)
        qsort(census.serials, census.count, sizeof(double), compare_serials);
    stn_lua_push_owner_of(lua, 1);
    lua_rawgeti(lua, -1, STN_SLOT_PAYLOADS);
    if (lua_istable(lua, -1) && !census.failed) {
        owner->payloads = 0;
        for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
            double serial = lua_tonumber(lua, -2);
            if ((owner->oldest_in_flight > 0 && serial >= owner->oldest_in_flight) ||
                census_has(&census, serial)) {
                owner->payloads++;
                continue;
            }
            lua_pushvalue(lua, -2);
            lua_pushnil(lua);
            lua_rawset(lua, -5);
        }
    }
    lua_pop(lua, 2);
    owner->payload_limit = 2 * owner->payloads + PAYLOAD_SWEEP_MARGIN;
    stn_release(census.allocator, census.serials);
}

void stn_lua_payload_make(lua_State *lua, const stn_lua_self *self, int index,
                          stn_lua_payload *payload) {
    stance_chart *chart = self->machine ? stance_machine_chart(self->machine) : NULL;
    index = stn_lua_absolute(lua, index);
    if (stn_lua_payload_copy(
            lua, index,
            chart ? stance_chart_description(chart).payload_size : STN_LUA_LEAST_PAYLOAD, payload))
        return;
    /* A chart made in C learns of such payloads when the first is sent to it. */
    if (chart)
        stance_chart_set_local_payloads(chart, stn_lua_payload_is_local);
    if (self->owner->payloads >= self->owner->payload_limit)
        sweep_payloads(lua, self->owner);
    stn_lua_push_owner_of(lua, 1);
    stn_lua_push_slot_table(lua, -1, STN_SLOT_PAYLOADS);
    stn_lua_payload_refer(payload, ++self->binding->last_payload);
    lua_pushnumber(lua, payload->serial);
    lua_pushvalue(lua, index);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
    self->owner->payloads++;
}

static void push_kept_payload(lua_State *lua, int object, double serial) {
    stn_lua_self self;
    if (serial > 0) {
        stn_lua_push_owner_of(lua, object);
    } else if (!stn_lua_to_self(lua, object, &self) || !self.machine ||
               !stn_lua_push_chart(lua, self.binding, stance_machine_chart(self.machine))) {
        lua_pushnil(lua);
        return;
    }
    stn_lua_push_slot_table(lua, -1, serial > 0 ? STN_SLOT_PAYLOADS : STN_SLOT_KEPT);
    lua_pushnumber(lua, serial > 0 ? serial : -serial);
    lua_rawget(lua, -2);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

void stn_lua_payload_push(lua_State *lua, int object, const void *bytes, size_t size) {
    uint64_t bits;
    double number;
    switch (read_tag(bytes, size, &bits)) {
    case TAG_NUMBER:
        memcpy(&number, &bits, sizeof number);
        stn_lua_push_number(lua, number);
        break;
    case TAG_INTEGER:
#ifdef STN_LUA_HAS_INTEGERS
        lua_pushinteger(lua, (lua_Integer)bits);
#else
        lua_pushnumber(lua, (double)(int64_t)bits);
#endif
        break;
    case TAG_BOOLEAN:
        lua_pushboolean(lua, bits != 0);
        break;
    case TAG_EMPTY:
        lua_pushstring(lua, "");
        break;
    case TAG_SERIAL:
        push_kept_payload(lua, object, (double)(int64_t)bits);
        break;
    default:
        if (size)
            lua_pushlstring(lua, bytes, size);
        else
            lua_pushnil(lua);
    }
}

void stn_lua_begin_on(stn_lua_call *call, lua_State *lua, const stn_lua_self *self,
                      const stn_lua_payload *payload) {
    stn_lua_begin(call, lua, self->binding);
    if (payload && self->owner->oldest_in_flight == 0)
        self->owner->oldest_in_flight = payload->serial;
}

int stn_lua_answer_on(stn_lua_call *call, const stn_lua_self *self, const stn_lua_payload *payload,
                      stance_result result) {
    stn_lua_owner *owner = self->owner;
    if (payload && owner->oldest_in_flight == payload->serial)
        owner->oldest_in_flight = 0;
    /* Sweeping a stage looks at every target, so it waits for a call on the stage itself. */
    if (owner->payloads && !self->target && self->binding->depth == 0)
        sweep_payloads(call->lua, owner);
    return stn_lua_answer(call, result);
}

void stn_lua_read_values(lua_State *lua, int table, double values[STANCE_MAX_VALUES]) {
    stn_reading reading = {.lua = lua};
    int count, top = lua_gettop(lua),
               list = stn_push_list(&reading, table, "values", false, &count);
    if (count > STANCE_MAX_VALUES)
        stn_lua_raise(lua, "an event or a change carries at most %d values", STANCE_MAX_VALUES);
    for (int i = 0; i < count; i++)
        values[i] = stn_lua_to_variable(lua, stn_push_item(&reading, list, i + 1), "a value");
    lua_settop(lua, top);
}

void stn_lua_put_values(lua_State *lua, const double values[STANCE_MAX_VALUES]) {
    lua_createtable(lua, STANCE_MAX_VALUES, 0);
    for (int i = 0; i < STANCE_MAX_VALUES; i++) {
        stn_lua_push_number(lua, values[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setfield(lua, -2, "values");
}
