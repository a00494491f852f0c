model_sources += files('context.c', 'question.c', 'rows.c', 'summary.c', 'waits.c')
