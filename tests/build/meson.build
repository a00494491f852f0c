model_tests += {
  'build-joins': files('test-joins.c'),
  'build-rows': files('test-rows.c'),
  'build-slices': files('test-slices.c'),
}
