# run.sh builds this against two versions. Here it only gets our warnings and linters.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(compare_objects OBJECT ${sources})
stance_configure(compare_objects)
target_compile_definitions(compare_objects PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(compare_objects PRIVATE stance)
