/* The public calls of <stance/gltf.h>. */
#include "import/gltf/clips.h"
#include "import/gltf/document.h"
#include "import/gltf/meshes.h"
#include "import/gltf/nodes.h"

#include <stance/clips.h>

stance_rig *stance_gltf_load(const char *path, const stance_gltf_desc *desc) {
    gltf_model model;
    stance_rig *rig = stn_gltf_open(&model, path, desc) ? stn_gltf_read_rig(&model) : NULL;
    if (rig && stn_gltf_read_clips(&model, rig) && path && !stance_rig_set_file(rig, path).ok)
        stn_gltf_allocated(&model, NULL);
    if (!gltf_ok(&model)) {
        stance_rig_destroy(rig);
        rig = NULL;
    }
    stn_gltf_close(&model);
    return rig;
}

stance_mesh_set *stance_gltf_load_meshes(const char *path, const stance_gltf_desc *desc) {
    gltf_model model;
    gltf_mesh_reader reader = {.model = &model};
    if (stn_gltf_open(&model, path, desc))
        reader.store = stn_gltf_allocated(&model, stn_mesh_store_create(&model.desc.allocator));
    if (reader.store)
        stn_gltf_read_meshes(&reader);
    stance_mesh_set *set = reader.store ? &reader.store->set : NULL;
    if (!gltf_ok(&model)) {
        stance_mesh_set_destroy(set);
        set = NULL;
    }
    stn_gltf_close(&model);
    return set;
}
