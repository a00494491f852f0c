model_tests += {
  'build-rows': files('test-rows.c'),
  'build-slices': files('test-slices.c'),
}
