/* Reading a script's tables into descriptions. A field that is unknown or of the wrong type is an
 * error, which points at that field where the loader has an outline of the text. */
#ifndef STN_LANG_LUA_DEFINE_FIELDS_H
#define STN_LANG_LUA_DEFINE_FIELDS_H

#include "lang/lua/binding.h"

typedef enum {
    STN_FIELD_OTHER, /* the caller reads it */
    STN_FIELD_TEXT,
    STN_FIELD_FLAG,
    STN_FIELD_NUMBER,
    STN_FIELD_FLOAT,
    STN_FIELD_INT,
    STN_FIELD_COUNT,  /* uint32_t */
    STN_FIELD_CHOICE, /* an enum */
    STN_FIELD_VECTOR,
    STN_FIELD_FUNCTION, /* only checked, like the next */
    STN_FIELD_ACTION,   /* a function, or statements as text */
    STN_FIELD_TIME,     /* seconds, or in `second` a count from state.ticks */
    STN_FIELD_ZEROABLE  /* a number whose true zero sets the flag in `second` */
} stn_field_kind;

typedef struct {
    const char *name;
    stn_field_kind kind;
    size_t offset, second;
    size_t expression; /* if not 0, where text given in place of the number goes */
    const char *const *choices;
} stn_field;

#define STN_FIELD(type, member, how)                                                               \
    .name = #member, .kind = (how), .offset = offsetof(type, member)

typedef struct {
    lua_State *lua;
    int places; /* the index of a map from tables to their outlines, or 0 */
    stn_lua_frame caller;
    /* Where there is no outline, these say which table a message is about. */
    const char *item, *item_name;
    size_t item_number;
} stn_reading;

/* With `function`, it looks for the outline of the call's last argument, which is at `table`, and
 * may push a value. */
void stn_reading_start(stn_reading *reading, lua_State *lua, const stn_lua *binding,
                       const char *function, int table);
/* With a null key, the place of the table itself. */
stance_place stn_reading_place(const stn_reading *reading, int table, const char *key);

_Noreturn void stn_reading_reject(const stn_reading *reading, int table, const char *key,
                                  const char *format, ...) STN_PRINTF(4, 5);
/* Rejects with the last error unless the result is ok. */
void stn_reading_require(const stn_reading *reading, int table, const char *key,
                         stance_result result);

/* `fields` ends with a null name. Text points into the table's strings. Nil reads as empty. */
void stn_read_fields(const stn_reading *reading, int table, const char *what,
                     const stn_field *fields, void *desc);
/* The same for the options of a call. */
void stn_read_options(lua_State *lua, int table, const char *what, const stn_field *fields,
                      void *desc);

/* Pushes a field, with no metamethod, and gives its index. For nil it pushes nothing, and gives 0.
 */
int stn_push_field(const stn_reading *reading, int table, const char *key);
/* The same for a function, giving 0 for any other value. */
int stn_push_function(const stn_reading *reading, int table, const char *key);
/* The same for a field that must be a table. */
int stn_push_table(const stn_reading *reading, int table, const char *key);
/* The same for a list. With `lone`, one item may stand without the braces of a list. */
int stn_push_list(const stn_reading *reading, int table, const char *key, bool lone, int *count);
int stn_push_item(const stn_reading *reading, int list, int number);
/* Zeroed memory in a pushed userdata, which the collector frees whatever happens. */
void *stn_push_scratch(lua_State *lua, size_t count, size_t size);
/* A name or a list of them, ended by NULL, in pushed memory. NULL when the field is nil. */
const char **stn_push_names(const stn_reading *reading, int table, const char *key, int *count);

/* `{x, y, z}`, `{x, y}`, `{x =, y =, z =}` or a Luau vector. With `texts`, a part may be an
 * expression. */
bool stn_lua_to_vector(lua_State *lua, int index, stance_vec3 *vector, const char **texts);
int stn_lua_return_vector(lua_State *lua, stance_vec3 vector);
#define STN_VECTOR_FORMS "{x, y, z} or {x, y}"

#endif
