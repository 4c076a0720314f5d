"""The tracker's last stage: an interpretation and a state to the keys of a result."""

from copy import deepcopy
from math import prod

from .messages import Message
from .tracker_interpreter import OUT_OF_SCOPE_INTENT, Interpretation
from .tracker_outcomes import SpanMatch
from .tracker_state import DialogueState
from .tracker_updating import StateUpdate
from .turn_processor import PredictionOptions

SCORE_DIGITS = 4


def _format_spans(text: str, matches: list[SpanMatch]) -> list[Message]:
    return [
        {"slot": slot, "value": text[start:end], "start": start, "end": end, "score": round(score, SCORE_DIGITS)}
        | {"canonical": value.text if value else None}
        | ({"currency": value.currency} if value and value.currency else {})
        for slot, (start, end), value, score in sorted(matches, key=lambda match: match.span)
    ]


def _format_top_k(probabilities: dict[str, float], count: int) -> list[Message]:
    ranked = sorted(probabilities.items(), key=lambda item: -item[1])[:count]
    return [{"label": label, "score": round(score, SCORE_DIGITS)} for label, score in ranked]


def format_state(state: DialogueState, missing: list[str], options: PredictionOptions) -> Message:
    values = state.reported_values.items()
    result = {
        "task": state.task or None,
        "dialogue_state": {slot: deepcopy(value.value) for slot, value in values},
        "state_scores": {slot: round(value.score, SCORE_DIGITS) for slot, value in values},
        "currencies": {slot: value.currency for slot, value in values if value.currency},
        "missing": missing,
    }
    return result | ({"state_sources": {slot: value.source for slot, value in values}} if options.explain else {})


def format_assistant_message(text: str, meaning: Interpretation) -> Message:
    return {
        "act": meaning.act,
        "scores": {"act": round(meaning.acts[meaning.act], SCORE_DIGITS)},
        "slots": _format_spans(text, meaning.matches),
        "requests": meaning.requests,
    }


def _score_intents(meaning: Interpretation, task: str | None) -> tuple[dict[str, float], float]:
    """Returns each intent's probability, and that of being out of scope. A reply has its task's intent."""
    intents = dict(meaning.intents)
    no_request = prod(1 - probability for probability in intents.values())
    asks_about_slot = any(update.requests for update in meaning.updates)
    unrelated = meaning.acts["digress"] + (0 if asks_about_slot else meaning.acts.get("ask", 0))
    reply = no_request * max(1 - unrelated, 0) if task is not None else 0.0
    out_of_scope = no_request - reply + intents.pop(OUT_OF_SCOPE_INTENT, 0.0)
    if task:
        intents[task] = min(intents.get(task, 0.0) + reply, 1.0)
    return intents, min(out_of_scope, 1.0)


def format_user_message(
    text: str, meaning: Interpretation, task: str | None, update: StateUpdate, scope_threshold: float, top_k: int | None
) -> Message:
    """`task` is the task before the message."""
    intents, out_of_scope = _score_intents(meaning, task)
    requested = [name for name in meaning.requested_intents if name in intents]
    intent = requested[0] if requested else max(intents, key=intents.__getitem__, default=None)
    intent_score = intents[intent] if intent else 1 - out_of_scope
    is_answer = bool(update.values or update.unresolved or requested)
    outcomes = [outcome for item in meaning.updates for outcome in item.outcomes.values()]
    result = {
        "intent": intent,
        "act": meaning.act,
        "scores": {"intent": round(intent_score, SCORE_DIGITS), "act": round(meaning.acts[meaning.act], SCORE_DIGITS)},
        "out_of_scope": out_of_scope > scope_threshold and not is_answer,
        "out_of_scope_score": round(min(out_of_scope, scope_threshold) if is_answer else out_of_scope, SCORE_DIGITS),
        "slots": _format_spans(text, [match for outcome in outcomes for match in outcome.matches]),
        "values": {slot: deepcopy(value.value) for slot, value in update.values.items()}
        | {slot: value.text for slot, value in update.unresolved.items()},
        "unresolved": list(update.unresolved),
        "requests": [slot for item in meaning.updates for slot in item.requests],
        "confirmation": update.confirmation,
        "tool_calls": update.tool_calls,
        "turn_score": round(_score_requests(meaning) * update.slot_score, SCORE_DIGITS),
    }
    ranked = {"intent": _format_top_k(intents, top_k), "act": _format_top_k(meaning.acts, top_k)} if top_k else None
    return result | ({"top_k": ranked} if ranked else {})


def _score_requests(meaning: Interpretation) -> float:
    """Returns the probability that the message requests exactly `requested_intents`."""
    probabilities = [
        score if name in meaning.requested_intents else 1 - score for name, score in meaning.intents.items()
    ]
    return prod(probabilities)
