if(NOT TARGET stance_gltf OR NOT TARGET stance_scxml OR NOT TARGET stance_program)
  message(STATUS "The hardening tests are left out: they need glTF, SCXML and the stance program")
  return()
endif()

stance_add_tests(stance_gltf PkgConfig::JANSSON)
target_sources(hardening_helpers PRIVATE ../gltf/sample.c)
add_dependencies(hardening_memory_cap stance_program)
if(STANCE_SANITIZE OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
  target_compile_definitions(hardening_helpers PUBLIC SLOW_BUILD)
endif()
if(STANCE_SANITIZE) # they reserve terabytes of address space
  set_tests_properties(hardening.memory_cap PROPERTIES DISABLED ON)
endif()
