stance_add_tests()
if(TARGET stance_program)
  add_dependencies(dungeon_fight stance_program)
endif()
