model_sources += files('args-reader.c', 'args-writer.c', 'lane.c', 'table.c', 'trace.c', 'zoom.c')
