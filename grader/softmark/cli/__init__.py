"""The command line: parse, call the API, print. Commands import what they need when they run."""

from .base import main

__all__ = ["main"]
