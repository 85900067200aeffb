# run.sh builds these games outside the checkout. Here they only get our warnings and linters.
add_library(package_games OBJECT game/game.c game/parts.c)
stance_configure(package_games)
target_link_libraries(package_games PRIVATE stance)
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
if(CXX IN_LIST languages)
  enable_language(CXX)
  target_sources(package_games PRIVATE game/game.cpp)
endif()

# Two static names that clash in the drop-in show here, long before run.sh would find them.
if(TARGET drop_in AND NOT MSVC)
  add_test(NAME package.one_file COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -Wall -Wextra -Wshadow
    -Werror ${PROJECT_BINARY_DIR}/drop-in/stance.c)
endif()
