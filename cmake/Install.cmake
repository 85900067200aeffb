# What is installed besides the libraries, and the Debian packages. Each library is a component, and
# so is the program.

get_property(parts GLOBAL PROPERTY STANCE_PARTS)
include(${CMAKE_CURRENT_LIST_DIR}/Core.cmake)
list(TRANSFORM stance_core_headers PREPEND include/stance/ OUTPUT_VARIABLE headers)
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stance COMPONENT stance)
foreach(part IN LISTS parts)
  if(NOT part STREQUAL "stance")
    install(FILES include/stance/${part}.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/stance
            COMPONENT ${part})
  endif()
endforeach()
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright COMPONENT stance)

include(CMakePackageConfigHelpers)
get_property(STANCE_HAS_MESHOPT GLOBAL PROPERTY STANCE_HAS_MESHOPT)
configure_file(cmake/stance-config.cmake.in stance-config.cmake @ONLY)
write_basic_package_version_file(stance-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/stance-config.cmake
              ${PROJECT_BINARY_DIR}/stance-config-version.cmake
        DESTINATION ${STANCE_CMAKE_DIR} COMPONENT stance)

if(TARGET stance_program)
  install(TARGETS stance_program RUNTIME COMPONENT tools)
  list(APPEND parts tools)
  set_property(GLOBAL PROPERTY STANCE_tools_DESCRIPTION
    "Runs, checks, draws and debugs Stance scripts")
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Stance authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL ${parts})
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/lib)
set(CPACK_DEBIAN_STANCE_PACKAGE_NAME stance)
# The optional libraries share the core's internals, so only the same version will do.
set(core "stance (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_GLTF_PACKAGE_DEPENDS "${core}, libjansson-dev, libmeshoptimizer-dev")
set(CPACK_DEBIAN_ASSIMP_PACKAGE_DEPENDS "${core}, libassimp-dev")
set(CPACK_DEBIAN_SCXML_PACKAGE_DEPENDS "${core}, libexpat1-dev")
set(CPACK_DEBIAN_LUA_PACKAGE_DEPENDS "${core}")
if(TARGET stance_lua)
  get_target_property(binding stance_lua ALIASED_TARGET)
  set(stance_lua54_needs ", liblua5.4-dev")
  set(stance_luajit_needs ", libluajit-5.1-dev")
  string(APPEND CPACK_DEBIAN_LUA_PACKAGE_DEPENDS "${${binding}_needs}")
endif()
foreach(part IN LISTS parts)
  string(TOUPPER ${part} upper)
  get_property(CPACK_DEBIAN_${upper}_DESCRIPTION GLOBAL PROPERTY STANCE_${part}_DESCRIPTION)
endforeach()
include(CPack)
