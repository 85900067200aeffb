/* What a "uri" member holds or names. */
#ifndef STN_IMPORT_GLTF_URI_H
#define STN_IMPORT_GLTF_URI_H

#include "import/gltf/values.h"

bool stn_gltf_is_data_uri(gltf_value uri);
/* Refuses a file that may not be read, without reading it. */
bool stn_gltf_check_uri(gltf_model *model, gltf_value uri);
/* The caller releases `owned`. */
gltf_buffer stn_gltf_fetch(gltf_model *model, gltf_value uri);

#endif
