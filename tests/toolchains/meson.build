e2e_tests += ['toolchains/digits', 'toolchains/gnuplot']
