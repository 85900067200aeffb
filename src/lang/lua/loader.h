/* The Lua files of loader/, as CMake builds them into the library. */
#ifndef STN_LANG_LUA_LOADER_H
#define STN_LANG_LUA_LOADER_H

extern const unsigned char stn_lua_lexer_text[], stn_lua_parser_text[];
extern const unsigned char stn_lua_expressions_text[], stn_lua_statements_text[];
extern const unsigned char stn_lua_library_text[], stn_lua_loader_text[];

#endif
