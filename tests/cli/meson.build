test('cli',
  executable('test-cli', 'test-cli.c', dependencies: test_dep),
  env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
  depends: cli,
  protocol: 'tap',
  timeout: 120,
)
