"""Each module is a benchmark, run from the checkout as `python -m benchmarks.NAME`."""
