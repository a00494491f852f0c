foreach name : ['archives', 'encodings', 'hold-back', 'paths', 'progress', 'resources']
  model_tests += {'load-' + name: files('inputs.c', 'test-' + name + '.c')}
endforeach
