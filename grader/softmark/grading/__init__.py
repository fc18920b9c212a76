"""The judge: draw cases, run a submission on them in the sandbox, compare, score and explain."""
