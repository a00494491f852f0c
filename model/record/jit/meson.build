collector_dir = get_option('prefix') / get_option('libdir') / 'tracelane'

# Other programs load it, so it needs nothing but the C library, not even a sanitizer's.
jit_collector = shared_module('tracelane-jit', 'collector.c',
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_sanitize=none'],
  install: true,
  install_dir: collector_dir,
)

# Through this header, whatever links the model also builds the collector.
model_sources += custom_target(
  output: 'collector-dir.h',
  command: ['echo', '#define TL_COLLECTOR_DIR "@0@"'.format(collector_dir)],
  capture: true,
  depends: jit_collector,
)

model_sources += files(
  'code-map.c',
  'code-range.c',
  'collector-folder.c',
  'collector-parser.c',
  'jit.c',
  'jitdump-parser.c',
  'parser.c',
  'perf-map-files.c',
  'perf-map-parser.c',
  'process.c',
  'sample-queue.c',
  'source.c',
)
