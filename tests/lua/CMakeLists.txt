# Every test here is built for each runtime that was found: lua.NAME_RUNTIME.
get_property(runtimes GLOBAL PROPERTY STANCE_LUA_RUNTIMES)
file(GLOB tests CONFIGURE_DEPENDS test_*.c)
add_custom_target(lua_tests)

foreach(runtime IN LISTS runtimes)
  foreach(source IN LISTS tests)
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1_${runtime}" name ${source})
    add_executable(lua_${name} ${source} harness.c)
    stance_configure(lua_${name})
    target_link_libraries(lua_${name} PRIVATE test_support stance_${runtime})
    target_compile_definitions(lua_${name} PRIVATE $<$<STREQUAL:${runtime},luau>:STN_LUAU>)
    target_compile_options(lua_${name} PRIVATE -fexceptions)
    set_target_properties(lua_${name} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
    add_dependencies(lua_tests lua_${name})
    add_test(NAME lua.${name} COMMAND lua_${name})
  endforeach()
endforeach()

# The same scripts in the stock interpreters, through state.so. Those cannot load a sanitized one.
function(test_loadable runtime interpreter version)
  find_program(${runtime}_INTERPRETER ${interpreter})
  if(NOT runtime IN_LIST runtimes OR NOT ${runtime}_INTERPRETER OR STANCE_SANITIZE)
    return()
  endif()
  file(GLOB scripts CONFIGURE_DEPENDS scripts/*.lua)
  add_dependencies(lua_tests stance_${runtime}_module)
  add_test(NAME lua.module_${runtime}
    COMMAND ${${runtime}_INTERPRETER} ${CMAKE_CURRENT_SOURCE_DIR}/check.lua ${scripts})
  set_tests_properties(lua.module_${runtime} PROPERTIES
    ENVIRONMENT LUA_CPATH=${PROJECT_BINARY_DIR}/lib/lua/${version}/?.so)
endfunction()

test_loadable(lua54 lua5.4 5.4)
test_loadable(luajit luajit 5.1)

if(runtimes AND STANCE_BUILD_TOOLS)
  add_executable(lua_program program.c)
  stance_configure(lua_program)
  target_link_libraries(lua_program PRIVATE test_support stance_lua)
  set_target_properties(lua_program PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  add_executable(lua_creature ${PROJECT_SOURCE_DIR}/examples/scripts/creature.c)
  stance_configure(lua_creature)
  target_link_libraries(lua_creature PRIVATE stance)
  set_target_properties(lua_creature PROPERTIES OUTPUT_NAME creature
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  add_dependencies(lua_program stance_program lua_creature)
  add_dependencies(lua_tests lua_program)
  add_test(NAME lua.program COMMAND lua_program)
endif()

find_program(LOVE love)
find_program(XVFB_RUN xvfb-run)
if(TEST lua.module_luajit AND LOVE AND XVFB_RUN)
  add_test(NAME lua.love COMMAND ${XVFB_RUN} --auto-servernum
    ${LOVE} ${CMAKE_CURRENT_SOURCE_DIR}/love ${PROJECT_SOURCE_DIR})
  set_tests_properties(lua.love PROPERTIES TIMEOUT 120
    ENVIRONMENT "LUA_CPATH=${PROJECT_BINARY_DIR}/lib/lua/5.1/?.so;XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}")
endif()

find_program(LUAROCKS luarocks)
if(LUAROCKS)
  add_test(NAME lua.rockspec COMMAND ${LUAROCKS} lint ${PROJECT_SOURCE_DIR}/stance-scm-1.rockspec)
endif()
