"""Counters with bounded memory."""

from collections import Counter
from zlib import crc32

# Knuth's multiplicative hash. It removes the regular patterns of CRC-32 on serial numbers.
_HASH_MULTIPLIER, _HASH_RANGE = 2654435761, 2**32


class DistinctCounter:
    """Counts distinct strings: exactly up to `capacity`, and by hash sampling beyond it."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.sampling_interval = capacity, 1
        self.items: set[str] = set()

    def add_items(self, items: set[str]) -> None:
        self.items |= self._sample_items(items)
        while len(self.items) > self.capacity:
            self.sampling_interval *= 2
            self.items = self._sample_items(self.items)

    def estimate_count(self) -> int:
        return len(self.items) * self.sampling_interval

    def _sample_items(self, items: set[str]) -> set[str]:
        if self.sampling_interval == 1:
            return items
        limit = _HASH_RANGE // self.sampling_interval
        return {item for item in items if crc32(item.encode(errors="replace")) * _HASH_MULTIPLIER % _HASH_RANGE < limit}


class FrequentItems:
    """Counts the most frequent strings. Beyond `capacity` it drops the rarer half, so a count is a lower bound."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.counts: Counter[str] = Counter()

    def add_item(self, item: str) -> None:
        self.counts[item] = self.counts.get(item, 0) + 1
        if len(self.counts) > self.capacity:
            self.counts = Counter(dict(self.counts.most_common(self.capacity // 2)))
