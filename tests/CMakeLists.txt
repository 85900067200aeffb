find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET GLOBAL cmocka)

set(STANCE_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Public models and statecharts; the tests that need them are skipped without it")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
stance_configure(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC stance PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC _POSIX_C_SOURCE=200809L
  TEST_DATA_DIR="${STANCE_TEST_DATA}" TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TEST_BIN_DIR="${PROJECT_BINARY_DIR}/bin")

# Makes a test FOLDER.NAME of each test_NAME.c in the calling folder, linked to the folder's other
# C files and to the libraries given. The target FOLDER_tests builds them all.
function(stance_add_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB tests CONFIGURE_DEPENDS test_*.c)
  file(GLOB helpers CONFIGURE_DEPENDS *.c)
  list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
  set(libraries test_support ${ARGN})
  if(helpers)
    add_library(${folder}_helpers STATIC ${helpers})
    stance_configure(${folder}_helpers)
    target_link_libraries(${folder}_helpers PUBLIC ${libraries})
    set(libraries ${folder}_helpers)
  endif()
  add_custom_target(${folder}_tests)
  foreach(source IN LISTS tests)
    string(REGEX REPLACE ".*/test_(.*)\\.c$" "\\1" name ${source})
    add_executable(${folder}_${name} ${source})
    stance_configure(${folder}_${name})
    target_link_libraries(${folder}_${name} PRIVATE ${libraries})
    set_target_properties(${folder}_${name} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
    add_dependencies(${folder}_tests ${folder}_${name})
    add_test(NAME ${folder}.${name} COMMAND ${folder}_${name})
  endforeach()
endfunction()

stance_add_folders(.)
