find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  pkg_check_modules(MICROHTTPD QUIET IMPORTED_TARGET GLOBAL libmicrohttpd)
endif()
if(NOT MICROHTTPD_FOUND)
  message(STATUS "stance_lens is left out: it needs libmicrohttpd")
  return()
endif()

set(page ${PROJECT_SOURCE_DIR}/tools/lens/page)
file(GLOB page_files CONFIGURE_DEPENDS ${page}/*)
add_custom_command(OUTPUT page_files.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} -DOUTPUT=page_files.c
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_files} VERBATIM)
add_custom_target(stance_lens_page DEPENDS page_files.c)

include(../diagram/Diagram.cmake)
set(requires libmicrohttpd)
if(TARGET PkgConfig::GRAPHVIZ)
  list(APPEND requires libgvc)
  set_property(GLOBAL PROPERTY STANCE_HAS_GRAPHVIZ ON)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(stance_lens STATIC ${sources} page_files.c)
stance_configure(stance_lens)
target_link_libraries(stance_lens PUBLIC stance PRIVATE PkgConfig::MICROHTTPD)
stance_offer(lens stance_lens "Serves the Lens, the debugger of Stance, from inside a game"
  SOURCES ${sources} page_files.c LIBRARIES PkgConfig::MICROHTTPD REQUIRES ${requires})
foreach(library IN ITEMS stance_lens stance_lens_shared)
  if(TARGET ${library})
    stance_add_diagram(${library})
    add_dependencies(${library} stance_lens_page)
  endif()
endforeach()
