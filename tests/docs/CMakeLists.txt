set(libraries stance)
foreach(name gltf assimp scxml lua lens)
  if(TARGET stance_${name})
    list(APPEND libraries stance_${name})
  endif()
endforeach()

include(Headers.cmake)

# The scripts run through the stance program, whose JSON log is read with Jansson.
if(TARGET stance_program AND TARGET PkgConfig::JANSSON)
  include(Examples.cmake)
endif()
