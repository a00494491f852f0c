test_environment = environment({
  'G_DEBUG': 'fatal-warnings',
  'LC_ALL': 'C.UTF-8',
})

# Each folder adds {'name': [sources]} for its test programs.
model_tests = {}
subdir('base')

foreach name, sources : model_tests
  test(name, executable('test-' + name, sources, dependencies: model_dep),
    env: test_environment,
    protocol: 'tap',
    timeout: 120,
  )
endforeach
