test_dep = declare_dependency(
  link_with: static_library('test-support', 'building.c', 'traces.c', dependencies: model_dep),
  dependencies: model_dep,
  include_directories: include_directories('..', '.'),
)
