"""The student kit: `release` builds it, and `checker` is what runs inside it."""
