# One source, built once for each runtime that is installed: stance_luau, stance_lua54 and
# stance_luajit. stance_lua is the first of those that there is, or the one in STANCE_LUA.
set(STANCE_LUA "" CACHE STRING "The runtime of stance_lua: luau, lua54, luajit or none")
if(STANCE_LUA STREQUAL "none" OR EMSCRIPTEN)
  return()
endif()

set(texts "#include \"lang/lua/chunks.h\"\n")
set(rows)
file(GLOB loader_files CONFIGURE_DEPENDS loader/*.lua luau/*.lua)
foreach(file IN LISTS loader_files)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND texts "static const unsigned char ${name}_text[] = {${bytes}0};\n")
  string(APPEND rows "{\"${name}\", ${name}_text}, ")
endforeach()
string(APPEND texts "const stn_lua_chunk stn_lua_chunks[] = {${rows}{0}};\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${loader_files})
file(CONFIGURE OUTPUT loader_texts.c CONTENT "${texts}")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/loadable\\.c$")
list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/loader_texts.c)
set(runtimes)

# The objects do not link the runtime, since a loadable module uses that of its interpreter.
function(add_binding runtime includes)
  add_library(stance_${runtime}_objects OBJECT ${sources})
  stance_configure(stance_${runtime}_objects)
  target_include_directories(stance_${runtime}_objects SYSTEM PUBLIC ${includes})
  target_link_libraries(stance_${runtime}_objects PUBLIC stance)
  add_library(stance_${runtime} STATIC $<TARGET_OBJECTS:stance_${runtime}_objects>)
  target_include_directories(stance_${runtime} SYSTEM PUBLIC ${includes})
  target_link_libraries(stance_${runtime} PUBLIC stance ${ARGN})
  set(runtimes ${runtimes} ${runtime} PARENT_SCOPE)
endfunction()

# Leaves lib/lua/VERSION/state.so in the build folder.
function(add_loadable runtime version libraries)
  add_library(stance_${runtime}_module MODULE loadable.c)
  stance_configure(stance_${runtime}_module)
  target_link_libraries(stance_${runtime}_module PRIVATE stance_${runtime}_objects
    $<$<BOOL:${WIN32}>:${libraries}>)
  foreach(part IN ITEMS lens gltf assimp)
    if(TARGET stance_${part})
      string(TOUPPER ${part} word)
      target_link_libraries(stance_${runtime}_module PRIVATE stance_${part})
      target_compile_definitions(stance_${runtime}_module PRIVATE STANCE_HAS_${word})
    endif()
  endforeach()
  target_link_options(stance_${runtime}_module PRIVATE
    $<$<BOOL:${APPLE}>:LINKER:-undefined,dynamic_lookup>)
  set_target_properties(stance_${runtime}_module PROPERTIES PREFIX "" OUTPUT_NAME state
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lua/${version})
  if(NOT APPLE AND NOT WIN32) # its copy of Stance must not meet one that the host has loaded
    target_link_options(stance_${runtime}_module PRIVATE
      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/loadable.map)
  endif()
  if(STANCE_INSTALL)
    install(TARGETS stance_${runtime}_module
      LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/${version} COMPONENT lua)
  endif()
endfunction()

include(${PROJECT_SOURCE_DIR}/cmake/Luau.cmake)
if(LUAU_LIBRARIES)
  add_binding(luau "${LUAU_INCLUDE_DIRS}" ${LUAU_LIBRARIES})
  target_compile_definitions(stance_luau_objects PUBLIC STN_LUAU)
  if(NOT LUAU_HAS_C_LINKAGE)
    target_sources(stance_luau PRIVATE luau_bridge.cpp)
    set_target_properties(stance_luau PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(stance_luau_objects PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fexceptions>)
  endif()
endif()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_CROSSCOMPILING)
  pkg_search_module(LUA54 QUIET lua5.4 lua-5.4 lua54)
  pkg_search_module(LUAJIT QUIET luajit)
endif()
if(LUA54_FOUND)
  add_binding(lua54 "${LUA54_INCLUDE_DIRS}" ${LUA54_LINK_LIBRARIES})
  add_loadable(lua54 5.4 "${LUA54_LINK_LIBRARIES}")
endif()
if(LUAJIT_FOUND)
  add_binding(luajit "${LUAJIT_INCLUDE_DIRS}" ${LUAJIT_LINK_LIBRARIES})
  add_loadable(luajit 5.1 "${LUAJIT_LINK_LIBRARIES}")
endif()

if(STANCE_LUA AND NOT STANCE_LUA IN_LIST runtimes)
  message(FATAL_ERROR "STANCE_LUA is \"${STANCE_LUA}\", but the runtimes found are: ${runtimes}")
elseif(NOT runtimes)
  message(STATUS "stance_lua is left out: it needs Luau, Lua 5.4 (liblua5.4-dev) or LuaJIT")
  return()
endif()
set(chosen ${STANCE_LUA} ${runtimes})
list(GET chosen 0 chosen)
message(STATUS "stance_lua uses ${chosen}")
set_target_properties(stance_${chosen} PROPERTIES OUTPUT_NAME stance_lua)
add_library(stance_lua ALIAS stance_${chosen})
set_property(GLOBAL PROPERTY STANCE_LUA_RUNTIMES ${runtimes})

set(description "The state module of Stance for Luau and Lua")
if(chosen STREQUAL "luau")
  # Luau comes as static libraries, and a shared library would hold a second copy of them.
  stance_offer(lua stance_luau ${description} INCLUDES ${LUAU_INCLUDE_DIRS}
    LIBRARIES ${LUAU_LIBRARIES})
else()
  string(TOUPPER ${chosen} found)
  stance_offer(lua stance_${chosen} ${description} SOURCES ${sources}
    INCLUDES ${${found}_INCLUDE_DIRS} LIBRARIES ${${found}_LINK_LIBRARIES}
    REQUIRES ${${found}_MODULE_NAME})
endif()
if(STANCE_INSTALL)
  install(FILES ${PROJECT_SOURCE_DIR}/types/state.luau
    DESTINATION ${CMAKE_INSTALL_DATADIR}/stance COMPONENT lua)
endif()
