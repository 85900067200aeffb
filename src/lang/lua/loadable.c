/* What `require` looks for in state.so. It has the Lens and the model formats that were built. */
#include "base/text.h"
#include "lang/lua/binding.h"
#include "lang/lua/module.h"

#include <stance/assimp.h>
#include <stance/figure.h>
#include <stance/gltf.h>
#include <stance/lens.h>

static bool is_for_assimp(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (stn_text_equal_folded(dot, strlen(dot), ".fbx", strlen(".fbx")) ||
                   stn_text_equal_folded(dot, strlen(dot), ".bvh", strlen(".bvh")));
}

static stance_rig *load_model(const char *path, void *data) {
    (void)data;
    if (strcmp(path, "figure") == 0)
        return stance_figure_create(NULL);
#ifdef STANCE_HAS_ASSIMP
    if (is_for_assimp(path))
        return stance_assimp_load(path, NULL);
#endif
#ifdef STANCE_HAS_GLTF
    if (!is_for_assimp(path))
        return stance_gltf_load(path, NULL);
#endif
    stn_set_error("this module was built without %s", is_for_assimp(path)
                                                          ? "Assimp, so it cannot read FBX or BVH"
                                                          : "Jansson, so it cannot read glTF");
    return NULL;
}

STANCE_API int luaopen_state(lua_State *lua);

int luaopen_state(lua_State *lua) {
    stance_lua_desc desc = {.load_model = load_model};
#ifdef STANCE_HAS_LENS
    desc.open_lens = stance_lens_open;
    desc.open_machine_lens = stance_lens_open_machines;
#endif
    stn_lua_push_module(lua, &desc);
    return 1;
}
