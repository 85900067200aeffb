# The settings that every target of this project shares.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

if(STANCE_ASSERTIONS OR STANCE_SANITIZE)
  add_compile_definitions(STN_ASSERTIONS)
endif()
if(STANCE_SANITIZE)
  add_compile_options(-fsanitize=${STANCE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${STANCE_SANITIZE})
endif()

function(stance_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise)
  else()
    # Results must match to the bit everywhere, whatever flags an enclosing project has. The order
    # matters: -fno-fast-math resets the two after it.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -Wall -Wextra -Wconversion -Wshadow
      $<$<BOOL:${STANCE_WERROR}>:-Werror>)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(i.86|x86|AMD64)"
       AND NOT EMSCRIPTEN)
      target_compile_options(${target} PRIVATE -msse2 -mfpmath=sse)
    endif()
    if(MINGW) # its own isnan and isfinite draw this warning
      target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
  endif()
endfunction()

# Adds each folder under `parent` that has a CMakeLists.txt.
function(stance_add_folders parent)
  get_filename_component(parent ${parent} ABSOLUTE)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()
