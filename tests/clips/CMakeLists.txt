if(TARGET stance_gltf AND TARGET stance_assimp AND TARGET stance_program)
  stance_add_tests(stance_gltf stance_assimp PkgConfig::JANSSON)
  add_dependencies(clips_scripts stance_program)
endif()
