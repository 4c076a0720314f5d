"""The dialogue policy of `mtslu chat`: it asks for the task's missing slots, and then for confirmation."""

from ..remote_code.dialogue_cues import get_name_stems, split_cue_words, stem
from ..remote_code.domain_schema import DomainSchema
from ..remote_code.messages import STATE, Message
from ..serving.questions import list_questions
from .formatting import format_values


class FormFillingPolicy:
    def __init__(self, domain: DomainSchema) -> None:
        self._domain = domain
        self._pending_confirmation: object = None  # the task and the state that were last read back

    def reply(self, result: Message) -> Message | None:
        """Returns the assistant's next message with its action keys, or None if no form is being filled."""
        task, pending, self._pending_confirmation = result.get("task"), self._pending_confirmation, None
        confirmation, intent = result.get("confirmation"), self._domain.intents.get(task or "")
        if task is None or intent is None:
            return {"content": "That is cancelled."} if confirmation == "cancel" else None
        for slot in result.get("unresolved", ()):
            if slot.partition(".")[0] in (*intent.required, *intent.optional):
                return {"content": f"I could not use that. {self._select_question(task, slot)}", "asks": slot}
        if result["missing"]:
            return {"content": self._select_question(task, result["missing"][0]), "asks": result["missing"][0]}
        if not intent.required:
            return {"content": "That is cancelled."} if confirmation == "cancel" else None
        summary = f"{task} with {format_values(result[STATE])}"
        if pending == (task, result[STATE]) and confirmation == "yes":
            return {"content": f"Done: {summary}.", "done": True}
        if pending == (task, result[STATE]) and confirmation == "no":
            return {"content": "What shall I change?", "asks": []}
        self._pending_confirmation = task, result[STATE]
        return {"content": f"{summary}. Is that right?", "asks": [], "offers": []}

    def _select_question(self, task: str, slot: str) -> str:
        """Returns the slot's question that shares the fewest words with the names of other tasks."""
        other_stems = set[str]().union(*map(get_name_stems, self._domain.intents)) - get_name_stems(task)
        questions = list_questions(self._domain, task, slot)
        return min(questions, key=lambda question: len(other_stems.intersection(map(stem, split_cue_words(question)))))
