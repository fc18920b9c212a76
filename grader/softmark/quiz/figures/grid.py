"""A grid of cells: a board, an image, a filter."""

from collections.abc import Iterable, Sequence
from typing import Any

from . import svg
from .svg import XY, Drawing

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class Grid(Drawing):
    """`cells` are rows of numbers or text, from the top. Rows and columns count from 0."""

    def __init__(
        self,
        alt: str,
        cells: Iterable[Iterable[Any]],
        *,
        rows: Sequence[Any] = (),
        columns: Sequence[Any] = (),
        cell: float = 44,
        title: str = "",
    ) -> None:
        super().__init__(alt, title)
        self._cells = [[svg.label_of(label) for label in row] for row in cells]
        self._rows, self._columns = [svg.label_of(row) for row in rows], columns
        self._side = max(cell, *(svg.width_of(label, 14) + 8 for row in self._cells for label in row))
        self._fills: dict[XY, str] = {}
        self._marks: list[str] = []

    def shade(self, row: int, column: int, dark: bool = False) -> None:
        """Light grey, or dark for a wall."""
        self._fills[self._centre(row, column)] = "#444" if dark else svg.GREY

    def note(self, row: int, column: int, label: Any) -> None:
        """Small text in the cell's top left corner."""
        x, y = self._centre(row, column)
        self._marks.append(svg.text((x - self._side / 2 + 3, y - self._side / 2 + 8), label, 10, "start"))

    def arrow(self, row: int, column: int, direction: str) -> None:
        """From the cell across its "up", "down", "left" or "right" edge."""
        (x, y), (dx, dy) = self._centre(row, column), _DIRECTIONS[direction]
        near, far = self._side / 2 - 9, self._side / 2 + 10
        self._marks.append(svg.arrow((x + dx * near, y + dy * near), (x + dx * far, y + dy * far)))

    def outline(self, row: int, column: int, height: int = 1, width: int = 1) -> None:
        """A heavy frame round a block of cells, given its top left one."""
        side = self._side
        frame = f"M{column * side},{row * side}h{width * side}v{height * side}h{-width * side}Z"
        self._marks.append(svg.stroke(frame, width=4))

    def _centre(self, row: int, column: int) -> XY:
        if not (0 <= row < len(self._cells) and 0 <= column < len(self._cells[row])):
            raise ValueError(f"the grid has no cell at row {row}, column {column}")
        return (column + 0.5) * self._side, (row + 0.5) * self._side

    def _draw(self) -> tuple[list[str], XY, XY]:
        side, elements = self._side, []
        for row, labels in enumerate(self._cells):
            for column, label in enumerate(labels):
                at = self._centre(row, column)
                fill = self._fills.get(at, "#fff")
                ink = "#fff" if fill == "#444" else "#000"
                elements += [svg.box(at, side, side, fill), f'<g fill="{ink}">{svg.text(at, label, 14)}</g>']
        elements += [svg.text((-8, (i + 0.5) * side), name, 12, "end") for i, name in enumerate(self._rows)]
        elements += [svg.text(((i + 0.5) * side, -12), name, 12) for i, name in enumerate(self._columns)]
        left = -12 - max((svg.width_of(name, 12) for name in self._rows), default=0)
        far = (max(map(len, self._cells)) * side + 12, len(self._cells) * side + 12)
        return elements + self._marks, (left, -24 if len(self._columns) else -12), far
