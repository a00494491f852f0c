foreach name : ['limits', 'memory-caps', 'outside', 'ranges', 'shortages']
  test(name,
    executable('test-' + name, 'test-' + name + '.c', 'confined.c', '../load/inputs.c',
      dependencies: test_dep,
    ),
    env: {'LC_ALL': 'C.UTF-8', 'TRACELANE_CLI': cli.full_path()},
    depends: cli,
    protocol: 'tap',
    timeout: 120,
  )
endforeach
