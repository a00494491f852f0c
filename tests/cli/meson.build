test('cli',
  executable('test-cli', 'test-cli.c', dependencies: test_dep),
  env: cli_test_environment,
  depends: cli,
  protocol: 'tap',
  timeout: 120,
)
