foreach name : ['archives', 'encodings', 'paths', 'progress', 'resources']
  model_tests += {'load-' + name: files('inputs.c', 'test-' + name + '.c')}
endforeach
