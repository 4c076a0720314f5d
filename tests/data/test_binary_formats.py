"""Parquet and XLS: bytes, ambiguous nulls, and files that expand beyond the limit."""

import struct
from uuid import UUID

import pandas
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from data_helpers import make_user_message, read_conversations, write_file
from datasets import Dataset

from hf_mtslu.remote_code.errors import InputError

CALL_ID = UUID("3f2a9c10-77b1-4e0d-9a55-0c1d2e3f4a5b")


def write_parquet(path, **columns):
    pq.write_table(pa.table(columns), path, compression="zstd")
    return path


def test_parquet_bytes_become_text_or_uuids(tmp_path):
    message = {"role": b"user", "content": "crème brûlée!".encode(), "id": CALL_ID.bytes, "audio_data": b"\xff\x00"}
    path = write_parquet(tmp_path / "a.parquet", id=pa.array([CALL_ID.bytes], pa.uuid()), messages=[[message]])
    expected = make_user_message("crème brûlée!", id=str(CALL_ID), audio_data="/wA=")
    assert read_conversations(path) == [{"id": str(CALL_ID), "messages": [expected]}]


def test_bytes_in_memory_are_decoded_or_rejected():
    frame = pandas.DataFrame({"text": ["café".encode("cp1252")]})
    for data in (frame, Dataset.from_pandas(frame)):
        with pytest.raises(InputError, match="--encoding"):
            read_conversations(data)
        assert read_conversations(data, encoding="cp1252") == [{"messages": [make_user_message("café")]}]


def test_ambiguous_null_in_sets_struct_is_rejected(tmp_path):
    messages = [[{"role": "assistant", "content": "Full", "sets": sets}] for sets in ({"day": None}, {"size": "2"})]
    path = write_parquet(tmp_path / "a.parquet", messages=messages)
    for data in (path, Dataset(pq.read_table(path))):
        with pytest.raises(InputError, match='"sets" is stored as a struct'):
            read_conversations(data)


def test_null_in_sets_map_is_preserved(tmp_path):
    sets = pa.array([{"day": None, "size": "2"}], pa.map_(pa.string(), pa.string()))
    path = write_parquet(tmp_path / "a.parquet", role=["assistant"], content=["Full"], sets=sets)
    assert read_conversations(path)[0]["messages"][0]["sets"] == {"day": None, "size": "2"}


def test_parquet_expanding_to_gigabytes_is_rejected(tmp_path):
    content = pa.DictionaryArray.from_arrays(pa.array([0] * 2000), ["a" * 3_000_000])
    with pytest.raises(InputError, match="more than the limit of 64 MiB"):
        read_conversations(write_parquet(tmp_path / "a.parquet", content=content))


def pack_record(record_type, payload=b""):
    return struct.pack("<HH", record_type, len(payload)) + payload


def build_xls(cells, sheet_count):
    """Returns a BIFF8 workbook in a minimal compound file. `cells` maps (row, column) to text."""

    def pack_start(stream_type):
        return pack_record(0x809, struct.pack("<HH12x", 0x600, stream_type))

    end = pack_record(0x0A)
    labels = (
        pack_record(0x204, struct.pack("<4HB", *position, 0, len(text), 0) + text.encode())
        for position, text in cells.items()
    )
    sheet = pack_start(0x10) + b"".join(labels) + end
    offset = len(pack_start(5) + end) + 13 * sheet_count
    entries = (struct.pack("<IHBBc", offset + n * len(sheet), 0, 1, 0, b"%d" % n) for n in range(sheet_count))
    stream = pack_start(5) + b"".join(pack_record(0x85, entry) for entry in entries) + end + sheet * sheet_count

    def pack_entry(name, entry_type, child, start, size):
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, entry_type, 1, -1, -1, child, start, size)
        return struct.pack("<64sHBB3i36xiQ", *fields)

    header = struct.pack(
        "<8s16x5H6x9i", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0
    )
    allocation_table = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = pack_entry("Root Entry", 5, 1, -2, 0) + pack_entry("Workbook", 2, -1, 2, 4096)
    sectors = [
        (header + bytes(4)).ljust(512, b"\xff"),
        allocation_table.ljust(512, b"\xff"),
        directory.ljust(512, b"\0"),
    ]
    return b"".join(sectors) + stream.ljust(4096, b"\0")


def test_xls_sheets_are_read(tmp_path):
    assert (
        read_conversations(write_file(tmp_path / "a.xls", build_xls({(0, 0): "text", (1, 0): "Hi"}, 2)))
        == [{"messages": [make_user_message("Hi")]}] * 2
    )


def test_xls_expanding_to_gigabytes_is_rejected(tmp_path):
    with pytest.raises(InputError, match=r"more than the limit of 64 MiB.*stray cell"):
        read_conversations(write_file(tmp_path / "a.xls", build_xls({(0, 0): "text", (65535, 255): "x"}, 8)))
