pkg_check_modules(JANSSON QUIET IMPORTED_TARGET jansson)
if(TARGET stance_scxml AND JANSSON_FOUND)
  stance_add_tests(stance_scxml PkgConfig::JANSSON)
endif()
