/* From a file's bytes to its JSON. */
#ifndef STN_IMPORT_GLTF_DOCUMENT_H
#define STN_IMPORT_GLTF_DOCUMENT_H

#include "import/gltf/model.h"

/* Close a model whether or not it opened. */
bool stn_gltf_open(gltf_model *model, const char *path, const stance_gltf_desc *desc);
void stn_gltf_close(gltf_model *model);

#endif
