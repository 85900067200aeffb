include(${PROJECT_SOURCE_DIR}/cmake/Core.cmake)
list(TRANSFORM stance_core_folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${patterns})
set(system_libraries "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(system_libraries m Threads::Threads)
endif()

# The tools and the tests use internal names, so they always link this one.
add_library(stance STATIC ${core_sources})
stance_configure(stance)
target_include_directories(stance PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stance PUBLIC ${system_libraries})

if(STANCE_SHARED)
  # The optional shared libraries take from this archive the internals that they use.
  list(FILTER core_sources EXCLUDE REGEX "/last_error\\.c$")
  add_library(stance_shared_objects OBJECT ${core_sources})
  stance_configure_shared(stance_shared_objects)
  add_library(stance_internals STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:stance_shared_objects>)
  set_target_properties(stance_internals PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
stance_offer(stance stance "${PROJECT_DESCRIPTION}"
  SOURCES base/last_error.c $<TARGET_OBJECTS:stance_shared_objects> LIBRARIES ${system_libraries})

# The libraries with an outside dependency. Each is left out when that is missing.
if(STANCE_BUILD_OPTIONAL)
  stance_add_folders(import)
  stance_add_folders(lang)
endif()
