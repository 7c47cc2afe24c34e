from benchmarks.harness import Wall  # noqa: F401
