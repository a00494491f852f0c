model_sources += files('ftrace.c', 'line.c', 'payload.c', 'reader.c', 'systrace.c')
