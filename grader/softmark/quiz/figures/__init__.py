"""Pictures for questions, as SVG in black, white and grey, so that they survive a photocopier."""

from .diagram import Diagram
from .grid import Grid
from .plot import Plot
from .svg import Drawing

__all__ = ["Diagram", "Drawing", "Grid", "Plot"]
