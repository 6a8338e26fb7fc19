sources += files('config.c', 'decode.c', 'parse.c', 'value.c')
