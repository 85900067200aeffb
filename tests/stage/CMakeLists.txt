stance_add_tests()

# The scene alone, with no test library, so that it can be built for any platform.
add_executable(stage_scene scene/main.c scene.c)
stance_configure(stage_scene)
target_link_libraries(stage_scene PRIVATE stance)
set_target_properties(stage_scene PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
add_dependencies(stage_tests stage_scene)
add_test(NAME stage.scene COMMAND stage_scene)

find_library(CHIPMUNK_LIBRARY chipmunk)
find_path(CHIPMUNK_INCLUDE chipmunk/chipmunk.h)
if(CHIPMUNK_LIBRARY AND CHIPMUNK_INCLUDE)
  target_include_directories(stage_physics SYSTEM PRIVATE ${CHIPMUNK_INCLUDE})
  target_link_libraries(stage_physics PRIVATE ${CHIPMUNK_LIBRARY})
  target_compile_definitions(stage_physics PRIVATE HAVE_CHIPMUNK)
else()
  message(STATUS "Chipmunk2D was not found: the test with a physics engine will be skipped")
endif()
