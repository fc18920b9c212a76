"""Nodes and edges: a tree, a network, a state machine."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from . import svg
from .svg import XY, Drawing


@dataclass(frozen=True)
class _Node:
    at: XY
    half: XY  # half its width and height
    is_round: bool

    def rim(self, towards: XY) -> XY:
        dx, dy = towards[0] - self.at[0], towards[1] - self.at[1]
        across, down = abs(dx) / self.half[0], abs(dy) / self.half[1]
        scale = math.hypot(across, down) if self.is_round else max(across, down)
        return self.at[0] + dx / scale, self.at[1] + dy / scale


class Diagram(Drawing):
    """Nodes sit at (x, y), with y running down the page. `spacing` is one unit of each, in pixels."""

    def __init__(self, alt: str, *, spacing: XY = (110, 80), title: str = "") -> None:
        super().__init__(alt, title)
        self._spacing = spacing
        self._nodes: dict[Hashable, _Node] = {}
        self._lines: list[str] = []
        self._shapes: list[str] = []
        self._extent: list[XY] = []

    def node(
        self,
        name: Hashable,
        x: float,
        y: float,
        label: Any = None,
        shape: str = "circle",
        shaded: bool = False,
    ) -> None:
        """A "circle", a "box", or "plain" text. The label defaults to the name."""
        if shape not in ("circle", "box", "plain"):
            raise ValueError(f"a node's shape is 'circle', 'box' or 'plain', not {shape!r}")
        label = svg.label_of(name if label is None else label)
        at, fill = (x * self._spacing[0], y * self._spacing[1]), svg.GREY if shaded else "#fff"
        half = (svg.width_of(label, 14) / 2 + 7, 14 + 8.0 * label.count("\n"))
        if shape == "circle":
            half = (max(19, *half),) * 2
            self._shapes.append(svg.circle(at, half[0], fill))
        elif shape == "box":
            self._shapes.append(svg.box(at, 2 * half[0], 2 * half[1], fill))
        self._shapes.append(svg.text(at, label, 14))
        self._nodes[name] = _Node(at, half, shape == "circle")
        self._cover(at, half)

    def edge(
        self,
        start: Hashable,
        end: Hashable,
        label: Any = "",
        *,
        arrow: bool = True,
        bend: float = 0,
        along: float = 0.5,
        style: str = "solid",
    ) -> None:
        """`bend` bows it to its left, by pixels; `along` slides the label. A node to itself is a loop."""
        tail, head, label = self._nodes[start], self._nodes[end], svg.label_of(label)
        (x0, y0), (x1, y1) = tail.at, head.at
        if start == end:
            rise = (tail.half[1] + 42) * (1 if bend < 0 else -1)
            pulls = [(x0 - 34, y0 + rise), (x0 + 34, y0 + rise)]
            spot = (x0, y0 + rise)
        else:
            push = 4 / 3 * bend / math.dist(tail.at, head.at)
            dx, dy = x1 - x0, y1 - y0
            pulls = [(x0 + t * dx + push * dy, y0 + t * dy - push * dx) for t in (1 / 3, 2 / 3)]
            bow = 3 * along * (1 - along) * push
            spot = (x0 + along * dx + bow * dy, y0 + along * dy - bow * dx)
        first, last = tail.rim(pulls[0]), head.rim(pulls[1])
        curved = bool(bend) or start == end
        rest = ("C" if curved else "L") + svg.through([*pulls, last] if curved else [last])[1:]
        self._lines.append(svg.stroke(svg.through([first]) + rest, style, 1.3))
        if arrow:
            self._lines.append(svg.arrowhead(pulls[1] if curved else first, last))
        half = (svg.width_of(label, 12) / 2 + 1, 8 + 8 * label.count("\n"))
        if label:
            self._shapes += [svg.box(spot, 2 * half[0], 2 * half[1], "#fff", "none"), svg.text(spot, label)]
        self._cover(spot, half)

    def _cover(self, at: XY, half: XY) -> None:
        self._extent += [(at[0] - half[0], at[1] - half[1]), (at[0] + half[0], at[1] + half[1])]

    def _draw(self) -> tuple[list[str], XY, XY]:
        xs, ys = zip(*self._extent)
        return self._lines + self._shapes, (min(xs) - 8, min(ys) - 8), (max(xs) + 8, max(ys) + 8)
