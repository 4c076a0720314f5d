"""The HTML report of `mtslu evaluate`."""

from collections.abc import Callable, Iterator
from functools import partial
from os import PathLike
from typing import Any

from ..remote_code.messages import CLASS_LABELS, HEADS, STATE, Message, get_message_text
from ..remote_code.predictor import Predictor
from ..reports.charts import render_confusion_matrix, render_reliability_diagram
from ..reports.masking import Masker
from ..reports.page import (
    MAX_SHOWN_CHARACTERS,
    Html,
    Part,
    render_bar,
    render_card,
    render_note,
    render_omission_note,
    render_section,
    render_table,
    render_tag,
    select_window,
    write_page,
)
from ..reports.tables import (
    SCORE_KEYS_BY_TITLE,
    Table,
    format_conversation_id,
    format_count,
    format_percent,
    truncate_text,
)
from .alignment import Annotation, ScoredTurn
from .case_masking import MaskedConversation
from .error_analysis import NO_LABEL, ErrorCase, ErrorCollector, join_names
from .score_tables import (
    build_error_table,
    build_out_of_scope_tables,
    build_score_table,
    describe_limitations,
    describe_training_overlap,
)

_MAX_LABEL_ROWS, _MAX_ERROR_ROWS_PER_LABEL, _MAX_SPANS_PER_MESSAGE = 200, 5, 20
_EXPANDED_CONVERSATION_COUNT = 5
_MAX_CONVERSATIONS_HTML_LENGTH = 3_000_000
_MAX_ATTENTION_ROWS, _MIN_ATTENTION_WEIGHT = 3, 0.05
_CALIBRATION_NOTE = "A dot on the line means that a score of 0.8 is correct 80% of the time. Its size shows the count."

type _GetText = Callable[[int, int], str]  # returns the masked text between two offsets of a message


def write_report(
    path: str | PathLike[str], scores: dict[str, Any], errors: ErrorCollector, masker: Masker, nlu: Predictor | None
) -> None:
    """Writes the report to `path`. If `nlu` is given, it predicts the displayed conversations again for attention."""
    score_table, error_table = build_score_table(scores), build_error_table(scores, _MAX_ERROR_ROWS_PER_LABEL)
    diagrams = [render_reliability_diagram(label, metrics) for label, metrics in scores["calibration"].items()]
    matrices = [(label, render_confusion_matrix(errors.confusions[label])) for label in CLASS_LABELS if label in scores]
    label_tables = [(label, _render_label_table(rows)) for label, rows in scores["by_label"].items() if rows]
    has_errors = errors.error_conversation_count > 0
    write_page(
        path,
        f"Evaluation on {scores['data']}",
        f"{scores['conversations']:,} conversations" + (f" of the {scores['split']} split" if scores["split"] else ""),
        [render_tag("p.warning", text) for text in (*describe_training_overlap(scores), *describe_limitations(scores))],
        render_tag("div.cards", list(_render_cards(scores))),
        render_section(score_table.title, render_table(score_table)) if score_table.rows else None,
        [
            render_section(scope_table.title, render_table(scope_table))
            for scope_table in build_out_of_scope_tables(scores)
        ],
        render_section("Calibration", render_tag("div.figures", diagrams), render_note(_CALIBRATION_NOTE))
        if diagrams
        else None,
        render_section("Confusion matrix", _render_accordion(matrices)) if matrices else None,
        render_section("Scores by label", _render_accordion(label_tables)) if label_tables else None,
        render_section(error_table.title, render_table(error_table)) if error_table.rows else None,
        render_section("Errors in their conversations", _render_cases(errors, masker, nlu)) if has_errors else None,
    )


def _render_cards(scores: dict[str, Any]) -> Iterator[Html]:
    for title, (label, metric) in SCORE_KEYS_BY_TITLE.items():
        if label in scores and metric != "macro_f1" and label not in ("semantic_tags", "keywords"):
            figure = format_percent(scores[label][metric], scores[label]["intervals"][metric])
            yield render_card(title, figure, f"95% interval {figure.interval}")


def _render_accordion(panels: list[tuple[str, Part]]) -> Part:
    return [
        render_tag("details", render_tag("summary", title), content, open=None if index else "")
        for index, (title, content) in enumerate(panels)
    ]


def _render_label_table(metrics_by_name: dict[str, Any]) -> Part:
    lowest = sorted(metrics_by_name.items(), key=lambda item: item[1]["f1"])[:_MAX_LABEL_ROWS]
    rows = [
        (
            truncate_text(name),
            format_percent(metrics["f1"], bar=True),
            format_percent(metrics["precision"]),
            format_percent(metrics["recall"]),
            format_count(metrics["support"]),
        )
        for name, metrics in lowest
    ]
    header = ["Lowest F1 first", "F1", "Precision", "Recall", "Support"]
    return [
        render_table(Table("", header, rows)),
        render_omission_note(len(metrics_by_name) - _MAX_LABEL_ROWS, "stronger labels are"),
    ]


def _render_cases(errors: ErrorCollector, masker: Masker, nlu: Predictor | None) -> Part:
    rendered: list[Html] = []
    html_length = 0
    for case in errors.get_cases():
        is_expanded = len(rendered) < _EXPANDED_CONVERSATION_COUNT
        rendered.append(_render_case(case, errors, masker, nlu, is_expanded))
        if (html_length := html_length + len(rendered[-1])) > _MAX_CONVERSATIONS_HTML_LENGTH:
            break
    error_count, total = errors.error_conversation_count, errors.conversation_count
    text = f"{error_count:,} of {total:,} conversations have an error other than in keywords."
    if len(rendered) < error_count:
        text += f" A random {len(rendered):,} are shown, with intent and slot errors first; the rest are left out."
    return [render_note(text), rendered]


def _render_case(
    case: ErrorCase, errors: ErrorCollector, masker: Masker, nlu: Predictor | None, is_expanded: bool
) -> Html:
    wrong_labels = [errors.find_wrong_labels(turn) for turn in case.turns]
    visible = select_window(len(case.turns), next(index for index, labels in enumerate(wrong_labels) if labels))
    messages = case.gold["messages"][: case.turns[visible[-1]].message_index + 1]
    explanations = case.predicted["messages"] if nlu is None else nlu(messages, explain=True)
    masked, rows = MaskedConversation(messages, masker), []
    for index in visible:
        turn, labels = case.turns[index], wrong_labels[index]
        get_text, length = (
            partial(masked.get_text, turn.message_index),
            len(get_message_text(messages[turn.message_index])),
        )
        predicted_spans = turn.predicted.get("slots", set()) if "slots" in labels else None
        body = [_render_text(get_text, length, turn.gold.get("slots", set()), predicted_spans)]
        if labels:
            differences = _render_differences(turn, labels, masked, case.predicted["messages"][turn.message_index])
            explanation = explanations[turn.message_index]
            details = _render_state_sources(turn, explanation), _render_attention(explanation, masked, len(messages))
            body.append(render_tag("div.verdicts", differences, *details))
        selector = f"div.message.{turn.role}" + ".faulty" * bool(labels)
        rows.append(
            render_tag(
                selector, render_tag("span.who", f"{turn.message_index + 1} {turn.role}"), render_tag("div.said", body)
            )
        )
    chips = [
        render_tag("span.chip.bad", label) for label in dict.fromkeys(label for item in wrong_labels for label in item)
    ]
    conversation_id = None if masker.is_private_id(case.gold.get("id")) else case.gold.get("id")
    return render_tag(
        "details.conversation",
        render_tag("summary", format_conversation_id({"number": case.number, "id": conversation_id}), chips),
        render_omission_note(visible.start, "earlier messages are"),
        rows,
        render_omission_note(len(case.turns) - visible.stop, "later messages are"),
        open="" if is_expanded else None,
    )


def _render_text(get_text: _GetText, length: int, gold: set[Annotation], predicted: set[Annotation] | None) -> Html:
    """Renders a message with its gold spans and, unless `predicted` is None, again with the predicted spans."""
    if predicted is None:
        return render_tag("p.text", _render_spans(get_text, length, gold, gold), dir="auto")
    sides = [
        ("gold", _render_spans(get_text, length, gold, gold)),
        ("predicted", _render_spans(get_text, length, predicted, gold)),
    ]
    return render_tag(
        "div", [render_tag("p.text", render_tag("span.side", side), render_tag("bdi", spans)) for side, spans in sides]
    )


def _render_spans(get_text: _GetText, length: int, spans: set[Annotation], gold: set[Annotation]) -> Iterator[Part]:
    offset = 0
    for span in sorted(spans, key=lambda span: (span[1], -span[2], span[0]))[:_MAX_SPANS_PER_MESSAGE]:
        slot, start, end = span
        if end <= MAX_SHOWN_CHARACTERS:
            yield get_text(offset, start)
            # A nested span's text has been rendered already, so its caption repeats it.
            caption = truncate_text(slot, 40) + (
                f": {truncate_text(get_text(start, end), 30)}" if start < offset else ""
            )
            yield render_tag(
                "mark" if span in gold else "mark.bad", get_text(max(offset, start), end), render_tag("small", caption)
            )
            offset = max(offset, end)
    yield get_text(offset, MAX_SHOWN_CHARACTERS)
    if len(spans) > _MAX_SPANS_PER_MESSAGE:
        yield render_tag("small", f" ({len(spans) - _MAX_SPANS_PER_MESSAGE:,} more spans are not marked)")
    if length > MAX_SHOWN_CHARACTERS:
        yield render_tag("small", f" … {length - MAX_SHOWN_CHARACTERS:,} more characters are left out")


def _render_differences(
    turn: ScoredTurn, labels: list[str], masked: MaskedConversation, result: Message
) -> Iterator[Html]:
    scores = result["scores"] if isinstance(result.get("scores"), dict) else {}
    for label in labels:
        gold, predicted = turn.gold[label], turn.predicted.get(label, set())
        describe = partial(_describe_annotations, label, masked=masked, message_index=turn.message_index)
        expected, actual = describe(gold, predicted), describe(predicted, gold)
        score = render_tag("small", f" {scores[label]:.2f}") if isinstance(scores.get(label), float) else None
        chips = render_tag("span.chip.bad", actual, score), " should be", render_tag("span.chip.good", expected)
        yield render_tag("p", render_tag("span.side", label), chips)


def _describe_annotations(
    label: str, annotations: set[Annotation], others: set[Annotation], masked: MaskedConversation, message_index: int
) -> str:
    """Returns a class label's names, or else the `annotations` that are not in `others`."""
    if label in HEADS:
        return truncate_text(join_names(annotations), 120)
    differing = sorted(annotations - others)[:_MAX_SPANS_PER_MESSAGE]
    pairs = [
        (item[0], masked.get_text(message_index, *item[1:]) if label == "slots" else masked.mask_value(item[1]))
        for item in differing
    ]
    return truncate_text(", ".join(f"{slot} = {value}" for slot, value in pairs), 200) or NO_LABEL


def _render_state_sources(turn: ScoredTurn, result: Message) -> Html | None:
    """Renders the number of the message that each wrong value of the state came from."""
    sources = result["state_sources"] if isinstance(result.get("state_sources"), dict) else {}
    wrong_slots = sorted(slot for slot, _ in turn.predicted.get(STATE, set()) - turn.gold.get(STATE, set()))
    descriptions = [
        f"{truncate_text(slot, 40)} from message {sources[slot] + 1}"
        for slot in wrong_slots[:_MAX_SPANS_PER_MESSAGE]
        if type(sources.get(slot)) is int
    ]
    return (
        render_tag("p.attention", render_tag("span.side", "source"), ", ".join(descriptions)) if descriptions else None
    )


def _render_attention(result: Message, masked: MaskedConversation, message_count: int) -> Iterator[Html]:
    """Renders the earlier messages with the highest attention weights."""
    try:
        weights = [(float(entry["weight"]), int(entry["message"])) for entry in result.get("attention") or ()]
    except KeyError, TypeError, ValueError:  # another system's "attention" may have any format
        return
    highest = [
        (weight, index)
        for weight, index in sorted(weights, reverse=True)[:_MAX_ATTENTION_ROWS]
        if weight >= _MIN_ATTENTION_WEIGHT and 0 <= index < message_count
    ]
    for rank, (weight, index) in enumerate(highest):
        excerpt = render_tag("bdi", truncate_text(masked.get_text(index, 0, MAX_SHOWN_CHARACTERS), 70))
        caption = render_tag("span.side", "" if rank else "attention")
        yield render_tag("p.attention", caption, render_bar(weight), f"{weight:.0%} message {index + 1}: ", excerpt)
