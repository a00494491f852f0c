model_tests += {'folded': files('../text/profiles.c', 'test-folded.c')}
