# The doubles, the fuzzers and the benchmark.  None is installed.
