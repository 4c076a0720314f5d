"""Finds which intents start which forms, from the rules and stories of a Rasa project."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from .yaml_text import Node

# Conventional names of the intents that answer the assistant, with any prefix.
_NEGATIVE_REPLY = re.compile(r"(?:.*[_./-])?(?:deny|no|negative)", re.IGNORECASE)
_REPLY = re.compile(r"(?:.*[_./-])?(?:affirm|affirmative|yes|deny|no|negative)|confirm|inform", re.IGNORECASE)


@dataclass
class FormUsage:
    """The forms that one intent leads to.

    Attributes:
        paths: For each rule or story in which the intent starts forms, those forms in order.
        forms: Every form that it leads to, including those that only some replies reach.
    """

    paths: list[list[str]] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)


@dataclass
class _Turn:
    """The alternative intents of one user turn, and the actions up to the next. A story's preamble has no intents."""

    intents: list[str]
    actions: list[str] = field(default_factory=list)
    interrupts_form: bool = False


def find_form_usage(documents: list[Node], forms: Collection[str], reply_intents: set[str]) -> dict[str, FormUsage]:
    """Returns the forms of each intent that starts any. A rule takes precedence over the stories.

    A form that follows a reply, such as "yes", belongs to the request that the reply continues. `reply_intents` adds to
    the intents that are recognized as replies by name or by usage.
    """
    rules, stories = (
        [_split_turns(story, forms) for document in documents for story in document[section].as_list()]
        for section in ("rules", "stories")
    )
    usage: dict[str, FormUsage] = {}
    for preamble, *turns in rules:
        if turns and not preamble.actions and not turns[0].interrupts_form:
            for intent in turns[0].intents if (path := _list_forms(turns[0], forms)) else ():
                usage.setdefault(intent, FormUsage()).paths.append(path)
                usage[intent].forms += path
    replies = _find_reply_intents([*rules, *stories], forms, reply_intents)
    direct: dict[str, FormUsage] = {}
    confirmed: dict[str, list[list[str]]] = {}
    for intent, path, reply in _iterate_activations([*rules, *stories], forms, replies):
        direct.setdefault(intent, FormUsage()).forms += path
        if reply is None:
            direct[intent].paths.append(path)
        elif not _NEGATIVE_REPLY.fullmatch(reply):
            confirmed.setdefault(intent, []).append(path)
    for intent, story_usage in direct.items():
        usage.setdefault(intent, FormUsage(story_usage.paths or confirmed.get(intent, []), story_usage.forms))
    return usage


def _split_turns(story: Node, forms: Collection[str]) -> list[_Turn]:
    """Returns the preamble of a rule or a story, followed by its user turns."""
    is_form_active = any(condition["active_loop"] for condition in story["condition"].as_list())
    turns = [_Turn([], interrupts_form=is_form_active)]
    for step in story["steps"].as_list():
        if intents := [option["intent"].as_text() for option in [step, *step["or"].as_list()] if "intent" in option]:
            turns.append(_Turn(intents, interrupts_form=is_form_active))
        elif "active_loop" in step:
            is_form_active = bool(step["active_loop"])
        action = step["action"].value or step["active_loop"].value or step["checkpoint"].value
        if isinstance(action, str) and action and (action in forms or "active_loop" not in step):
            turns[-1].actions.append(action)
    return turns


def _list_forms(turn: _Turn, forms: Collection[str]) -> list[str]:
    return list(dict.fromkeys(action for action in turn.actions if action in forms))


def _find_reply_intents(stories: list[list[_Turn]], forms: Collection[str], known_replies: set[str]) -> set[str]:
    """Returns the intents that only make sense in context: they open no story, and mostly lead to other actions."""
    opening = {intent for turns in stories if not turns[0].actions for turn in turns[1:2] for intent in turn.intents}
    outcomes: dict[str, Counter[str | None]] = {}
    for turn in (turn for turns in stories for turn in turns if not turn.interrupts_form):
        for intent in turn.intents:
            outcomes.setdefault(intent, Counter())[next(iter(_list_forms(turn, forms)), None)] += 1
    return known_replies | {
        intent
        for intent, counts in outcomes.items()
        if _REPLY.fullmatch(intent)
        or (intent not in opening and counts[None] and not any(2 * counts[form] > counts.total() for form in forms))
    }


def _iterate_activations(
    stories: list[list[_Turn]], forms: Collection[str], replies: set[str]
) -> Iterator[tuple[str, list[str], str | None]]:
    """Yields a request's intent, the first forms that follow it, and the reply between them, if any."""
    # A story that begins with an action or a checkpoint continues the stories that end with it.
    requests_by_last_action: dict[str, list[str]] = {}
    for turns in stories:
        requests = [turn.intents for turn in turns if set(turn.intents) - replies and not turn.interrupts_form]
        if requests and turns[-1].actions and not any(_list_forms(turn, forms) for turn in turns):
            requests_by_last_action.setdefault(turns[-1].actions[-1], []).extend(requests[-1])
    for turns in stories:
        pending = requests_by_last_action.get(turns[0].actions[0], []) if turns[0].actions else []
        # A closing line such as "Anything else?" ends many requests, and says nothing about the next form.
        pending = list(dict.fromkeys(pending)) if len(set(pending)) == 1 or not turns[1:] else []
        reply = None
        for turn in turns:
            if turn.interrupts_form:
                continue
            if set(turn.intents) - replies:
                pending, reply = turn.intents, None
            elif turn.intents and not (reply and _NEGATIVE_REPLY.fullmatch(reply)):
                reply = turn.intents[0]
            if path := _list_forms(turn, forms):
                yield from ((intent, path, reply) for intent in pending if intent not in replies)
                pending = []
