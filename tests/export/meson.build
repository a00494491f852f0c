foreach name : ['formats', 'output', 'round-trip', 'writer']
  model_tests += {'export-' + name: files('test-' + name + '.c', 'exporting.c')}
endforeach

test('export-svg',
  executable('test-export-svg', 'test-svg.c', dependencies: [paint_dep, test_dep]),
  env: test_environment,
  protocol: 'tap',
)
