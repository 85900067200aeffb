#include "lang/lua/define/statements.h"

static const char statement_blanks[] = " \t\r\n";

/* Ends the first statement in place, and gives the rest, or NULL after the last. */
static char *cut_statement(char *text) {
    bool quoted = false;
    for (; *text; text++) {
        quoted ^= *text == '"';
        if (*text == ';' && !quoted) {
            *text = '\0';
            return text + 1;
        }
    }
    return NULL;
}

static stance_statement read_statement(const stn_reading *reading, int table, const char *key,
                                       char *text) {
    stance_statement statement = {
        .kind = STANCE_DO_EVALUATE, .value = text, .place = stn_reading_place(reading, table, key)};
    char *name_end = text + strcspn(text, " \t\r\n+-*/%^=(<>!~");
    const char *sign = name_end + strspn(name_end, statement_blanks);
    if (*sign == '(' && name_end > text)
        return statement;
    int operation = *sign && strchr("+-*/%^", *sign) ? *sign++ : 0;
    if (name_end == text || sign[0] != '=' || sign[1] == '=')
        stn_reading_reject(reading, table, key,
                           "\"%s\" is neither an assignment, such as hp -= 1, nor a call", text);
    *name_end = '\0';
    const char *value = sign + 1 + strspn(sign + 1, statement_blanks);
    statement.kind = STANCE_DO_SET;
    statement.name = text;
    luaL_checkstack(reading->lua, LUA_MINSTACK, "there are too many statements");
    statement.value =
        operation ? lua_pushfstring(reading->lua, "%s %c (%s)", text, operation, value) : value;
    return statement;
}

stance_statements stn_lua_read_statements(const stn_reading *reading, int table, const char *key,
                                          stance_statements cues) {
    lua_State *lua = reading->lua;
    int field = stn_push_field(reading, table, key);
    if (!field || lua_type(lua, field) != LUA_TSTRING)
        return cues;
    const char *given = stn_lua_text(lua, field, key);
    size_t size = strlen(given), count = 0, most = cues.count + 1;
    for (size_t i = 0; i < size; i++)
        most += given[i] == ';';
    stance_statement *items = stn_push_scratch(lua, most, sizeof *items);
    for (char *text = memcpy(stn_push_scratch(lua, size + 1, 1), given, size), *rest; text;
         text = rest) {
        rest = cut_statement(text);
        text += strspn(text, statement_blanks);
        if (*text)
            items[count++] = read_statement(reading, table, key, text);
    }
    for (size_t i = 0; i < cues.count; i++)
        items[count++] = cues.items[i];
    return (stance_statements){items, count};
}
