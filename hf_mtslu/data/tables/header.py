"""Matches column names to their meanings."""

import re
from bisect import insort
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from ...remote_code.errors import InputError
from ...remote_code.messages import SYSTEM_ACTION_KEYS
from ..read_context import format_value

HEADER_SEARCH_ROW_COUNT = 50

# The columns that `convert` adds to the tables that it writes.
CONFIDENCE_COLUMN, DETAILS_COLUMN = "mtslu_confidence", "mtslu_details"
# Column prefixes for conversation keys, and for message keys whose names are reserved.
CONVERSATION_KEY_PREFIX, MESSAGE_KEY_PREFIX = "conversation: ", "message: "

# The aliases of each standard column, in groups of decreasing specificity. The best-ranked match wins.
_COLUMN_ALIASES = {
    "conversation": (
        "conversationid convid convoid sessionid session dialogueid dialogid dialogue dialog chatid callid threadid",
        "chat call thread ticketid",
        "ticket ticketnumber caseid casenumber interactionid transcriptid messagetreeid conversationuuid",
        "id",
    ),
    "role": ("speaker authorrole speakerrole sendertype", "from sender author who party"),
    "content": (
        "text utterance messagetext",
        "message transcript sentence body query",
        "usermessage userinput userquery usertext userutterance userquestion customermessage messagebody",
        "question prompt instruction msg",
        "input request comment",
    ),
    "intent": ("intents",),
    "topic": (),
    "act": ("acts dialogact dialogueact",),
    "slots": ("slot",),
    "values": (),
    "unresolved": (),
    "dialogue_state": (),
    "requests": (),
    "keywords": (),
    "out_of_scope": (),
    "timestamp": (),
}
COLUMNS = tuple(_COLUMN_ALIASES)
# Other meanings that log columns have. These columns keep their names, unless they hold program keys.
_LOG_COLUMN_ALIASES: dict[str, tuple[str, ...]] = {
    "reply": (
        "response answer completion botresponse botreply botanswer botmessage bottext botutterance chatbotresponse "
        "agentresponse agentreply agentmessage assistantresponse assistantreply assistantmessage airesponse "
        "modelresponse responsetext replytext answertext",
        "output",
    ),
    "messages": (),
    **dict.fromkeys(SYSTEM_ACTION_KEYS, ()),
    "message_id": ("tweetid msgid commentid postid statusid",),
    "parent": (
        "parentid parentmessageid parentcommentid replyto replytoid replytomessageid inreplyto inreplytoid "
        "inreplytostatusid inreplytotweetid inresponseto inresponsetotweetid",
    ),
    "is_user": (
        "inbound isinbound incoming isincoming iscustomer isclient isvisitor fromuser fromcustomer isfromcustomer",
        "customerid requesterid visitorid userid",
    ),
    "is_assistant": (
        "outbound isoutbound outgoing isoutgoing isagent isbot isoperator isstaff issupport isadmin fromagent frombot "
        "isfromagent fromme isfromme",
        "agentid botid operatorid adminid staffid assigneeid",
    ),
}
# Such a column holds text only if the other participant has a column too. Alone, it identifies a participant.
_PARTICIPANT_COLUMNS = {
    "content": ("user", "customer", "human"),
    "reply": ("assistant", "bot", "chatbot", "agent", "ai", "gpt"),
}
# Match ranks, best first. A nested key such as `data.text` has the worst.
EXPLICIT_RANK, WEAK_RANK, _NESTED_RANK = 0, 3, 9
_NESTED_TEXT = re.compile(r"\.(content|text|body|parts)$", re.IGNORECASE)
_WORD_SEPARATORS = re.compile(r"[\s_.:#\-\u200b\ufeff]+")


@lru_cache(4096)
def normalize_name(name: str) -> str:
    """Returns `name` without case or word separators."""
    return _WORD_SEPARATORS.sub("", name).casefold()


_MEANINGS = {
    normalize_name(name): (column, rank)
    for column, aliases in (_COLUMN_ALIASES | _LOG_COLUMN_ALIASES).items()
    for rank, names in enumerate([column, *aliases], 1)
    for name in names.split()
}


def parse_column_mapping(columns: dict[str, str]) -> dict[str, str]:
    """Validates the `--column` mapping and returns its meanings by normalized column name."""
    for source_name, meaning in columns.items():
        if normalize_name(meaning) not in _MEANINGS:
            raise InputError(
                f"the column {format_value(source_name)} is mapped to {format_value(meaning)}, which is none of "
                f"{', '.join([*COLUMNS, *_LOG_COLUMN_ALIASES])}; "
                "the file's column name comes first, as in --column Said=content"
            )
    return {
        normalize_name(source_name): _MEANINGS[normalize_name(meaning)][0] for source_name, meaning in columns.items()
    }


def match_columns(header: Iterable[str], columns: dict[str, str]) -> dict[str, list[tuple[int, int]]]:
    """Returns the `(rank, index)` of each meaning's candidate columns, best first."""
    mapping, names = parse_column_mapping(columns), list(map(str, header))
    is_round_trip = DETAILS_COLUMN in names
    keys = [
        "" if is_round_trip and name.startswith((CONVERSATION_KEY_PREFIX, MESSAGE_KEY_PREFIX)) else normalize_name(name)
        for name in names
    ]
    matches: dict[str, list[tuple[int, int]]] = {}
    for index, key in enumerate(keys):
        meaning, rank = (mapping[key], EXPLICIT_RANK) if key in mapping else _MEANINGS.get(key, ("", _NESTED_RANK))
        if meaning or _NESTED_TEXT.search(names[index]):
            insort(matches.setdefault(meaning or "content", []), (rank, index))
    sides = {
        side: [(_NESTED_RANK, keys.index(key)) for key in aliases if key in keys]
        for side, aliases in _PARTICIPANT_COLUMNS.items()
    }
    if "content" not in matches and sides["content"] and (sides["reply"] or "reply" in matches):
        matches = {side: candidates[:1] for side, candidates in sides.items() if candidates} | matches
    if "parent" in matches and "message_id" not in matches and "id" in keys and "id" not in mapping:
        matches["message_id"] = [(WEAK_RANK, keys.index("id"))]
    # In a table with parent ids, a bare `id` identifies the message or the row.
    if "parent" in matches and "conversation" in matches and matches["conversation"][0][0] == _MEANINGS["id"][1]:
        del matches["conversation"]
    return matches


def count_known_columns(cells: Iterable[str], columns: dict[str, str]) -> int:
    """Returns the number of meanings that `cells` match as a header, or 0 if none is the content."""
    matches = match_columns(cells, columns)
    return len(matches) if "content" in matches else 0


def has_grouping_column(names: Iterable[str], columns: dict[str, str]) -> bool:
    """Returns whether one of `names` is unambiguously a conversation id or a parent id."""
    matches = match_columns(names, columns)
    return "parent" in matches or any(rank < _MEANINGS["id"][1] for rank, _ in matches.get("conversation", []))


def resolve_column_names(header: Sequence[str], columns: dict[str, str]) -> list[str]:
    """Returns each column's standard name if it has one, and otherwise its header made unique."""
    standard_names: dict[int, str] = {}
    for column, ((rank, first), *runners_up) in match_columns(header, columns).items():
        if column in COLUMNS and runners_up and runners_up[0][0] == rank:
            first_name, second_name = header[first].strip(), header[runners_up[0][1]].strip()
            options = f'choose with --column "{first_name}={column}" or --column "{second_name}={column}"'
            fix = "rename one" if normalize_name(first_name) == normalize_name(second_name) else options
            raise InputError(
                f"both {format_value(first_name)} and {format_value(second_name)} could be the {column} column; {fix}"
            )
        if column in COLUMNS:
            standard_names[first] = column
    names, used_names = [], set(COLUMNS)
    for index, cell in enumerate(header):
        name = cell.strip() or f"column {index + 1}"
        numbered_names = (f"{name} ({number})" for number in count(index + 1))
        names.append(
            standard_names.get(index)
            or (
                name
                if name not in used_names
                else next(numbered for numbered in numbered_names if numbered not in used_names)
            )
        )
        used_names.add(names[-1])
    return names


def find_missing_columns(header: Sequence[str], columns: dict[str, str]) -> list[str]:
    """Returns the names in `--column` that `header` lacks."""
    keys = set(map(normalize_name, header))
    return [source_name for source_name in columns if normalize_name(source_name) not in keys]
