model_tests += {
  'instruments-bundle': files('test-bundle.c', 'bundle-writer.c'),
  'instruments-deep-copy': files('test-deep-copy.c'),
  'instruments-demangle': files('test-demangle.c'),
  'instruments-xml': files('test-xml.c'),
}
