# Two builds of one library, for the tests to look into.
sample_paths = []
sample_builds = []
foreach name, id : {'SAMPLE': '0x0123456789abcdef', 'OTHER_SAMPLE': '0xfedcba9876543210'}
  sample = shared_module(name.to_lower(), 'sample-library.c',
    link_args: '-Wl,--build-id=' + id,
    override_options: ['b_sanitize=none', 'b_lto=false', 'debug=true', 'optimization=2'],
    build_by_default: false,
  )
  sample_builds += sample
  sample_paths += '#define @0@_PATH "@1@"'.format(name, sample.full_path())
endforeach

sample_sources = [
  files('sample.c'),
  custom_target(
    output: 'sample-paths.h',
    command: ['echo', '\n'.join(sample_paths)],
    capture: true,
    depends: sample_builds,
  ),
]

model_tests += {
  'symbols-binaries': [files('test-binaries.c'), sample_sources],
  'symbols-loading': [
    files('test-loading.c', '../build/kernel/script.c', '../formats/perfetto/protobuf.c'),
    sample_sources,
  ],
  'symbols-tables': files('test-tables.c'),
}
