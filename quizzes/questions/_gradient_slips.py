"""Mistakes with gradients that questions of several topics look for."""

ASCENT = "ascent: Step against the gradient."
DROPPED_TWO = "dropped_two: Differentiating a square brings down a factor."
