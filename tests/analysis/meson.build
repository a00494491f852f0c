foreach name : ['calls', 'search', 'statistics']
  model_tests += {'analysis-' + name: files('test-' + name + '.c', 'made-up.c')}
endforeach

test('analysis-flame',
  executable('test-analysis-flame', 'test-flame.c', 'made-up.c', dependencies: [paint_dep, test_dep]),
  env: test_environment,
  protocol: 'tap',
)
