# Each example's own --verify is a test too; examples/CMakeLists.txt adds those.
if(TARGET example_arena AND TARGET stance_program)
  stance_add_tests(stance_lua)
  add_dependencies(examples_programs examples stance_program)
endif()
