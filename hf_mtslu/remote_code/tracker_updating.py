"""Applies an interpretation, or a program's keys, to the dialogue state."""

from dataclasses import replace
from datetime import tzinfo
from math import prod
from typing import Any, NamedTuple

from .dialogue_program import SystemAction
from .tracker_calibration import Calibration
from .tracker_domain import PreparedDomain
from .tracker_interpreter import Interpretation, TaskUpdate
from .tracker_outcomes import SlotOutcome
from .tracker_state import DONTCARE, IMPLICIT_TASK, DialogueState, Mention, SlotValue
from .tracker_tools import build_tool_call, is_argument_valid, is_value_allowed, list_missing_slots

MAX_VALUE_LENGTH = 2000  # characters, of a whole list too


class StateUpdate(NamedTuple):
    """The effect of a user's message.

    Attributes:
        state: The state after it.
        values: The values that it gave or restated.
        unresolved: The values that it gave and that are not settled.
        tool_calls: The calls that it completes.
        confirmation: `yes`, `no`, `cancel` or None.
        slot_score: The probability that every slot of the state is correct, filled or not.
    """

    state: DialogueState
    values: dict[str, SlotValue]
    unresolved: dict[str, SlotValue]
    tool_calls: list[dict[str, Any]]
    confirmation: str | None = None
    slot_score: float = 1.0


def get_plain_values(state: DialogueState) -> dict[str, Any]:
    return {slot: value.value for slot, value in state.values.items()}


class StateTracker:
    def __init__(self, domain: PreparedDomain, calibration: Calibration) -> None:
        self._domain, self._schema, self._calibration = domain, domain.schema, calibration

    def list_missing_slots(self, state: DialogueState) -> list[str]:
        return list_missing_slots(self._schema, state.task, get_plain_values(state))

    def apply_user_message(self, state: DialogueState, meaning: Interpretation, timezone: tzinfo | None) -> StateUpdate:
        act_score = meaning.acts[meaning.act]
        is_task_request = any(update.is_new_task for update in meaning.updates)
        if meaning.act == "cancel" and act_score > self._calibration.act_threshold and not is_task_request:
            return StateUpdate(
                replace(state.end_task(), offers=()), {}, {}, [], "cancel" if state.task is not None else None
            )
        updates = [self._apply_task_update(update, timezone) for update in meaning.updates]
        calls = [call for update in updates for call in update.tool_calls]
        slotless = [name for name in meaning.requested_intents if not self._domain.slot_names[name]]
        calls += filter(None, (build_tool_call(self._schema, name, {}) for name in slotless))
        # Of several tasks, the first incomplete one stays current.
        incomplete = [update for update in updates if self.list_missing_slots(update.state)]
        result = (incomplete or updates or [StateUpdate(state, {}, {}, [])])[0]
        has_changes = bool(result.unresolved) or _strip_scores(result.state) != _strip_scores(state)
        confirmation = None
        if meaning.act == "decline" and act_score > self._calibration.act_threshold:
            confirmation = "no"
        elif meaning.act == "confirm" and act_score > self._calibration.confirmation_threshold:
            # Accepting the assistant's values is a confirmation, but giving a new one is not.
            is_stated = any(value.source == state.message_count for value in result.values.values())
            confirmation = None if has_changes and (is_stated or result.unresolved) else "yes"
        is_finished = (result.state.is_finished and not has_changes) or (
            confirmation == "yes" and state.is_verifying and not self.list_missing_slots(result.state)
        )
        slot_score = prod(update.slot_score for update in updates)
        new_state = replace(result.state, is_finished=is_finished and state.task != IMPLICIT_TASK)
        return StateUpdate(new_state, result.values, result.unresolved, calls, confirmation, slot_score)

    def _apply_task_update(self, update: TaskUpdate, timezone: tzinfo | None) -> StateUpdate:
        state, task = update.state, update.state.task
        changes: dict[str, SlotValue | None] = {}
        unresolved, given = dict[str, SlotValue](), dict[str, SlotValue]()
        for slot, outcome in update.outcomes.items():
            value = _score_value(outcome, state.values.get(slot))
            if outcome.kind == "clear":
                changes[slot] = None
            elif value and self._is_settled(task, slot, value, outcome.kind, timezone):
                changes[slot] = value
                given |= {slot: value} if outcome.value else {}
            elif value:
                unresolved[slot] = value._replace(text=(value.text or str(value.value))[:MAX_VALUE_LENGTH], value="")
        if update.is_new_task and task is not None:
            implied = self._schema.intents[task].sets.items()
            changes = {slot: SlotValue(value, source=state.message_count) for slot, value in implied} | changes
        new_state = state.update_values(changes, unresolved).drop_offers({*given, *unresolved})
        is_changed = update.is_new_task or _strip_scores(new_state) != _strip_scores(state)
        call = build_tool_call(self._schema, task, get_plain_values(new_state), timezone) if is_changed else None
        empty_scores = [item.probability for slot, item in update.outcomes.items() if slot not in new_state.values]
        score = prod(empty_scores) * prod(value.score for value in new_state.reported_values.values())
        calls = [call] if call and not unresolved and task != IMPLICIT_TASK else []
        return StateUpdate(new_state, given, unresolved, calls, None, score)

    def _is_settled(self, task: str | None, slot: str, value: SlotValue, kind: str, timezone: tzinfo | None) -> bool:
        if (
            kind == "unresolved"
            or value.score < self._calibration.value_threshold
            or len(str(value.value)) > MAX_VALUE_LENGTH
        ):
            return False
        if kind == "keep" or value.value == DONTCARE:
            return True
        is_scalar = isinstance(value.value, str)
        return is_value_allowed(self._schema.get_slot(task, slot), value.value) and (
            not is_scalar or is_argument_valid(self._schema, task, slot, value.value, timezone)
        )

    def apply_assistant_message(self, state: DialogueState, text: str, meaning: Interpretation) -> DialogueState:
        act = meaning.act if meaning.acts[meaning.act] > self._calibration.act_threshold else None
        is_finished = (
            act == "succeed" and not self.list_missing_slots(state) if act in ("succeed", "fail") else state.is_finished
        )
        is_finished &= state.task != IMPLICIT_TASK
        state = state.append_prompt(text).add_offers(meaning.mentions)
        return replace(state, is_finished=is_finished, is_verifying=act == "verify")

    def apply_tool_call(self, state: DialogueState, name: str, arguments: dict[str, Any]) -> DialogueState:
        """Makes a call in the history the finished task, so that later messages can amend it or refer to it."""
        if not self._domain.slot_names.get(name):
            return state
        texts = {slot: _format_argument(arguments.get(slot)) for slot in self._domain.slot_names[name]}
        values = {slot: SlotValue(text, text, source=state.message_count) for slot, text in texts.items() if text}
        return replace(state.start_task(name).update_values(values), is_finished=True)

    def apply_program(self, state: DialogueState, program: SystemAction) -> DialogueState:
        if program.done:
            state = replace(state.end_task(), offers=(), kept_values=None if state.kept_values is None else {})
        if program.asks is not None:
            state = replace(self._select_task(state, program.asks), asks=tuple(program.asks))
        if program.sets:
            changes = {slot: entry and SlotValue(entry[0], source=entry[1]) for slot, entry in program.sets.items()}
            is_finished = state.is_finished and None not in changes.values()
            state = replace(state.update_values(changes).drop_offers(changes), is_finished=is_finished)
        if program.offers is not None:
            state = replace(state, offers=()).add_offers(
                Mention(slot, SlotValue(value, source=source), index, len(program.offers))
                for index, offer in enumerate(program.offers)
                for slot, (value, source) in offer.items()
            )
        return state

    def _select_task(self, state: DialogueState, asked: list[str]) -> DialogueState:
        """A question resumes the paused task if it belongs to that, and starts the only task that has its slots."""
        owners = [task for task, slots in self._domain.slot_names.items() if asked and set(asked) <= set(slots)]
        if state.task in owners:
            return state
        if state.paused_task in owners:
            return state.start_task(str(state.paused_task))
        return state.start_task(owners[0]) if len(owners) == 1 and state.task is None else state


def _strip_scores(state: DialogueState) -> tuple[str | None, dict[str, Any]]:
    return state.task, {slot: (value.value, value.currency) for slot, value in state.values.items()}


def _score_value(outcome: SlotOutcome, current: SlotValue | None) -> SlotValue | None:
    """Returns the slot's value after `outcome`. A kept value is correct only if it was before, and if it is kept."""
    if outcome.kind != "keep":
        return outcome.value and outcome.value._replace(score=outcome.probability)
    if current is None:
        return None
    return current._replace(score=outcome.probability * (1 if outcome.value else current.score))


def _format_argument(argument: object) -> str | None:
    if isinstance(argument, bool):
        return str(argument).lower()
    return str(argument)[:MAX_VALUE_LENGTH] if isinstance(argument, str | int | float) else None
