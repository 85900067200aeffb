file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(stance_program ${sources})
stance_configure(stance_program)
set_target_properties(stance_program PROPERTIES OUTPUT_NAME stance)
target_compile_definitions(stance_program PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(stance_program PRIVATE stance)

# Links a library that may have been left out, and defines STANCE_HAS_<NAME> when it was not.
function(link_if_built name)
  if(TARGET stance_${name})
    string(TOUPPER ${name} upper)
    target_link_libraries(stance_program PRIVATE stance_${name})
    target_compile_definitions(stance_program PRIVATE STANCE_HAS_${upper})
  endif()
endfunction()

link_if_built(gltf)
