"""Groups conversations for `--by`: by the values of a key, by period, or by input file."""

import re
from collections import defaultdict
from typing import Any

from ..remote_code.errors import InputError
from ..remote_code.messages import Conversation
from .changes import compute_shares, find_changes
from .metadata import LOCATION_KEY, PERIODS, format_period, get_first_day, iterate_values
from .metrics import MetricAccumulator

MAX_GROUP_COUNT, MAX_PERIOD_COUNT = 500, 2000
NO_GROUP = "(none)"
_BOOTSTRAP_BUCKET_COUNT = 250
_MAX_EXACT_KEYWORD_COUNT = 10_000
# Groups are ordered if all their names start like a date or a version.
_ORDERED_NAME = re.compile(r"v?\d", re.IGNORECASE)


class GroupedMetrics:
    def __init__(self, by: str) -> None:
        self.by = by
        self.accumulators: defaultdict[str, MetricAccumulator] = defaultdict(
            lambda: MetricAccumulator(_BOOTSTRAP_BUCKET_COUNT, _MAX_EXACT_KEYWORD_COUNT)
        )

    def get_group_name(self, conversation: Conversation) -> str:
        """A key of the conversation has priority over a derived period or file name."""
        value = next(iterate_values(conversation, self.by), None)
        if value is None and self.by in PERIODS and (day := get_first_day(conversation)):
            value = format_period(day, self.by)
        elif value is None and self.by == "file" and LOCATION_KEY in conversation:
            value = conversation[LOCATION_KEY][0]
        name = NO_GROUP if value is None else str(value)
        limit = MAX_PERIOD_COUNT if self.by in PERIODS else MAX_GROUP_COUNT
        if len(self.accumulators) == limit and name not in self.accumulators:
            raise InputError(f"{self.by!r} has over {limit:,} values; compare by month, or by a key such as the bot")
        return name

    def compute_result(self, key_description: str) -> dict[str, Any]:
        """`key_description` ends the error message if no conversation has a group."""
        names = [name for name in self.accumulators if name != NO_GROUP]
        is_period = self.by in PERIODS
        if not names:
            missing = f"a timestamp to derive its {self.by} from" if is_period else f"the key {self.by!r} to compare by"
            raise InputError(f"no conversation has {missing}. {key_description}")
        is_numbered = all(map(_ORDERED_NAME.match, names))
        # Periods that are named in words keep the order of the logs.
        if is_numbered or not is_period:
            names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name))
        groups = {name: self.accumulators[name] for name in (*names, NO_GROUP) if name in self.accumulators}
        return {
            "by": self.by,
            "groups": {
                name: group.compute_result() | compute_shares(group.feature_counts) for name, group in groups.items()
            },
            "changes": find_changes({name: groups[name].feature_counts for name in names}, is_numbered or is_period),
        }
