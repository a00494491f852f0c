test('text',
  executable('test-text', 'test-text.c', 'hostile.c', dependencies: test_dep),
  env: cli_test_environment,
  depends: cli,
  protocol: 'tap',
  timeout: 120,
)
