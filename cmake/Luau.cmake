# Finds Luau. It has no install step, so CMAKE_PREFIX_PATH may name its source folder, and its build
# folder too unless that is build/ or cmake/ in there. A packaged Luau is found as well. Sets
# LUAU_INCLUDE_DIRS, LUAU_LIBRARIES (empty when there is none) and LUAU_HAS_C_LINKAGE.

set(LUAU_LIBRARIES)
find_path(LUAU_INCLUDE_DIR luacode.h PATH_SUFFIXES luau Luau Compiler/include)
find_path(LUAU_VM_INCLUDE_DIR lua.h NO_DEFAULT_PATH
  HINTS ${LUAU_INCLUDE_DIR} ${LUAU_INCLUDE_DIR}/../../VM/include)
foreach(part Compiler Bytecode Ast VM Common)
  string(TOLOWER luau${part} makefile_name)
  find_library(LUAU_${part}_LIBRARY NAMES Luau.${part} ${makefile_name}
    PATH_SUFFIXES luau Luau build cmake build/release Release build/Release)
  if(LUAU_${part}_LIBRARY)
    list(APPEND LUAU_LIBRARIES ${LUAU_${part}_LIBRARY})
  endif()
endforeach()
if(NOT LUAU_VM_INCLUDE_DIR OR NOT LUAU_VM_LIBRARY OR NOT LUAU_Compiler_LIBRARY)
  set(LUAU_LIBRARIES)
  return()
endif()
set(LUAU_INCLUDE_DIRS ${LUAU_INCLUDE_DIR} ${LUAU_VM_INCLUDE_DIR})
list(REMOVE_DUPLICATES LUAU_INCLUDE_DIRS)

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
