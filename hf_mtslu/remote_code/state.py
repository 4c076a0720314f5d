"""The parts of a conversation's state that all model families share: the serialization envelope and the clock."""

import struct
import time
import zlib
from collections.abc import Callable
from datetime import date, datetime, timedelta
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from .errors import InputError
from .messages import Message

STATE_VERSION = 3
CLOCK_LAYOUT = struct.Struct("<72sd")  # the last timestamp in RFC 9557, and the Unix time of its arrival
COUNTS_LAYOUT = struct.Struct("<QHI")  # a tagger's messages so far, those in memory, and the size of its arrays
_MAGIC = b"MTSL"
_HEADER_LAYOUT = struct.Struct("<4sH16s")  # magic, version, fingerprint
_CHECKSUM_SIZE = 4
_MAX_UNIX_TIME = 1e11
_ADVANCEABLE_YEARS = range(2, datetime.max.year - 100)  # adding the elapsed time in other years could overflow


@cache
def _import_parser() -> Any:
    """Imports by name, so that only checkpoints that normalize dates carry the timestamp parser."""
    return import_module(".entity_timestamps", __package__)


class ConversationClock(NamedTuple):
    """The last `timestamp` of a conversation, unparsed, and the Unix time at which its message was received."""

    timestamp: object = None
    received_time: float = 0.0

    def observe_message(self, message: Message) -> "ConversationClock":
        """Returns the clock after `message`. Its timestamp is parsed only when a value needs it."""
        timestamp = message.get("timestamp")
        return (
            self
            if timestamp is None or _import_parser().is_empty_timestamp(timestamp)
            else ConversationClock(timestamp, time.time())
        )

    def get_last_time(self) -> date | None:
        """Returns the last timestamp, or None if it is invalid: that is an error only for the message that has it."""
        try:
            return None if self.timestamp is None else _import_parser().parse_optional_timestamp(self.timestamp)
        except InputError:
            return None

    def get_reference_time(self, message: Message, get_now: Callable[[], object] | None) -> date | None:
        """Returns the time that relative dates in `message` count from.

        That is the message's timestamp, or else the last one. In a live conversation, which passes `get_now`, the
        elapsed time is added to the last timestamp, and the default is `get_now()`.
        """
        if not _import_parser().is_empty_timestamp(timestamp := message.get("timestamp")):
            return _import_parser().parse_optional_timestamp(timestamp)
        last_time = self.get_last_time()
        if get_now is None:
            return last_time
        if last_time is None:
            return _import_parser().parse_optional_timestamp(get_now())
        elapsed = timedelta(seconds=max(time.time() - self.received_time, 0))
        if last_time.year not in _ADVANCEABLE_YEARS:
            return last_time
        return (
            _import_parser().add_elapsed_time(last_time, elapsed)
            if isinstance(last_time, datetime)
            else last_time + elapsed
        )

    def to_bytes(self) -> bytes:
        """Returns `CLOCK_LAYOUT.size` bytes."""
        if (last_time := self.get_last_time()) is None:
            return bytes(CLOCK_LAYOUT.size)
        zone_name = getattr(getattr(last_time, "tzinfo", None), "key", None)  # an offset loses daylight saving time
        timestamp = last_time.isoformat() + (f"[{zone_name}]" if zone_name else "")
        return CLOCK_LAYOUT.pack(timestamp.encode(), self.received_time)

    @classmethod
    def from_bytes(cls, data: bytes) -> "ConversationClock":
        """Inverts `to_bytes` on the start of `data`."""
        if len(data) < CLOCK_LAYOUT.size:
            raise create_damaged_state_error()
        timestamp, received_time = CLOCK_LAYOUT.unpack_from(data)
        if not 0 <= received_time < _MAX_UNIX_TIME:
            raise create_damaged_state_error()
        return cls(timestamp.rstrip(b"\0").decode("ascii", "replace") or None, received_time)


class Context(NamedTuple):
    """What a tagger's conversation carries from one message to the next, apart from the network's arrays."""

    message_count: int = 0  # of all roles
    earlier: tuple[int, ...] = ()  # the indices of the messages in memory, oldest first
    clock: ConversationClock = ConversationClock()
    dialogue: Any = None  # the state of the `ValueProcessor`


class StateEnvelope(NamedTuple):
    """A serialized state whose checksum is valid. The `TurnProcessor` defines the layout of `payload`."""

    fingerprint: str
    payload: bytes
    version: int = STATE_VERSION

    def to_bytes(self) -> bytes:
        body = _HEADER_LAYOUT.pack(_MAGIC, self.version, bytes.fromhex(self.fingerprint)) + self.payload
        return body + zlib.crc32(body).to_bytes(_CHECKSUM_SIZE, "little")

    @classmethod
    def from_bytes(cls, data: object) -> "StateEnvelope":
        """Validates the type, magic, checksum and version of `data`, but not its fingerprint."""
        if not isinstance(data, bytes | bytearray | memoryview):
            raise InputError(f"state must be the bytes that state() gave, not {type(data).__name__}")
        data = bytes(data)
        body, checksum = data[:-_CHECKSUM_SIZE], int.from_bytes(data[-_CHECKSUM_SIZE:], "little")
        if len(body) < _HEADER_LAYOUT.size or zlib.crc32(body) != checksum or not body.startswith(_MAGIC):
            raise create_damaged_state_error()
        _, version, fingerprint = _HEADER_LAYOUT.unpack_from(body)
        if not 1 <= version <= STATE_VERSION:
            raise InputError(f"this state has format version {version}; upgrade hf_mtslu to read it")
        return cls(fingerprint.hex(), body[_HEADER_LAYOUT.size :], version)

    def check_fingerprint(self, expected: str) -> None:
        if self.fingerprint != expected:
            raise InputError(
                "this state comes from another model; use that model, or add the messages to a new conversation"
            )


def create_damaged_state_error() -> InputError:
    return InputError("this state is damaged; pass the bytes exactly as state() gave them, or start a new conversation")
