model_tests += {'lines': files('test-lines.c')}
