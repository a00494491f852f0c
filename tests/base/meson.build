model_tests += {
  'base-containers': files('test-containers.c'),
  'base-control-group': files('test-control-group.c'),
  'base-memory': files('test-memory.c'),
  'base-parallel': files('test-parallel.c'),
  'base-units': files('test-units.c'),
}
