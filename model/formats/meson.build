model_sources += files('folder.c', 'table.c')
