model_tests += {'python-reading': files('test-reading.c')}
