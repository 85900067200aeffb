stance_add_tests()
