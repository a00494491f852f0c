# Built as distributions build, with no frame pointers.
record_workload = executable('workload', 'workload.c',
  c_args: ['-g', '-O2', '-fomit-frame-pointer', '-fno-optimize-sibling-calls'],
  link_args: '-Wl,--build-id',
  dependencies: dependency('threads'),
  override_options: 'b_sanitize=none',
)

record_test_dep = declare_dependency(
  link_with: static_library('record-scripts', 'scripts.c', dependencies: test_dep),
  dependencies: test_dep,
)

foreach name : ['native', 'recorder']
  test('record-' + name,
    executable('test-' + name, 'test-' + name + '.c', dependencies: record_test_dep),
    env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
    depends: [cli, record_workload],
    protocol: 'tap',
    timeout: 120,
  )
endforeach

model_tests += {'recording': files('test-recording.c')}
