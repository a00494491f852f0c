model_tests += {
  'jit-code': files('test-code.c', 'jitdump-writer.c'),
  'jit-naming': files('test-naming.c', 'jitdump-writer.c'),
}

jit_client = executable('jit-client', 'client.c', 'jitdump-writer.c',
  include_directories: model_include,
  dependencies: dependency('glib-2.0', include_type: 'system'),
  override_options: 'b_sanitize=none',
)

test('jit-recording',
  executable('test-recording', 'test-recording.c', dependencies: record_test_dep),
  env: {
    'LC_ALL': 'C.UTF-8',
    'TRACELANE_CLI': cli.full_path(),
    'JIT_CLIENT': jit_client.full_path(),
  },
  depends: [cli, jit_client],
  protocol: 'tap',
  timeout: 120,
)
