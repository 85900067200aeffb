# Finds an installed Luau: its VM and compiler headers in one folder, and its libraries. Point
# CMAKE_PREFIX_PATH at it if it is not in a usual place. Sets LUAU_INCLUDE_DIR, LUAU_LIBRARIES
# (empty when there is none) and LUAU_HAS_C_LINKAGE.

set(LUAU_LIBRARIES)
find_path(LUAU_INCLUDE_DIR luacode.h PATH_SUFFIXES luau Luau)
foreach(part Compiler Bytecode Ast VM Common)
  find_library(LUAU_${part}_LIBRARY Luau.${part} PATH_SUFFIXES luau Luau)
  if(LUAU_${part}_LIBRARY)
    list(APPEND LUAU_LIBRARIES ${LUAU_${part}_LIBRARY})
  endif()
endforeach()
if(NOT LUAU_INCLUDE_DIR OR NOT LUAU_VM_LIBRARY OR NOT LUAU_Compiler_LIBRARY)
  set(LUAU_LIBRARIES)
  return()
endif()

# Luau is C++ in either linkage, and the programs that link it may be plain C.
enable_language(CXX)
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_libraries ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(APPEND LUAU_LIBRARIES ${cxx_libraries})

include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES ${LUAU_LIBRARIES})
check_cxx_source_compiles(
  "extern \"C\" void *luaL_newstate();\nint main() { return !luaL_newstate(); }" LUAU_HAS_C_LINKAGE)
unset(CMAKE_REQUIRED_LIBRARIES)
