cmake_minimum_required(VERSION 3.21)
project(stance VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "State machines, animation and crowds for game characters")

# Inside another project, all of these are off and only the core is built.
option(STANCE_BUILD_OPTIONAL "Build the glTF, Assimp, SCXML and Lua libraries" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_SHARED "Build shared libraries beside the static ones" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_TOOLS "Build the stance program and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_INSTALL "Add the rules that install and package Stance" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_WERROR "Treat warnings as errors" OFF)
option(STANCE_ASSERTIONS "Check the library's own invariants as it runs" OFF)
set(STANCE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Targets.cmake)
include(cmake/Libraries.cmake)

if(STANCE_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src)
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(drop_in ALL
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/drop-in -P cmake/DropIn.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Writing the drop-in" VERBATIM)
endif()
if(STANCE_BUILD_TOOLS)
  stance_add_folders(tools)
endif()
if(STANCE_BUILD_EXAMPLES AND EXISTS ${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt)
  add_subdirectory(examples)
endif()
if(STANCE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
if(STANCE_INSTALL)
  include(cmake/Install.cmake)
endif()
