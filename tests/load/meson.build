foreach name : ['archives', 'encodings', 'paths', 'progress']
  model_tests += {'load-' + name: files('inputs.c', 'test-' + name + '.c')}
endforeach
