foreach name : ['fragments', 'streams', 'tsdl']
  model_tests += {'ctf-' + name: files('test-' + name + '.c', 'writer.c')}
endforeach
