# A game's own project. With GAME_FETCH set to a git URL it takes Stance from there, and otherwise
# it finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(game C CXX)

if(GAME_FETCH)
  include(FetchContent)
  FetchContent_Declare(stance GIT_REPOSITORY ${GAME_FETCH} GIT_TAG main)
  FetchContent_MakeAvailable(stance)
else()
  find_package(stance 0.1 REQUIRED COMPONENTS ${GAME_COMPONENTS})
endif()

add_executable(game_c game.c)
target_link_libraries(game_c PRIVATE stance::stance)
add_executable(game_cpp game.cpp)
target_link_libraries(game_cpp PRIVATE stance::stance)
if(GAME_COMPONENTS)
  add_executable(parts parts.c)
  target_link_libraries(parts PRIVATE stance::gltf stance::assimp stance::scxml stance::lua)
endif()
