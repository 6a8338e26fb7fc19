e2e_tests += ['cluster/slurm', 'cluster/parallel']
