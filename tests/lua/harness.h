/* A Lua state with the module open in it, as a game would have. */
#ifndef TEST_LUA_HARNESS_H
#define TEST_LUA_HARNESS_H

#include "lang/lua/runtime.h"
#include "support/command.h"

#include <stance/lua.h>

typedef struct {
    lua_State *lua;
    test_memory memory;
    test_faults faults;
} test_host;

/* With `eager`, everything is collected each time any function is called, callbacks included. */
void test_host_create(test_host *host, bool eager);
void test_host_open(test_host *host);
/* Asserts that nothing is left of what the module allocated. */
void test_host_close(test_host *host);
/* A stance_model_fn that knows "figure". Its data is a test_host. */
stance_rig *test_load_figure(const char *path, void *data);
size_t test_eager_collections(void);

/* Runs text with the `arguments` on the stack, and leaves one result. NULL, or else the error. */
const char *test_host_try(test_host *host, const char *name, const char *text, int arguments);
void test_host_run(test_host *host, const char *text, int arguments);
void test_host_collect(test_host *host);

#endif
