"""The worker for an assignment that draws random numbers.

numpy loads its generators on first use, which takes longer than most exercises do, so they are loaded
once. They make every fork a little dearer, so other assignments go without.
"""

import numpy.random

from .worker import serve, warm_up

__all__ = ["serve", "warm_up"]

numpy.random.default_rng(0).normal(size=2)  # the first generator sets up more
