app_sources += files('dialog.c', 'form.c', 'plan.c', 'processes.c', 'run.c')
