model_tests += {
  'store-args': files('test-args.c'),
  'store-links': files('test-links.c'),
  'store-table': files('test-table.c'),
  'store-zoom': files('test-zoom.c'),
}
