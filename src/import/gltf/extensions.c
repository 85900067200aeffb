#include "import/gltf/extensions.h"

#include <string.h>

static bool is_read(const char *name) {
    static const char *const names[] = {"KHR_mesh_quantization", "KHR_texture_transform",
                                        "EXT_meshopt_compression", "KHR_meshopt_compression"};
    for (size_t i = 0; i < STN_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

/* Khronos asks for names of the form VENDOR_scope_feature. A pointer that moves a node is refused
 * where its channel is read. */
static bool only_changes_looks(const char *name) {
    static const char *const scopes[] = {"_material", "_texture", "_technique", "_light", "_image"};
    for (size_t i = 0; i < STN_COUNT(scopes); i++)
        if (strstr(name, scopes[i]))
            return true;
    return strcmp(name, "KHR_animation_pointer") == 0;
}

bool stn_gltf_list_required(gltf_model *model) {
    gltf_value list = stn_gltf_array(model, model->root, "extensionsRequired");
    model->required = stn_gltf_allocated(model, json_object());
    for (size_t i = 0; i < gltf_count(list) && gltf_ok(model); i++) {
        gltf_value name = stn_gltf_item(list, i);
        if (!json_is_string(name.json))
            return gltf_damaged(model, &name, "must be a string");
        if (json_object_set_new(model->required, json_string_value(name.json), json_true()) != 0)
            stn_gltf_allocated(model, NULL);
    }
    return gltf_ok(model);
}

bool stn_gltf_check_extensions(gltf_model *model, gltf_value object) {
    const char *name;
    json_t *content;
    json_t *extensions = json_object_get(object.json, "extensions");
    json_object_foreach(extensions, name, content) {
        if (json_object_get(model->required, name) && !is_read(name) && !only_changes_looks(name))
            return stn_gltf_refuse(model, STANCE_UNSUPPORTED, &object,
                                   "the extension %s is not supported; export without it", name);
    }
    return gltf_ok(model);
}

void stn_gltf_warn_of_extensions(gltf_model *model) {
    gltf_value list = stn_gltf_array(model, model->root, "extensionsRequired");
    for (size_t i = 0; i < gltf_count(list); i++) {
        gltf_value name = stn_gltf_item(list, i);
        if (!is_read(json_string_value(name.json)))
            stn_gltf_warn(model, &name, "the extension %s is not supported, and is ignored",
                          json_string_value(name.json));
    }
}
