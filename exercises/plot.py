"""Small SVG scatter plots. Classes differ by shape as well as by colour."""

import math
from html import escape
from typing import NamedTuple

INK = "#1f2933"
GRID = "#e1e5ea"
MUTED = "#616e7c"

# Each marker is a colour and a path, drawn from the point's centre.
MARKERS = (
    ("#0072b2", "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    ("#d55e00", "m0-5l5 9h-10z"),
    ("#009e73", "m-3.6-3.6h7.2v7.2h-7.2z"),
    ("#a0458a", "m0-5l5 5l-5 5l-5-5z"),
    ("#8a6d00", "m0 5l5-9h-10z"),
    ("#52606d", "m-1.6-5h3.2v3.4h3.4v3.2h-3.4v3.4h-3.2v-3.4h-3.4v-3.2h3.4z"),
)
STAR = (INK, "m0-8l2 5.3l5.6.2l-4.4 3.5l1.5 5.5l-4.7-3.2l-4.7 3.2l1.5-5.5l-4.4-3.5l5.6-.2z")

LEFT, TOP, RIGHT, BOTTOM = 50, 28, 14, 42
LEGEND_LINE = 20


class Point(NamedTuple):
    x: float
    y: float
    kind: str = ""  # its class, named in the legend
    label: str = ""
    target: bool = False  # a star, drawn over the other points
    ringed: bool = False


class Panel(NamedTuple):
    markup: str
    width: float
    height: float


class Axis(NamedTuple):
    low: float
    high: float
    scale: float  # pixels for one unit

    @property
    def length(self):
        return (self.high - self.low) * self.scale

    def ticks(self):
        """Round values, at least 34 pixels apart."""
        least = 34 / self.scale
        power = 10 ** math.floor(math.log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [index * step for index in range(first, last + 1)]


def scatter(points, x_label, y_label, description, **options):
    """One plot, as a whole SVG. The options are those of `panel`."""
    return figure([panel(points, x_label, y_label, **options)], description)


def figure(panels, description):
    """Panels side by side, as a whole SVG. `description` is read out by screen readers."""
    parts, width = [], 0.0
    for item in panels:
        parts.append(f'<g transform="translate({width:.0f})">{item.markup}</g>')
        width += item.width
    height = max(item.height for item in panels)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'width="{width:.0f}" height="{height:.0f}" role="img" font-family="sans-serif" '
        f'font-size="12" fill="{INK}"><title>{escape(description)}</title>'
        f'<rect width="100%" height="100%" rx="6" fill="#fff"/>{"".join(parts)}</svg>'
    )


def panel(
    points,
    x_label,
    y_label,
    *,
    title="",
    size=(360, 360),
    same_scale=True,
    segments=(),
    circles=(),
    kinds=(),
    decimal_mark=".",
):
    """A plot that fits in `size`. `segments` are pairs of points, `circles` are (point, radius).

    Without `same_scale` the plot fills `size`, and the nearest point may not look nearest.
    `kinds` names classes that may be absent here, so that each keeps its marker across plots.
    """
    xs = [p.x for p in points] + [p.x + side * r for p, r in circles for side in (-1, 1)]
    ys = [p.y for p in points] + [p.y + side * r for p, r in circles for side in (-1, 1)]
    across, up = _axes(xs, ys, size, same_scale)

    def at(x, y):
        return LEFT + (x - across.low) * across.scale, TOP + (up.high - y) * up.scale

    kinds = sorted({*kinds, *(p.kind for p in points if not p.target)})
    markers = {kind: MARKERS[index % len(MARKERS)] for index, kind in enumerate(kinds)}
    parts = [_frame(across, up, x_label, y_label, decimal_mark)]
    parts.append(caption(LEFT + across.length / 2, 18, title, ' font-weight="bold"'))
    for start, end in segments:
        (x1, y1), (x2, y2) = at(start.x, start.y), at(end.x, end.y)
        parts.append(f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#7b8794"/>')
    parts += [_ring(*at(p.x, p.y), r * across.scale, ' stroke-dasharray="4 3"') for p, r in circles]
    for point in sorted(points, key=lambda p: p.target):
        x, y = at(point.x, point.y)
        parts.append(_marker(x, y, STAR if point.target else markers[point.kind]))
        if point.ringed:
            parts.append(_ring(x, y, 8.5))
    parts += [caption(*_above(*at(p.x, p.y)), p.label) for p in points if p.label]
    markers |= {p.kind: STAR for p in points if p.target}
    width = LEFT + across.length + RIGHT
    legend, height = _legend(markers, width, TOP + up.length + BOTTOM)
    return Panel("".join(parts) + legend, width, height)


def _axes(xs, ys, size, same_scale):
    margin = 24  # pixels kept free round the points, for rings and labels
    spans = [max(values) - min(values) for values in (xs, ys)]
    fitting = [
        (pixels - 2 * margin) / (span or max(spans) or 1)
        for pixels, span in zip(size, spans, strict=True)
    ]
    scales = [min(fitting)] * 2 if same_scale else fitting
    axes = []
    for values, pixels, scale in zip((xs, ys), size, scales, strict=True):
        middle, half = (min(values) + max(values)) / 2, pixels / scale / 2
        axes.append(Axis(middle - half, middle + half, scale))
    return axes


def _frame(across, up, x_label, y_label, decimal_mark):
    bottom, lines, numbers = TOP + up.length, [], []
    for value in across.ticks():
        x = LEFT + (value - across.low) * across.scale
        lines.append(f"M{x:.1f} {TOP}V{bottom:.1f}")
        numbers.append(caption(x, bottom + 15, f"{value:g}".replace(".", decimal_mark)))
    for value in up.ticks():
        y = TOP + (up.high - value) * up.scale
        lines.append(f"M{LEFT} {y:.1f}h{across.length:.1f}")
        numbers.append(caption(LEFT - 5, y + 4, f"{value:g}".replace(".", decimal_mark), "", "end"))
    return (
        f'<path d="{"".join(lines)}" stroke="{GRID}"/>'
        f'<rect x="{LEFT}" y="{TOP}" width="{across.length:.1f}" height="{up.length:.1f}" '
        f'fill="none" stroke="{MUTED}"/><g fill="{MUTED}" font-size="11">{"".join(numbers)}</g>'
        + caption(LEFT + across.length / 2, bottom + 32, x_label)
        + caption(-TOP - up.length / 2, 14, y_label, ' transform="rotate(-90)"')
    )


def _legend(markers, width, top):
    """The legend, wrapped to `width`, and the height that it reaches."""
    parts, x, y = [], LEFT, top + 8
    for kind, marker in markers.items():
        if not kind:
            continue
        room = 28 + 7 * len(kind)
        if x > LEFT and x + room > width:
            x, y = LEFT, y + LEGEND_LINE
        parts.append(_marker(x + 6, y, marker) + caption(x + 17, y + 4, kind, "", "start"))
        x += room
    return "".join(parts), y + 14 if parts else top


def _above(x, y):
    return x, y - 11


def _marker(x, y, marker):
    colour, path = marker
    return f'<path d="M{x:.1f} {y:.1f}{path}" fill="{colour}" fill-opacity=".85"/>'


def _ring(x, y, radius, style=""):
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="none" stroke="{INK}"{style}/>'


def caption(x, y, text, style="", anchor="middle"):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{style}>{escape(text)}</text>'
