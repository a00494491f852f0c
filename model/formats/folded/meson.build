model_sources += files('folded.c', 'frames.c')
