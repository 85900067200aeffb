stance_add_tests()

find_program(STANCE_NEOVIM nvim)
if(TARGET stance_program AND TARGET PkgConfig::JANSSON AND STANCE_NEOVIM)
  add_test(NAME editor.neovim
    COMMAND ${STANCE_NEOVIM} --headless --clean -n -c "luafile ${CMAKE_CURRENT_SOURCE_DIR}/neovim.lua" -c cquit)
  set(home ${CMAKE_CURRENT_BINARY_DIR}/neovim)
  set_tests_properties(editor.neovim PROPERTIES TIMEOUT 300 ENVIRONMENT
    "PATH=${PROJECT_BINARY_DIR}/bin:$ENV{PATH};XDG_CACHE_HOME=${home};XDG_STATE_HOME=${home};STANCE_SOURCE=${PROJECT_SOURCE_DIR}")
else()
  message(STATUS "The language server's test with a real editor is left out: it needs Neovim")
endif()

find_program(STANCE_NODE node)
find_program(STANCE_NPM npm)
if(STANCE_NODE AND STANCE_NPM)
  set(extension ${PROJECT_SOURCE_DIR}/editors/vscode)
  add_test(NAME editor.packages COMMAND ${PROJECT_SOURCE_DIR}/tools/lens/install.sh ${extension})
  add_test(NAME editor.grammar COMMAND ${STANCE_NODE} ${extension}/tests/grammar.test.js)
  set_tests_properties(editor.packages PROPERTIES FIXTURES_SETUP editor_packages)
  set_tests_properties(editor.grammar PROPERTIES FIXTURES_REQUIRED editor_packages)
endif()
