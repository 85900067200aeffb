find_package(EXPAT QUIET)
if(NOT EXPAT_FOUND)
  message(STATUS "Expat was not found, so stance_scxml is left out")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(stance_scxml STATIC ${sources})
stance_configure(stance_scxml)
target_link_libraries(stance_scxml PUBLIC stance PRIVATE EXPAT::EXPAT)
stance_offer(scxml stance_scxml "SCXML to and from Stance charts"
  SOURCES ${sources} LIBRARIES EXPAT::EXPAT REQUIRES expat)
