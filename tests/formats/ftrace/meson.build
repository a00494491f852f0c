model_tests += {'ftrace': files('test-ftrace.c')}
