"""Runs the network on one message, and decides what the message means. It does not change the state."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import numpy as np

from .activations import softmax
from .dialogue_cues import is_bare_acceptance
from .tracker_calibration import Calibration
from .tracker_decoding import SlotDecoder
from .tracker_domain import PreparedDomain
from .tracker_features import (
    ASSISTANT_ACTS,
    OPERATIONS,
    USER_ACTS,
    Arrays,
    TrackerInput,
    build_features,
    stack_features,
)
from .tracker_intents import IntentScorer, sort_scores
from .tracker_outcomes import SlotOutcome, SpanMatch
from .tracker_state import DialogueState, Mention
from .tracker_text import TokenizedMessage
from .tracker_tools import list_missing_slots
from .tracker_values import GetTime

OUT_OF_SCOPE_INTENT = "out_of_scope"
MAX_REQUEST_COUNT = 3  # tasks that one message can start
CACHED_TEXT_COUNT = 256
CONTEXT_FREE_ACTS = ("decline", "cancel", "close")

RunNetwork = Callable[[Arrays], Arrays]  # `TrackerNetwork.forward` on numpy batches
# Runs the network on one message, given a task and whether that is new. None stands for the likeliest task.
ReadAs = Callable[[str | None, bool], SlotDecoder]


@dataclass(frozen=True)
class TaskUpdate:
    """What a user's message does to the slots of one task. `state` has that task, before the message."""

    state: DialogueState
    outcomes: dict[str, SlotOutcome]
    requests: list[str]
    is_new_task: bool


@dataclass(frozen=True)
class Interpretation:
    """The meaning of one message.

    Attributes:
        acts: The probability of each act.
        intents: The probability that the message requests each of the likeliest intents, in descending order.
        requested_intents: Those that it does request.
        updates: One for the current task, or one for each task that the message starts.
        mentions: The values that an assistant's message mentions, with their spans in `matches`.
        requests: The slots that an assistant's message asks for.
    """

    acts: dict[str, float]
    intents: dict[str, float] = field(default_factory=dict)
    requested_intents: list[str] = field(default_factory=list)
    updates: list[TaskUpdate] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    matches: list[SpanMatch] = field(default_factory=list)
    requests: list[str] = field(default_factory=list)

    @property
    def act(self) -> str:
        return max(self.acts, key=self.acts.__getitem__)


class Interpreter:
    def __init__(
        self,
        domain: PreparedDomain,
        encode: Callable[[str], TokenizedMessage],
        run_network: RunNetwork,
        static_vectors: np.ndarray,
        calibration: Calibration,
    ) -> None:
        self._domain, self._run_network, self._static_vectors = domain, run_network, static_vectors
        self._calibration = calibration
        # An assistant's message is read again as the next prompt, and bots repeat their questions.
        self._encode, self._encode_prompt = encode, lru_cache(maxsize=CACHED_TEXT_COUNT)(encode)

    def interpret_assistant(self, text: str, state: DialogueState, get_time: GetTime) -> Interpretation:
        slots = self._domain.get_task(state.task).slots
        example = TrackerInput("assistant", self._encode_prompt(text), None, state.clear_prompt(), slots)
        decoder = self._run(example, get_time)
        mentions, matches = decoder.decode_mentions() if len(example.message.token_ids) else ([], [])
        acts = _name_probabilities(ASSISTANT_ACTS, softmax(decoder.outputs["acts"][len(USER_ACTS) :]))
        return Interpretation(acts, mentions=mentions, matches=matches, requests=_list_requests(decoder))

    def interpret_user(self, text: str, state: DialogueState, get_time: GetTime) -> Interpretation:
        """Reads the message under the current task, and once more under each task that it appears to request."""
        message = self._encode(text)
        if not len(message.token_ids):
            return Interpretation({"digress": 1.0})
        intents, read_as = self._score_requests(message, state, get_time)
        requested = self._select_requests(intents, state, read_as)
        if state.task is None and not requested and message.carrier_phrase != message.read_text:
            others, _ = self._score_requests(self._encode(message.carrier_phrase), state, get_time)
            intents = sort_scores({name: max(score, others.get(name, 0.0)) for name, score in intents.items()})
            requested = self._select_requests(intents, state, read_as)
        decoders = [read_as(name, True) for name in requested if self._domain.intents[name].has_slots]
        if state.task is not None and not decoders:
            decoders = [read_as(state.task, False)]
        updates = [
            TaskUpdate(item.example.state, item.updates, _list_requests(item), item.example.is_new_task)
            for item in decoders
        ]
        acts = self._score_user_acts(decoders[0] if decoders else read_as(None, True), get_time)
        return Interpretation(acts, intents, requested, updates)

    def _score_requests(
        self, message: TokenizedMessage, state: DialogueState, get_time: GetTime
    ) -> tuple[dict[str, float], ReadAs]:
        """Returns the probability that the message requests each likely intent, and the cached passes over it."""
        domain, is_idle = self._domain, state.task is None or state.is_finished
        lexicon = domain.get_task(state.task).normalizer.lexicon
        scorer = IntentScorer(message, domain, self._encode, lexicon, self._calibration, is_idle)
        names = dict.fromkeys([*scorer.ridge_scores, state.task, state.paused_task])
        shortlist = [domain.intents[name] for name in names if name in domain.intents]
        likeliest_task = next((intent.name for intent in shortlist if intent.has_slots), None)
        prompt = self._encode_prompt(state.prompt) if state.prompt else None

        @cache
        def read_as(task: str | None, is_new_task: bool) -> SlotDecoder:
            if task is None and likeliest_task is not None:
                return read_as(likeliest_task, True)
            task_state = state.start_task(task) if task is not None and is_new_task else state
            slots = domain.get_task(task).slots
            return self._run(TrackerInput("user", message, prompt, task_state, slots, shortlist, is_new_task), get_time)

        first = read_as(state.task, state.task is None)
        # An answer may resemble the example lines of any intent, so they count only as far as the message is none.
        example_weight = 1.0 if state.task is None else first.evidence.acts["ask"] + first.evidence.acts["digress"]

        def score_intents(decoder: SlotDecoder) -> dict[str, float]:
            return scorer.combine_scores(shortlist, decoder.outputs["intents"][: len(shortlist)], example_weight)

        intents = score_intents(first)
        if not state.is_finished:
            intents.pop(state.task or "", None)
        if state.task is not None:  # a free text may sound like any request
            intents = {name: score * (1 - _score_text_answer(first)) for name, score in intents.items()}
        likely = [name for name in intents if intents[name] > self._calibration.intent_threshold / 2]
        for name in likely[:MAX_REQUEST_COUNT]:
            if domain.intents[name].has_slots:
                intents[name] = (intents[name] + score_intents(read_as(name, True))[name]) / 2
        return sort_scores(intents), read_as

    def _select_requests(self, intents: dict[str, float], state: DialogueState, read_as: ReadAs) -> list[str]:
        requested = [name for name in intents if intents[name] > self._calibration.intent_threshold]
        if state.task is None and not requested:
            return [name for name in intents if self._is_incomplete_request(name, intents[name], read_as)][:1]
        return requested[: 1 if OUT_OF_SCOPE_INTENT in requested else MAX_REQUEST_COUNT]

    def _score_user_acts(self, decoder: SlotDecoder, get_time: GetTime) -> dict[str, float]:
        """After a read-back nearly any reply seems to confirm, so one that is no bare yes is also read alone."""
        acts, example = decoder.evidence.acts, decoder.example
        if example.prompt and is_bare_acceptance(example.message.text, "en"):
            weights = acts | {"confirm": acts["confirm"] * self._calibration.acceptance_odds}
            return {name: weight / sum(weights.values()) for name, weight in weights.items()}
        if acts["confirm"] > self._calibration.confirmation_threshold and example.prompt:
            state = replace(example.state.clear_prompt(), offers=())
            alone = self._run(replace(example, prompt=None, state=state), get_time).evidence.acts
            moved = {name: acts["confirm"] * alone[name] for name in CONTEXT_FREE_ACTS}
            acts = {name: score + moved.get(name, 0) for name, score in acts.items()}
            acts["confirm"] -= sum(moved.values())
        return acts

    def _is_incomplete_request(self, name: str, score: float, read_as: ReadAs) -> bool:
        """A task that must still ask for a slot makes no call, so a lower probability is enough to start it."""
        if score <= self._calibration.start_threshold or not self._domain.intents[name].has_slots:
            return False
        outcomes = read_as(name, True).updates
        values = {slot: outcome.value.value for slot, outcome in outcomes.items() if outcome.value}
        return bool(list_missing_slots(self._domain.schema, name, values))

    def _run(self, example: TrackerInput, get_time: GetTime) -> SlotDecoder:
        outputs = self._run_network(stack_features([build_features(example, self._static_vectors)]))
        normalizer = self._domain.get_task(example.state.task).normalizer
        unbatched = {name: array[0] for name, array in outputs.items()}
        return SlotDecoder(example, unbatched, normalizer, get_time, self._calibration)


def _name_probabilities(names: Iterable[str], probabilities: np.ndarray) -> dict[str, float]:
    return dict(zip(names, probabilities.tolist(), strict=True))


def _score_text_answer(decoder: SlotDecoder) -> float:
    """Returns the probability that the message answers a question for a slot of the type `text`."""
    names = [slot.name for slot in decoder.evidence.asked_slots if slot.spec.type == "text"]
    rows = [row for row, slot in enumerate(decoder.example.slots) if slot.name in names]
    return float(softmax(decoder.outputs["decisions"][rows])[:, OPERATIONS.index("set")].max(initial=0))


def _list_requests(decoder: SlotDecoder) -> list[str]:
    return [slot.name for row, slot in enumerate(decoder.example.slots) if decoder.outputs["requests"][row, 0] > 0]
