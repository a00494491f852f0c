model_tests += {'austin': files('../text/profiles.c', 'test-austin.c')}
