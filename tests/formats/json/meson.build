model_tests += {
  'json-damage': files('damage.c', 'quotes.c'),
  'json-events': files('events.c', 'quotes.c'),
  'json-pieces': files('pieces.c'),
  'json-profiles': files('profiles.c', 'quotes.c'),
  'json-scanner': files('scanner.c'),
  'json-speedscope': files('speedscope.c', 'quotes.c'),
}
