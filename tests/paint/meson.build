foreach name : ['geometry', 'layout', 'pictures']
  test('paint-' + name,
    executable('test-paint-' + name, 'test-' + name + '.c', 'shot.c',
      dependencies: [paint_dep, test_dep],
    ),
    env: test_environment,
    protocol: 'tap',
  )
endforeach
