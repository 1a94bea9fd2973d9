"""The pictures of the three exercises in English."""

import plot

CELL = 30
PLAIN, NEW = "#eef1f4", "#cfe6f5"
LEFT_ALIGNED = {"anchor": "start"}
CODE = ' font-family="monospace"'


def insertion(given, lang):
    """The example's numbers, each put in its place."""
    numbers, parts = [3, -1, 3, 2], []
    parts.append(plot.caption(16, 22, "still to place", **LEFT_ALIGNED))
    parts.append(plot.caption(186, 22, "in order so far", **LEFT_ALIGNED))
    for step, number in enumerate(numbers):
        y, placed = 32 + step * (CELL + 10), sorted(numbers[: step + 1])
        place = sum(other <= number for other in numbers[:step])
        for index, waiting in enumerate(numbers[step:], step):
            parts.append(_cell(16 + index * CELL, y, waiting, index == step))
        parts.append(plot.caption(161, y + 20, "→", ' font-size="16"'))
        parts += [_cell(186 + i * CELL, y, value, i == place) for i, value in enumerate(placed)]
    title = "Each number is inserted at its place among those already in order"
    return plot.figure([plot.Panel("".join(parts), 322, 198)], title)


def pile(given, lang):
    steps = [
        ("Stack()", "", ""),
        ("push('A')", "A", ""),
        ("push('B')", "AB", ""),
        ("push('C')", "ABC", ""),
        ("pop()", "AB", "gives 'C'"),
        ("peek()", "AB", "gives 'B'"),
    ]
    panels = []
    for call, items, result in steps:
        parts = [plot.caption(44, 22, call, CODE), plot.caption(44, 156, result)]
        parts.append(f'<path d="M25 36V136H63V36" fill="none" stroke="{plot.MUTED}"/>')
        for height, item in enumerate(items, 1):
            parts.append(_cell(29, 132 - height * CELL, item, height == len(items)))
        panels.append(plot.Panel("".join(parts), 88, 168))
    return plot.figure(panels, "A stack after each call, with its top item in colour")


def readings(given, lang):
    values = [4, -2, 9, 13, 6]
    roles = {min(values): "Lowest", max(values): "Highest"}
    zero, scale = 128, 7
    parts = [f'<path d="M64 {zero}H364" stroke="{plot.MUTED}"/>']
    parts.append(plot.caption(58, zero + 4, "0", anchor="end"))
    parts.append(plot.caption(14, 186, "typed:", **LEFT_ALIGNED))
    for index, value in enumerate(values):
        x, end = 90 + index * 50, zero - value * scale
        parts.append(_box(x - CELL / 2, min(zero, end), abs(end - zero), value in roles))
        parts.append(plot.caption(x, 186, str(value), CODE))
        if value in roles:
            y = end - 7 if value > 0 else end + 16
            parts.append(plot.caption(x, y, f"{roles[value]}: {value}", ' font-weight="bold"'))
    parts.append(plot.caption(90 + len(values) * 50, 186, "end", CODE))
    title = "Five readings and the word end, with the lowest and the highest marked"
    return plot.figure([plot.Panel("".join(parts), 378, 200)], title)


def _cell(x, y, value, marked):
    style = ' font-size="14"' + ' font-weight="bold"' * marked
    return _box(x, y, CELL, marked) + plot.caption(x + CELL / 2, y + 20, str(value), style)


def _box(x, y, height, marked):
    fill, stroke = (NEW, plot.MARKERS[0][0]) if marked else (PLAIN, plot.MUTED)
    return (
        f'<rect x="{x}" y="{y}" width="{CELL}" height="{height}" fill="{fill}" stroke="{stroke}"/>'
    )
