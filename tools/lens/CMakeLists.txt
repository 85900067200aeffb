find_package(ZLIB QUIET)
if(NOT (TARGET stance_lens AND ZLIB_FOUND))
  message(STATUS "\"stance lens\" is left out: it needs stance_lens and zlib")
  return()
endif()

# It uses the program's files.h, so it links only into the program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(stance_viewer STATIC ${sources})
stance_configure(stance_viewer)
target_compile_definitions(stance_viewer PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(stance_viewer PRIVATE ../stance PUBLIC ..)
target_link_libraries(stance_viewer PRIVATE stance_lens PkgConfig::MICROHTTPD ZLIB::ZLIB)

# The page needs no packages. These are its checkers, and what drives the browser in its tests.
add_custom_target(lens_lint
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh
  COMMAND npm run --silent lint
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL)
