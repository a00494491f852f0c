model_libraries += cc.find_library('iberty', has_headers: 'libiberty/demangle.h')

model_sources += files(
  'binaries.c',
  'binary.c',
  'build-id.c',
  'debug-files.c',
  'debug-info.c',
  'demangle.c',
  'elf-file.c',
  'kernel-symbols.c',
  'mappings.c',
  'plt.c',
  'range-index.c',
  'range-map.c',
  'regular-file.c',
  'symbol-table.c',
)
