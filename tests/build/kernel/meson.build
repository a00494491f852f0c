foreach name : ['calls', 'markers', 'scheduling', 'tasks']
  model_tests += {'kernel-' + name: files('test-' + name + '.c', 'script.c')}
endforeach
