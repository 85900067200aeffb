# What makes a static library one that games use: its shared twin, its name under stance::, and
# its install rules.

get_property(has_shared GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
set(STANCE_SHARED OFF)
set(STANCE_DEFAULT_KIND static)
if(has_shared AND (STANCE_BUILD_SHARED OR BUILD_SHARED_LIBS))
  set(STANCE_SHARED ON)
  if(BUILD_SHARED_LIBS)
    set(STANCE_DEFAULT_KIND shared)
  endif()
endif()

if(STANCE_INSTALL)
  include(GNUInstallDirs)
  set(STANCE_CMAKE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/stance)
  # What is installed finds libstance.so beside it, under any prefix.
  if(APPLE)
    set(STANCE_ORIGIN @loader_path)
  else()
    set(STANCE_ORIGIN $ORIGIN)
  endif()
endif()

function(stance_configure_shared target)
  stance_configure(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_definitions(${target} PRIVATE STANCE_BUILDING_SHARED)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endif()
endfunction()

# Keeps a shared library or module from exporting what it took from archives, and trims that.
function(stance_hide_archives target)
  if(NOT APPLE AND NOT MSVC)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  endif()
endfunction()

function(stance_install_target target part kind)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${part})
  install(TARGETS ${target} EXPORT stance-${part}-${kind}
          RUNTIME COMPONENT ${part} LIBRARY COMPONENT ${part} ARCHIVE COMPONENT ${part}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT stance-${part}-${kind} NAMESPACE stance:: DESTINATION ${STANCE_CMAKE_DIR}
          COMPONENT ${part})
endfunction()

# stance_offer(PART STATIC_TARGET DESCRIPTION [SOURCES ...] [LIBRARIES ...] [INCLUDES ...]
#              [REQUIRES ...] [FLAGS ...])
# PART is `stance` for the core. The twin is built from SOURCES, INCLUDES and LIBRARIES, and without
# SOURCES there is none. REQUIRES names the same libraries for pkg-config, and FLAGS links
# those of them that have no .pc file.
function(stance_offer part static description)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;LIBRARIES;INCLUDES;REQUIRES;FLAGS")
  set(name stance_${part})
  if(part STREQUAL "stance")
    set(name stance)
  endif()
  set(kinds static)
  set(shared "")

  if(STANCE_SHARED AND arg_SOURCES)
    list(APPEND kinds shared)
    set(shared ${name}_shared)
    add_library(${shared} SHARED ${arg_SOURCES})
    stance_configure_shared(${shared})
    stance_hide_archives(${shared})
    # MSVC would give the import library the static one's name. Descriptions may grow with any
    # minor version, so that is part of the binary interface.
    set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${name}
      ARCHIVE_OUTPUT_NAME ${name}$<$<BOOL:${MSVC}>:_dll>
      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    if(NOT part STREQUAL "stance")
      target_link_libraries(${shared} PUBLIC stance_shared PRIVATE stance_base_helpers)
      set_target_properties(${shared} PROPERTIES INSTALL_RPATH "${STANCE_ORIGIN}")
    endif()
    target_include_directories(${shared} SYSTEM PUBLIC ${arg_INCLUDES})
    if(part STREQUAL "stance" OR arg_INCLUDES) # a game may call these libraries itself
      target_link_libraries(${shared} PUBLIC ${arg_LIBRARIES})
    else()
      target_link_libraries(${shared} PRIVATE ${arg_LIBRARIES})
    endif()
  endif()

  if(STANCE_DEFAULT_KIND IN_LIST kinds)
    add_library(stance::${part} ALIAS ${${STANCE_DEFAULT_KIND}})
  else()
    add_library(stance::${part} ALIAS ${static})
  endif()
  if(NOT STANCE_INSTALL)
    if(STANCE_DEFAULT_KIND STREQUAL "shared")
      set_target_properties(${static} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    return()
  endif()

  foreach(kind IN LISTS kinds)
    stance_install_target(${${kind}} ${part} ${kind})
  endforeach()
  stance_install_pkg_config()
  set_property(GLOBAL APPEND PROPERTY STANCE_PARTS ${part})
  set_property(GLOBAL PROPERTY STANCE_${part}_DESCRIPTION "${description}")
endfunction()

# The part of stance_offer that writes the .pc file, from that function's variables.
function(stance_install_pkg_config)
  string(REPLACE _ - module ${name})
  set(libs "-L\${libdir} -l${name}")
  set(requires "")
  set(private "")
  list(JOIN arg_REQUIRES ", " outside)
  if(part STREQUAL "stance")
    if(arg_LIBRARIES)
      string(APPEND libs " -lm -pthread")
    endif()
    if(STANCE_SHARED AND NOT WIN32)
      string(APPEND libs "@run_path@")
    endif()
  elseif(shared AND NOT arg_INCLUDES)
    set(requires "stance = ${PROJECT_VERSION}")
    set(private "${outside}")
  elseif(arg_REQUIRES)
    set(requires "stance = ${PROJECT_VERSION}, ${outside}")
  else()
    # A static library needs the helpers in the static core, which -lstance may not pick.
    set(requires "stance = ${PROJECT_VERSION}")
    list(TRANSFORM arg_LIBRARIES PREPEND -l REGEX "^[^/-]")
    list(JOIN arg_LIBRARIES " " outside)
    string(APPEND libs " \${libdir}/libstance.a ${outside}")
  endif()

  list(JOIN arg_FLAGS " " private_libs)
  if(private_libs AND NOT shared)
    string(APPEND libs " ${private_libs}")
  endif()

  # The paths start from the file's own folder, so that an installed tree may be moved.
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_includes ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  set(cflags "-I\${includedir}")
  if(NOT arg_REQUIRES)
    list(TRANSFORM arg_INCLUDES PREPEND " -I")
    string(APPEND cflags ${arg_INCLUDES})
  endif()
  set(pc ${PROJECT_BINARY_DIR}/pkgconfig/${module}.pc)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/stance.pc.in ${pc}.in @ONLY)
  install(CODE "
    set(run_path [[ -Wl,-rpath,\${libdir}]])
    if(CMAKE_INSTALL_PREFIX STREQUAL /usr)
      set(run_path \"\")
    endif()
    configure_file([[${pc}.in]] [[${pc}]] @ONLY)" COMPONENT ${part})
  install(FILES ${pc} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT ${part})
endfunction()
