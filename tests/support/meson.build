test_dep = declare_dependency(
  link_with: static_library('test-support',
    'building.c',
    'cuts.c',
    'invariants.c',
    'seeds.c',
    'traces.c',
    dependencies: model_dep,
  ),
  dependencies: model_dep,
  include_directories: include_directories('..', '.'),
)

if get_option('b_sanitize') == 'thread'
  wrapped = []
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'async_queue_push', 'async_queue_pop',
                  'async_queue_try_pop']
    wrapped += '-Wl,--wrap=g_' + name
  endforeach
  test_dep = declare_dependency(
    link_whole: static_library('thread-sanitizer', 'thread-sanitizer.c', dependencies: model_dep),
    link_args: wrapped,
    dependencies: test_dep,
  )
endif
