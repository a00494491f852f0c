model_tests += {'pyperf': files('../text/profiles.c', 'test-pyperf.c')}
