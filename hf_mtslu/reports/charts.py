"""The confusion matrix, the reliability diagram, and a share over time."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from .page import Html, Part, render_note, render_tag
from .tables import truncate_text

_MAX_MATRIX_SIZE = 40
_WIDTH, _HEIGHT, _MAX_DOT_COUNT = 200, 80, 40
_AXIS_LIMITS = (0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)


def render_confusion_matrix(counts: Counter[tuple[str, str]]) -> Part:
    """Rows are gold labels and columns are predictions. Only the labels with the most errors are shown."""
    errors: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for (gold, predicted), count in counts.items():
        totals[gold] += count
        errors.update(dict.fromkeys((gold, predicted), count * (gold != predicted)))
    names = sorted(name for name, _ in errors.most_common(_MAX_MATRIX_SIZE))

    def render_cell(gold: str, predicted: str) -> Html:
        if not (count := counts[gold, predicted]):
            return render_tag("td")
        shade = 0.15 + 0.6 * (count / totals[gold]) ** 0.5
        title = f"{truncate_text(gold)} → {truncate_text(predicted)}"
        return render_tag(
            "td.correct" if gold == predicted else "td.incorrect", str(count), style=f"--a:{shade:.2f}", title=title
        )

    header = render_tag(
        "tr", render_tag("th"), [render_tag("th", render_tag("span", truncate_text(name, 28))) for name in names]
    )
    rows = [
        render_tag(
            "tr", render_tag("th", truncate_text(gold, 28)), [render_cell(gold, predicted) for predicted in names]
        )
        for gold in names
    ]
    truncation_note = (
        f" Of {len(errors):,} names, the {_MAX_MATRIX_SIZE} in the most errors are shown."
        if len(errors) > _MAX_MATRIX_SIZE
        else ""
    )
    return [
        render_tag("div.scroll", render_tag("table.matrix", render_tag("thead", header), render_tag("tbody", rows))),
        render_note(f"Rows are gold labels, and columns are predictions.{truncation_note}"),
    ]


def render_reliability_diagram(label: str, calibration: dict[str, Any]) -> Html:
    """Draws a dot for each score bin, with the mean score as x, the accuracy as y and the count as the area."""
    shapes = [render_tag("rect.frame", x=0, y=0, width=100, height=100), render_tag("line", x1=0, y1=100, x2=100, y2=0)]
    for score_bin in calibration["bins"]:
        title = render_tag(
            "title",
            "{count:,} predictions with a mean score of {score:.2f}: {accuracy:.0%} correct".format(**score_bin),
        )
        x, y = f"{100 * score_bin['score']:.1f}", f"{100 - 100 * score_bin['accuracy']:.1f}"
        shapes.append(
            render_tag(
                "circle", title, cx=x, cy=y, r=f"{1.5 + 5 * (score_bin['count'] / calibration['count']) ** 0.5:.1f}"
            )
        )
    captions = [("0", -5, 109), ("score", 50, 109), ("1", 100, 109), ("1", -6, 4)]
    shapes += [render_tag("text", text, x=x, y=y) for text, x, y in captions]
    shapes.append(render_tag("text", "accuracy", transform="translate(-4 50) rotate(-90)"))
    svg = render_tag("svg", shapes, viewBox="-12 -8 120 121", role="img", **{"aria-label": f"Calibration of {label}"})
    return render_tag(
        "figure", svg, render_tag("figcaption", render_tag("b", label), f" calibration error {calibration['ece']:.3f}")
    )


def render_trend_chart(label: str, points: Sequence[tuple[str, float, Sequence[float]]], verdict: str = "") -> Html:
    """Draws a line through two or more `points`, each a period's name, its share, and the share's interval."""
    names, shares, intervals = zip(*points, strict=True)
    lows, highs = zip(*intervals, strict=True)
    # A period with few conversations has a wide interval, and must not flatten the others.
    highest = max(*shares, sorted(highs)[len(highs) // 2])
    axis_limit = next(axis_limit for axis_limit in _AXIS_LIMITS if axis_limit >= highest)

    def get_coordinates(index: int, share: float) -> tuple[str, str]:
        return f"{_WIDTH * index / (len(points) - 1):.1f}", f"{_HEIGHT * (1 - min(1, share / axis_limit)):.1f}"

    line, low, high = (
        [",".join(get_coordinates(*point)) for point in enumerate(series)] for series in (shares, lows, highs)
    )
    shapes = [render_tag("line", x1=0, x2=_WIDTH, y1=y, y2=y) for y in (0, _HEIGHT // 2, _HEIGHT)]
    shapes += [render_tag("polygon", points=" ".join(low + high[::-1])), render_tag("polyline", points=" ".join(line))]
    for index, (name, share, _) in enumerate(points if len(points) <= _MAX_DOT_COUNT else ()):
        x, y = get_coordinates(index, share)
        shapes.append(render_tag("circle", render_tag("title", f"{name}: {share:.1%}"), cx=x, cy=y, r=2.5))
    shapes += [
        render_tag("text.end", f"{100 * axis_limit * part:g}%", x=-6, y=_HEIGHT * (1 - part) + 3)
        for part in (0, 0.5, 1)
    ]
    shapes.append(render_tag("text.start", names[0], x=0, y=_HEIGHT + 16))
    shapes.append(render_tag("text.end", names[-1], x=_WIDTH, y=_HEIGHT + 16))
    aria_attributes = {"aria-label": f"{label}: from {shares[0]:.1%} to {shares[-1]:.1%}"}
    svg = render_tag("svg", shapes, viewBox=f"-36 -8 {_WIDTH + 42} {_HEIGHT + 28}", role="img", **aria_attributes)
    caption = render_tag(
        "figcaption", render_tag("b", label), render_tag("span.chip.moved", verdict) if verdict else None
    )
    return render_tag("figure.trend", caption, svg)
