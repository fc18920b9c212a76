"""Every algorithm of the course, written once, in plain numpy."""
