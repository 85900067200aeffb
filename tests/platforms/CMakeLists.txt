# run.sh builds this for other platforms. Here it only gets our warnings and linters.
add_library(platforms_main OBJECT main.c)
stance_configure(platforms_main)
target_link_libraries(platforms_main PRIVATE stance)
