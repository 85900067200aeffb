# Joins the core into two files, stance.h and stance.c:
#
#   cmake -DOUTPUT=FOLDER -P cmake/DropIn.cmake
#
# Text is only ever cut by position, as a CMake list would split it at ";".
cmake_minimum_required(VERSION 3.21)

if(NOT OUTPUT)
  message(FATAL_ERROR "Name the folder to write: cmake -DOUTPUT=FOLDER -P cmake/DropIn.cmake")
endif()
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/.. ABSOLUTE)
include(${root}/cmake/Core.cmake)

# Appends a file to `output`, with each of our own includes replaced by what it names. A file with
# an include guard goes in only the first time.
function(append_file path)
  get_property(seen GLOBAL PROPERTY seen_${path})
  if(seen)
    return()
  endif()
  file(READ ${root}/${path} rest)
  if(rest MATCHES "\n#ifndef [A-Z_0-9]+_H\n")
    set_property(GLOBAL PROPERTY seen_${path} TRUE)
  endif()
  # A source file's macros end with it, as they do when it is compiled alone.
  set(macros "")
  if(path MATCHES "\\.c$")
    string(REGEX MATCHALL "\n#define [A-Za-z_0-9]+" macros "\n${rest}")
    list(REMOVE_DUPLICATES macros)
    list(TRANSFORM macros REPLACE "\n#define (.*)" "#undef \\1\n")
  endif()

  set(rest "\n/* ==== ${path} ==== */\n${rest}")
  while(rest MATCHES "\n#include (\"([^\"]+)\"|<(stance/[^>]+)>)")
    if(CMAKE_MATCH_2)
      set(included src/${CMAKE_MATCH_2})
    else()
      set(included include/${CMAKE_MATCH_3})
    endif()
    string(FIND "${rest}" "${CMAKE_MATCH_0}" at)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    string(SUBSTRING "${rest}" 0 ${at} before)
    math(EXPR at "${at} + ${length}")
    string(SUBSTRING "${rest}" ${at} -1 rest)
    file(APPEND ${output} "${before}")
    append_file(${included})
  endwhile()
  file(APPEND ${output} "${rest}" ${macros})
endfunction()

# write(NAME OPENING FILES...) leaves an unchanged file alone, so that nothing is rebuilt for it.
function(write name opening)
  set(output ${OUTPUT}/${name}.new)
  file(READ ${root}/LICENSE licence)
  file(WRITE ${output} "/* Stance in two files, generated from its sources. "
    "Compile stance.c as C11 or later.\n\n${licence}*/\n${opening}")
  foreach(path IN LISTS ARGN)
    if(path STREQUAL "stance.h")
      file(APPEND ${output} "\n#include \"stance.h\"\n")
    else()
      append_file(${path})
    endif()
  endforeach()
  file(COPY_FILE ${output} ${OUTPUT}/${name} ONLY_IF_DIFFERENT)
  file(REMOVE ${output})
endfunction()

list(TRANSFORM stance_core_headers PREPEND include/stance/)
write(stance.h "" ${stance_core_headers})

set(sources "")
foreach(folder IN LISTS stance_core_folders)
  file(GLOB_RECURSE files RELATIVE ${root} ${root}/src/${folder}/*.c)
  list(APPEND sources ${files})
endforeach()
# exact.h must come before any function and system.h before any of the C library's own headers.
write(stance.c "#define STN_DROP_IN\n" src/base/exact.h src/base/system.h stance.h ${sources})
