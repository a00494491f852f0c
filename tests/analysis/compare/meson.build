foreach name : ['comparison', 'twin']
  model_tests += {'analysis-' + name: files('test-' + name + '.c', 'stacks.c', '../made-up.c')}
endforeach

test('diff',
  executable('test-diff', 'test-diff.c', dependencies: test_dep),
  env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
  depends: cli,
  protocol: 'tap',
)

test('change-colours',
  executable('test-change-colours', 'test-colours.c', dependencies: [paint_dep, test_dep]),
  env: test_environment,
  protocol: 'tap',
)
