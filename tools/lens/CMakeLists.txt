find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND UNIX)
  pkg_check_modules(LENS_LIBRARIES QUIET IMPORTED_TARGET GLOBAL libmicrohttpd zlib)
endif()
if(NOT LENS_LIBRARIES_FOUND)
  message(STATUS "The Lens is left out: it needs libmicrohttpd and zlib")
  return()
endif()

file(GLOB page_files CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/page -DOUTPUT=page_files.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_files} VERBATIM)

# It draws with the program's diagram.h, so it links only into the program.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(stance_lens STATIC ${sources} page_files.c)
stance_configure(stance_lens)
target_compile_definitions(stance_lens PRIVATE _POSIX_C_SOURCE=200809L)
target_include_directories(stance_lens PRIVATE . ../stance PUBLIC ..)
target_link_libraries(stance_lens PRIVATE stance PkgConfig::LENS_LIBRARIES)

# The page needs no packages. These are its checkers, and what drives the browser in its tests.
add_custom_target(lens_lint
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install.sh
  COMMAND npm run --silent lint
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL)
