include(${PROJECT_SOURCE_DIR}/cmake/Core.cmake)
list(TRANSFORM stance_core_folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${patterns})
set(system_libraries "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(system_libraries m Threads::Threads)
endif()

# The tools use the helpers of base/, and the tests any internal name, so they link this one.
add_library(stance STATIC ${core_sources})
stance_configure(stance)
target_include_directories(stance PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(stance PUBLIC ${system_libraries})

if(STANCE_SHARED)
  # The optional shared libraries reach the core through its public names alone. Each takes its own
  # hidden copy of the helpers of base/ that it uses from this archive, which holds no state.
  set(helpers ${core_sources})
  list(FILTER helpers INCLUDE REGEX "/src/base/[^/]*$")
  list(FILTER helpers EXCLUDE REGEX "/last_error\\.c$")
  list(REMOVE_ITEM core_sources ${helpers})
  add_library(stance_base_objects OBJECT ${helpers})
  stance_configure_shared(stance_base_objects)
  add_library(stance_base_helpers STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:stance_base_objects>)
  set_target_properties(stance_base_helpers PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
stance_offer(stance stance "${PROJECT_DESCRIPTION}"
  SOURCES ${core_sources} $<TARGET_OBJECTS:stance_base_objects> LIBRARIES ${system_libraries})

# The libraries with an outside dependency. Each is left out when that is missing.
if(STANCE_BUILD_OPTIONAL)
  stance_add_folders(import)
  add_subdirectory(lens)
  stance_add_folders(lang)
endif()
