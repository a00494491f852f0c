model_tests += {
  'waits-formats': files('test-formats.c', 'answer.c', '../../build/kernel/script.c'),
  'waits-rules': files('test-rules.c', 'answer.c'),
}

test('waits-chain',
  executable('test-waits-chain', 'test-chain.c', 'answer.c', '../../paint/shot.c',
    dependencies: [paint_dep, test_dep],
  ),
  env: test_environment,
  protocol: 'tap',
)

test('why',
  executable('test-why', 'test-why.c', dependencies: test_dep),
  env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
  depends: cli,
  protocol: 'tap',
)
