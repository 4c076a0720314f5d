"""Infers each row's role from a role column, a flag or an id, and suggests options if there is none."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from ...remote_code.errors import InputError
from ...remote_code.messages import ROLE_NAMES
from ..labels import BOOLEAN_STRINGS
from ..read_context import ReadContext, format_value
from .cells import format_cell
from .header import EXPLICIT_RANK, WEAK_RANK, normalize_name
from .ordering import normalize_id

# Rasa button payloads: /affirm, /inform{"city": "Oslo"} or /SetSlots(city=Oslo).
BUTTON_PAYLOAD = re.compile(r"/[\w+./-]+(@[\d.]+)?\s*(\{.*\}|\(.*\))?", re.DOTALL)
# Special speakers of `--role`: all unmapped speakers, and rows that are clicks.
WILDCARD_SPEAKER, CLICK_SPEAKER = "*", "click"

_HELP_DESK_ROLES = {
    **dict.fromkeys(["inbound", "incoming", "enduser", "contact", "lead", "requester", "guest"], "user"),
    **dict.fromkeys(["outbound", "outgoing", "admin", "staff", "support", "representative", "advisor"], "assistant"),
}
_AUTHOR_COLUMN = re.compile(r"(author|sender|speaker|from|creator|participant|actor|user|screen)(id|name)?|name")
_EVENT_TYPE_COLUMN = re.compile(r"(message|event|input|content|interaction)?(type|kind)|event|action|source")
_CLICK_EVENT_TYPE = re.compile(r"click|postback|button|quickreply|pageview")
_CONSTANT_PAYLOAD = re.compile(r"[A-Z]{2,}(_[A-Z0-9]+)+|(btn|button|menu)[_:][\w:]+")
_OPPOSITE_ROLE = {"user": "assistant", "assistant": "user"}

type Cells = Sequence[Any]


def resolve_role(speaker: str, roles: dict[str, str]) -> str | None:
    """Returns the speaker's role from `roles`, a known alias or the wildcard, in that order."""
    return lookup_role(speaker.strip().lower(), roles) or roles.get(WILDCARD_SPEAKER)


def make_unknown_role_error(speaker: str) -> InputError:
    options = " or ".join(f'--role "{speaker[:200]}={role}"' for role in ("user", "assistant"))
    return InputError(f'the role {format_value(speaker)} is unknown; map it with {options} ("*" stands for all others)')


def lookup_role(speaker: str, roles: dict[str, str]) -> str | None:
    return roles.get(speaker) or ROLE_NAMES.get(speaker) or _HELP_DESK_ROLES.get(normalize_name(speaker[:40]))


def _get_normalized_cell(cells: Cells, index: int) -> str:
    return format_cell(cells[index]).strip().lower()


def _find_agent(speakers_by_conversation: list[list[str]]) -> str:
    """Returns the speaker who takes part in the most conversations. A tie goes to one who does not open them."""
    counts = Counter(speaker for speakers in speakers_by_conversation for speaker in dict.fromkeys(speakers) if speaker)
    openers = {speakers[0] for speakers in speakers_by_conversation if speakers}
    return max(counts, key=lambda speaker: (counts[speaker], speaker not in openers))


class RoleResolver:
    def __init__(
        self,
        names: list[str],
        extra_columns: dict[int, str],
        matches: dict[str, list[tuple[int, int]]],
        context: ReadContext,
        *,
        has_replies: bool,
    ) -> None:
        self._extra_columns, self._matches, self._context, self._has_replies = (
            extra_columns,
            matches,
            context,
            has_replies,
        )
        self._content_index = names.index("content")
        self._role_index = names.index("role") if "role" in names else None
        self._event_type_indices = [
            index for index, name in extra_columns.items() if _EVENT_TYPE_COLUMN.fullmatch(normalize_name(name))
        ]
        self._author_indices = [
            index for index, name in extra_columns.items() if _AUTHOR_COLUMN.fullmatch(normalize_name(name))
        ]
        self._derive_role: Callable[[Cells], str] | None = None

    @property
    def has_role_source(self) -> bool:
        return self._role_index is not None or self._derive_role is not None or self._has_replies

    def get_role(self, cells: Cells) -> str:
        roles = self._context.roles
        role = self._get_speaker_role(cells, roles)
        return roles[CLICK_SPEAKER] if CLICK_SPEAKER in roles and role == "user" and self._is_click(cells) else role

    def _get_speaker_role(self, cells: Cells, roles: dict[str, str]) -> str:
        speaker = "" if self._role_index is None else format_cell(cells[self._role_index]).strip()
        if role := lookup_role(speaker.lower(), roles):
            return role
        if self._derive_role:
            return self._derive_role(cells)
        if self._role_index is None:
            return "user"
        if WILDCARD_SPEAKER in roles:
            return roles[WILDCARD_SPEAKER]
        raise (
            make_unknown_role_error(speaker)
            if speaker
            else InputError("its role cell is empty; write user or assistant")
        )

    def fit(self, sample: list[list[Cells]], table_name: str) -> None:
        """Infers from `sample` which columns identify the speaker, and warns about remaining ambiguity."""
        rows = [cells for conversation in sample for cells in conversation]
        if not self._has_replies:
            # A column such as `sender` may hold personal names while another column holds the roles.
            if self._role_index is None or not any(
                lookup_role(_get_normalized_cell(cells, self._role_index), {}) for cells in rows
            ):
                role_index = next((index for index in self._extra_columns if self._is_role_column(index, sample)), None)
                is_explicit = self._role_index is not None and (
                    self._matches.get("role", [(EXPLICIT_RANK, 0)])[0][0] == EXPLICIT_RANK
                )
                self._role_index = self._role_index if role_index is None or is_explicit else role_index
            self._derive_role = (
                self._infer_from_flag(rows) or self._infer_from_equal_id(rows) or self._infer_from_filled_id(sample)
            )
        if not self.has_role_source and any(len(conversation) > 1 for conversation in sample):
            self._warn_missing_role_column(sample, table_name)
        clicks = [cells for cells in rows if self._is_click(cells) and self._is_user_row(cells)]
        if clicks and CLICK_SPEAKER not in self._context.roles:
            self._context.warn_once(
                f"clicks in {table_name}",
                f"{table_name} has rows that look like button clicks, "
                f"such as {format_value(clicks[0][self._content_index])}. "
                f"They are read as user messages; to exclude them, give --role {CLICK_SPEAKER}=system.",
            )

    def _is_user_row(self, cells: Cells) -> bool:
        try:
            return self._get_speaker_role(cells, self._context.roles) == "user"
        except InputError:
            return False

    def _is_click(self, cells: Cells) -> bool:
        text = format_cell(cells[self._content_index]).strip()
        is_payload = BUTTON_PAYLOAD.fullmatch(text) or _CONSTANT_PAYLOAD.fullmatch(text)
        return bool(is_payload) or any(
            _CLICK_EVENT_TYPE.search(normalize_name(_get_normalized_cell(cells, index)[:40]))
            for index in self._event_type_indices
        )

    def _is_role_column(self, index: int, sample: list[list[Cells]]) -> bool:
        """Returns whether every cell is a role and it varies within a conversation, unlike an "opened by" column."""
        roles = [
            {lookup_role(_get_normalized_cell(cells, index), self._context.roles) for cells in rows} for rows in sample
        ]
        if not sample or None in set().union(*roles):
            return False
        are_single = all(len(rows) == 1 for rows in sample)
        return (
            len(set().union(*roles)) > 1
            if are_single
            else any(len(conversation_roles) > 1 for conversation_roles in roles)
        )

    def _get_role_columns(self, role: str, *, ids: bool) -> list[int]:
        return [
            index
            for rank, index in self._matches.get(f"is_{role}", [])
            if rank == EXPLICIT_RANK or (rank == WEAK_RANK) == ids
        ]

    def _infer_from_flag(self, rows: list[Cells]) -> Callable[[Cells], str] | None:
        for role, opposite_role in _OPPOSITE_ROLE.items():
            flag_indices = [
                index
                for index in self._get_role_columns(role, ids=False)
                if all(_get_normalized_cell(row, index) in BOOLEAN_STRINGS for row in rows)
            ]
            if flag_indices:
                return lambda cells: (
                    role
                    if any(BOOLEAN_STRINGS.get(_get_normalized_cell(cells, index)) for index in flag_indices)
                    else opposite_role
                )
        return None

    def _infer_from_equal_id(self, rows: list[Cells]) -> Callable[[Cells], str] | None:
        """Detects an author id that equals the conversation's customer id or agent id in some rows."""
        for role, opposite_role in _OPPOSITE_ROLE.items():
            for party_index in self._get_role_columns(role, ids=True):
                for author_index in (
                    index
                    for index in (self._role_index, *self._author_indices)
                    if index is not None and index != party_index
                ):
                    is_equal = [normalize_id(row[author_index]) == normalize_id(row[party_index]) != "" for row in rows]
                    if any(is_equal) and not all(is_equal):
                        return lambda cells: (
                            role
                            if normalize_id(cells[author_index]) == normalize_id(cells[party_index])
                            else opposite_role
                        )
        return None

    def _infer_from_filled_id(self, sample: list[list[Cells]]) -> Callable[[Cells], str] | None:
        """Detects an id that only one side's messages have, as opposed to an assignee id on every row."""
        for opposite_role, role in _OPPOSITE_ROLE.items():
            for index in self._get_role_columns(role, ids=True):
                fill_patterns = Counter(
                    frozenset(bool(_get_normalized_cell(cells, index)) for cells in rows) for rows in sample
                )
                is_explicit = (EXPLICIT_RANK, index) in self._matches[f"is_{role}"]
                if is_explicit or fill_patterns[frozenset([True, False])] > fill_patterns[frozenset([True])]:
                    return lambda cells: role if _get_normalized_cell(cells, index) else opposite_role
        return None

    def _warn_missing_role_column(self, sample: list[list[Cells]], table_name: str) -> None:
        """Suggests an author column, or one that alternates between two values in each conversation."""
        candidates = []
        for index, column in self._extra_columns.items():
            values = [[format_cell(cells[index]).strip() for cells in rows] for rows in sample]
            is_author = index in self._author_indices
            varying_count = sum(1 < len(set(speakers)) < len(speakers) + is_author for speakers in values)
            has_two_speakers = all(len(set(speakers)) <= 2 and all(speakers) for speakers in values)
            if varying_count and (is_author or has_two_speakers):
                candidates.append((is_author, varying_count, column, _find_agent(values)))
        problem = f"{table_name} has no role column, so every message is the user's"
        if not candidates:
            self._context.warn_once(problem, f"{problem}; specify one with --column NAME=role.")
            return
        *_, column, agent = max(candidates)
        self._context.warn_once(
            problem,
            f"{problem}, though {format_value(column)} appears to identify two speakers. "
            f"If {format_value(agent)} is the agent, give "
            f'--column "{column}=role" --role "{agent}=assistant" --role "{WILDCARD_SPEAKER}=user".',
        )
