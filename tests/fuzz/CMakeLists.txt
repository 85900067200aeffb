if(NOT TARGET stance_gltf OR NOT TARGET stance_scxml OR NOT TARGET stance_viewer)
  message(STATUS "The fuzz targets are left out: they need glTF, SCXML and the Lens")
  return()
endif()

# The parts of the stance program that read scenarios and traces. Graphviz and Lua stay out.
file(GLOB_RECURSE program_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/stance/*.c)
list(FILTER program_sources INCLUDE REGEX "/stance/(cli\\.c|(diagram|play|source)/)")
list(FILTER program_sources EXCLUDE REGEX "/watch\\.c$")
stance_add_tests(stance_gltf stance_scxml stance_viewer PkgConfig::JANSSON)
target_sources(fuzz_helpers PRIVATE ${program_sources} ../gltf/sample.c ../stage/scene.c)
# Built here without Graphviz, this stands in for the Lens's own.
target_sources(fuzz_helpers INTERFACE ${PROJECT_SOURCE_DIR}/src/diagram/svg.c)
target_include_directories(fuzz_helpers PRIVATE ${PROJECT_SOURCE_DIR}/tools/stance)
target_compile_definitions(fuzz_helpers PRIVATE STANCE_HAS_JANSSON STANCE_HAS_GLTF)
# The viewer reads files with the program's code, so each archive needs the other.
target_link_libraries(fuzz_helpers INTERFACE
  $<TARGET_FILE:stance_viewer> $<TARGET_FILE:fuzz_helpers>)

if("${CMAKE_C_FLAGS_DEBUG}" MATCHES "fuzzer-no-link")
  add_executable(fuzzer fuzzer/entry.c)
  stance_configure(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_helpers)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
