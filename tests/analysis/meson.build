foreach name : ['calls', 'search', 'statistics']
  model_tests += {'analysis-' + name: files('test-' + name + '.c', 'made-up.c')}
endforeach

test('analysis-flame',
  executable('test-analysis-flame', 'test-flame.c', 'made-up.c', dependencies: [paint_dep, test_dep]),
  env: test_environment,
  protocol: 'tap',
)

test('top',
  executable('test-top', 'test-top.c', dependencies: test_dep),
  env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
  depends: cli,
  protocol: 'tap',
)

subdir('inspect')
