# Sets stance_core_headers to the names of the public headers that need no optional library.
get_filename_component(stance_header_folder ${CMAKE_CURRENT_LIST_DIR}/../include/stance ABSOLUTE)
file(GLOB stance_core_headers RELATIVE ${stance_header_folder} ${stance_header_folder}/*.h)
list(REMOVE_ITEM stance_core_headers gltf.h scxml.h lua.h)
