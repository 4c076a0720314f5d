"""The tables and notes that `mtslu evaluate` prints and puts in its report."""

from collections.abc import Iterator
from typing import Any

from ..remote_code.label_config import SCOPE
from ..reports.tables import (
    BLANK,
    SCORE_KEYS_BY_TITLE,
    Figure,
    Rows,
    Table,
    format_conversation_id,
    format_count,
    format_percent,
    truncate_text,
)

_MAX_LISTED_NAMES = 20


def build_score_table(scores: dict[str, Any]) -> Table:
    rows: Rows = []
    for title, (label, metric) in SCORE_KEYS_BY_TITLE.items():
        if label in scores:
            subsets = [subset.get(label) for subset in (scores, scores["by_turn"]["first"], scores["by_turn"]["later"])]
            cells = [
                format_percent(subset[metric], subset["intervals"][metric], bar=True)
                # F1 is undefined if there are neither gold nor predicted items.
                if subset and (metric != "f1" or subset["support"] or not subset["f1"])
                else BLANK
                for subset in subsets
            ]
            rows.append([title, *cells, format_count(scores[label]["count"])])
    header = ["", "All turns", "First turns", "Later turns", "Turns"]
    return Table("Scores", header, rows, "With 95% intervals. A first turn is a role's first message.")


def build_out_of_scope_tables(scores: dict[str, Any]) -> Iterator[Table]:
    if metrics := scores.get(SCOPE):
        lines = [
            ("Out-of-scope recall", "caught", metrics["support"]),
            ("False-positive rate", "flagged", metrics["count"] - metrics["support"]),
            ("Overall accuracy", "accuracy", metrics["count"]),
        ]
        rows: Rows = [
            [title, format_percent(metrics[name], metrics["intervals"][name], bar=True), format_count(count)]
            for title, name, count in lines
            if count
        ]
        note = "Overall, an in-scope message needs the correct label and no flag, and any other needs the flag."
        yield Table("Out of scope", ["", "Rate", "Turns"], rows, note)
    for name, curve in scores["coverage"].items():
        columns = {"coverage": "Coverage", "accuracy": "Accuracy"}
        if curve[0]["caught"] is not None:
            columns |= {"caught": "Out-of-scope recall", "flagged": "False-positive rate", "overall": "Overall"}
        rows = [[Figure(f"{row['threshold']:.4g}"), *(format_percent(row[key]) for key in columns)] for row in curve]
        if name == SCOPE:
            score_name = "the out-of-scope score"
            note = "A message is flagged above the threshold; set it with --scope-threshold."
        else:
            score_name = f"the {name}'s score"
            note = f"A message is declined where scores.{name} is below the threshold."
        yield Table(f"Accuracy against coverage, by {score_name}", ["Threshold", *columns.values()], rows, note)


def describe_training_overlap(scores: dict[str, Any]) -> Iterator[str]:
    """Yields notes on how much of the data was seen in training. They are shown before the scores."""
    seen = scores.get("seen")
    if "warning" in scores:
        yield scores["warning"]
    elif seen and (seen["conversations"] or seen["messages"]):
        parts = [f"{seen['conversations']:,} of {scores['conversations'] + seen['conversations']:,} conversations"]
        parts += [f"{seen['messages']:,} messages of the others"] if seen["messages"] else []
        yield f"Only what the model has not seen is scored. Left out, as seen in training: {', and '.join(parts)}."
    if seen and seen["validation"]:
        yield (
            f"Training held out {seen['validation']:,} of the scored conversations to choose its epoch and calibrate "
            "its scores, so new data may score lower."
        )


def describe_limitations(scores: dict[str, Any]) -> Iterator[str]:
    """Yields notes on a missing training record, on labels that are not predicted, and on unknown names."""
    if scores.get("seen", True) is None:
        yield "This machine has no record of what the model was trained on, so any such conversations are scored too."
    for label, roles in scores["no_head"].items():
        turns = " and ".join(f"{count:,} {role}" for role, count in roles.items())
        qualifier = " for that role" if label in scores else ""
        yield f"Not scored: {label}, on {turns} turns. The model has no head for it{qualifier}."
    for label, names in scores["unseen"].items():
        listing = ", ".join(
            f"{truncate_text(name)} ({count:,})" for name, count in list(names.items())[:_MAX_LISTED_NAMES]
        )
        remainder = f", and {len(names) - _MAX_LISTED_NAMES:,} more" if len(names) > _MAX_LISTED_NAMES else ""
        yield f"Never seen in training, and counted as errors in {label}: {listing}{remainder}."


def build_error_table(scores: dict[str, Any], max_rows_per_label: int) -> Table:
    rows: Rows = []
    for label, errors in scores["errors"].items():
        for error in errors[:max_rows_per_label]:
            example = f"{format_conversation_id(error['example'])}: {truncate_text(error['example']['text'], 50)}"
            names = truncate_text(error["gold"], 40), truncate_text(error["predicted"], 40)
            rows.append([label, *names, format_count(error["count"]), example])
    return Table("Most frequent errors", ["Label", "Gold", "Predicted", "Count", "Example"], rows)
