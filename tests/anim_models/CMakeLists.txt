if(TARGET stance_gltf)
  stance_add_tests(stance_gltf)
endif()
