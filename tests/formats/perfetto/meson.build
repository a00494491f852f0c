foreach name : ['framing', 'system', 'track-events']
  model_tests += {'perfetto-' + name: files('test-' + name + '.c', 'protobuf.c')}
endforeach
