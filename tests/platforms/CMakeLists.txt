# run.sh builds main.c for other platforms. Here it only gets our warnings and linters.
stance_add_tests()
