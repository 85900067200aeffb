/* Which extensions are read, which are ignored, and which refuse a model. */
#ifndef STN_IMPORT_GLTF_EXTENSIONS_H
#define STN_IMPORT_GLTF_EXTENSIONS_H

#include "import/gltf/values.h"

bool stn_gltf_list_required(gltf_model *model);
/* Refuses an object that carries a required extension that may change what it means. */
bool stn_gltf_check_extensions(gltf_model *model, gltf_value object);
/* Warns of each required extension that was ignored. */
void stn_gltf_warn_of_extensions(gltf_model *model);

#endif
