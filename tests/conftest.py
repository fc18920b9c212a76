import os

# A real course's secret or database, set in the shell, must never reach a test.
for name in [name for name in os.environ if name.startswith("SOFTMARK_")]:
    del os.environ[name]
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
