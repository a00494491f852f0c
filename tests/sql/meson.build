foreach name : ['database', 'row-writer', 'search', 'tables']
  model_tests += {'sql-' + name: files('test-' + name + '.c', 'random-trace.c')}
endforeach
