# Every build compiles the targets. Only fuzz.py, which builds with clang, links them.
fuzz_targets = static_library('fuzz-targets',
  'checked-arena.c',
  'fuzzer.c',
  'importers.c',
  'packed-folder.c',
  'small-parsers.c',
  'targets.c',
  dependencies: test_dep,
)

executable('fuzzer',
  link_whole: fuzz_targets,
  link_args: [
    '-fsanitize=fuzzer',
    '-Wl,--wrap=tl_arena_new,--wrap=tl_arena_alloc,--wrap=tl_arena_free',
  ],
  dependencies: test_dep,
  build_by_default: false,
)
