model_tests += {
  'ltt-facilities': files('test-facilities.c', 'writer.c'),
  'ltt-markers': files('test-markers.c', 'writer.c'),
}
