"""Draws a chart as inline SVG, which takes its colours from the page."""

import math
from collections.abc import Iterator
from html import escape

from sphinx_dynamo.catalog.views.blocks import Chart, Series

_WIDTH, _HEIGHT = 560, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 540, 12, 268
_COLOURS = 6
# Series differ in shape too, for readers who cannot tell the colours apart.
_MARKERS = (
    "m-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0",
    "m-4.5 -4.5h9v9h-9z",
    "m0 -6l6 11h-12z",
    "m0 -6.5l6.5 6.5l-6.5 6.5l-6.5 -6.5z",
    "m0 6l6 -11h-12z",
)


def chart_html(chart: Chart) -> str:
    points = [point for series in chart.series for point in series.points]
    x_ticks, y_ticks = (_ticks(max(values)) for values in zip(*points, strict=True))
    label = escape(f"{chart.y_title} against {chart.x_title}. The table below has the numbers.")
    drawing = [*_axes(chart, x_ticks, y_ticks)]
    legend = []
    for number, series in enumerate(chart.series):
        drawing.append(_series(series, number, x_ticks[-1], y_ticks[-1]))
        legend.append(
            f'<li><svg viewBox="0 0 14 14" aria-hidden="true" class="{_colour(number)}">'
            f"{_marker(number, 7, 7)}</svg>{escape(series.label)}</li>"
        )
    return (
        f'<svg class="dynamo-plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'aria-label="{label}">'
        f'{"".join(drawing)}</svg>\n<ul class="dynamo-key">{"".join(legend)}</ul>\n'
    )


def _ticks(highest: float) -> list[float]:
    """Round numbers from zero to past the highest value."""
    power = 10.0 ** math.floor(math.log10(highest / 5))
    step = next(size * power for size in (1, 2, 5, 10) if highest / (size * power) <= 6)
    return [step * count for count in range(math.floor(highest / step) + 2)]


def _x(value: float, end: float) -> float:
    return round(_LEFT + (_RIGHT - _LEFT) * value / end, 1)


def _y(value: float, end: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * value / end, 1)


def _axes(chart: Chart, x_ticks: list[float], y_ticks: list[float]) -> Iterator[str]:
    for tick in x_ticks:
        x = _x(tick, x_ticks[-1])
        yield f'<path class="dynamo-rule" d="M{x} {_TOP}V{_BOTTOM}"/>'
        yield f'<text x="{x}" y="{_BOTTOM + 19}" text-anchor="middle">{tick:,g}</text>'
    for tick in y_ticks:
        y = _y(tick, y_ticks[-1])
        yield f'<path class="dynamo-rule" d="M{_LEFT} {y}H{_RIGHT}"/>'
        yield f'<text x="{_LEFT - 8}" y="{y}" dy="4" text-anchor="end">{tick:,g}</text>'
    below = f"translate({(_LEFT + _RIGHT) // 2} {_HEIGHT - 8})"
    yield f'<text transform="{below}" text-anchor="middle">{escape(chart.x_title)}</text>'
    turn = f"translate(14 {(_TOP + _BOTTOM) // 2}) rotate(-90)"
    yield f'<text transform="{turn}" text-anchor="middle">{escape(chart.y_title)}</text>'


def _series(series: Series, number: int, x_end: float, y_end: float) -> str:
    places = [(_x(x, x_end), _y(y, y_end)) for x, y in series.points]
    line = " ".join(f"{x},{y}" for x, y in places)
    markers = "".join(_marker(number, x, y) for x, y in places)
    return (
        f'<g class="{_colour(number)}"><title>{escape(series.label)}</title>'
        f'<polyline points="{line}"/>{markers}</g>'
    )


def _colour(number: int) -> str:
    return f"dynamo-series dynamo-series-{number % _COLOURS}"


def _marker(number: int, x: float, y: float) -> str:
    return f'<path d="M{x} {y}{_MARKERS[number % len(_MARKERS)]}"/>'
