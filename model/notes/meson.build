model_sources += files(
  'notebook.c',
  'notes-json.c',
  'notes.c',
  'placing.c',
  'shelf.c',
)
