model_tests += {'notes': files('test-notes.c')}
