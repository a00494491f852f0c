model_tests += {'perf-script': files('../text/profiles.c', 'test-perf-script.c')}
