"""Replays a model's results on the training data through the tracker, with the state labels."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ...data.annotations import Conversations, Labels
from ...remote_code.dialogue_candidates import NetworkInput
from ...remote_code.dialogue_state import Changes, Dialogue
from ...remote_code.dialogue_tracking import RuleTracker
from ...remote_code.label_config import LabelConfig
from ...remote_code.messages import Message
from ...remote_code.values_reader import ValueNormalizer


class Target(NamedTuple):
    """The labels of a user message.

    Attributes:
        state: Its `dialogue_state` label, or None.
        previous_state: The last such label of the same frame.
        conversation_key: Equal for conversations with the same text.
    """

    state: Labels | None
    previous_state: Labels
    conversation_key: int


def list_accepted_keys(state: Labels, slot: str) -> list[str]:
    """Returns the keys of the options that match the label of `slot`."""
    label = state.get(slot)
    if label is None or not any(label.texts):
        return [""]
    return [*map(str.lower, label.texts), *[str(list(label.texts)).lower()] * label.is_list]


class Replay:
    def __init__(
        self,
        schema: LabelConfig,
        rules: dict[str, Any],
        conversations: Conversations,
        results: list[list[Message]],
    ) -> None:
        """`results` are the model's predictions for `conversations`."""
        # The labels, and not the rules, decide what a cancellation does.
        dialogue_rules = rules["dialogue"] | {"tracker": {"obeys_cancelling": False}}
        self.schema, self.normalizer = schema, ValueNormalizer(rules | {"dialogue": dialogue_rules})
        self._pairs = list(zip(conversations, results, strict=True))

    def run(
        self, policy: Callable[[NetworkInput, Target], Changes], perturb: Callable[[Message], Message] = dict
    ) -> None:
        """Calls `policy` in place of the state network at each user message. `perturb` first alters each result."""
        state: Labels | None = None
        previous_states: dict[str, Labels] = {}
        conversation_key = 0

        def predict_changes(inputs: NetworkInput) -> Changes:
            target = Target(state, previous_states.get(inputs.dialogue.frame_name, {}), conversation_key)
            if state is not None:
                previous_states[inputs.dialogue.frame_name] = state
            return policy(inputs, target)

        tracker = RuleTracker(self.schema, self.normalizer, predict_changes)
        for conversation, results in self._pairs:
            dialogue, previous_states = Dialogue(), {}
            conversation_key = hash(tuple(result["content"] for result in results))
            for index, (message, original) in enumerate(zip(conversation.messages, results, strict=True)):
                state, result = message.state, perturb(original)
                action = tracker.parse_system_action(result, index)
                if message.role == "user":
                    interpretation = tracker.interpret(dialogue, result, index)
                    dialogue = tracker.apply_user_message(dialogue, result, interpretation).dialogue
                else:
                    dialogue = tracker.apply_assistant_message(dialogue, result, index, action)
                dialogue = tracker.apply_system_action(dialogue, action)
