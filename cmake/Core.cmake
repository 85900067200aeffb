# What the core is made of: the folders of src/, and the public headers, that need libc alone.
set(stance_core_folders base chart machine anim figure stage persist check explain trace debug
    inspect binding lang/basic lang/editor)

get_filename_component(stance_header_folder ${CMAKE_CURRENT_LIST_DIR}/../include/stance ABSOLUTE)
file(GLOB stance_core_headers RELATIVE ${stance_header_folder} ${stance_header_folder}/*.h)
list(REMOVE_ITEM stance_core_headers gltf.h assimp.h scxml.h lua.h lens.h)
