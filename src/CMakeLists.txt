file(GLOB core_sources CONFIGURE_DEPENDS base/*.c machine/*.c anim/*.c stage/*.c basic/*.c)
add_library(stance ${core_sources})
add_library(stance::stance ALIAS stance)
stance_configure(stance)
target_include_directories(stance PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

if(NOT WIN32 AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(stance PUBLIC m Threads::Threads)
endif()

# The libraries with an outside dependency. Each is left out when that is missing.
stance_add_folders(.)
