/* From a file's own unit and axes to metres with Y up. */
#ifndef STN_IMPORT_ASSIMP_SPACE_H
#define STN_IMPORT_ASSIMP_SPACE_H

#include "import/assimp/scene.h"

stance_result stn_assimp_find_unit(assimp_file *file);
/* What an FBX file's top node has to do to its children. */
struct aiMatrix4x4 stn_assimp_axes(const assimp_file *file);

#endif
