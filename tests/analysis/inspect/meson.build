foreach name : ['details', 'events', 'queries', 'rows', 'source-code']
  model_tests += {'inspect-' + name: files('test-' + name + '.c', 'checks.c', '../made-up.c')}
endforeach
