import csv
import datetime
import gzip
import io
import re
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from data_helpers import get_slot_texts, make_user_message, read_conversations, write_file

from hf_mtslu.data.source import open_data
from hf_mtslu.remote_code.errors import InputError

ROWS = [
    ["Session ID", "Speaker", "Text", "Intent", "slots", "values", "timestamp", "channel"],
    ["007", "Customer", "Un café à Orléans, s’il vous plaît", "book", "city=Orléans", "", "2027-03-01", "web"],
    ["7", "human", "NA", "other ", "", "", "", ""],
    ["007", "agent", 'Say "when"\nplease', "", "", "", "", ""],
    ["007", "customer", "08", "book; hurry", "time=08", "time=08:00; party=2", "", ""],
    ["7", "BOT", "[masked](name)", "", "", "", "", ""],
]
EXPECTED = [
    {
        "id": "007",
        "messages": [
            make_user_message(ROWS[1][2], intent="book", slots=[{"slot": "city", "start": 10, "end": 17}], values={})
            | {"timestamp": "2027-03-01T00:00:00", "channel": "web"},
            {"role": "assistant", "content": ROWS[3][2]},
            make_user_message("08", intent=["book", "hurry"], slots=[{"slot": "time", "start": 0, "end": 2}])
            | {"values": {"time": "08:00", "party": "2"}},
        ],
    },
    {
        "id": "7",
        "messages": [
            make_user_message("NA", intent="other", slots=[], values={}),
            {"role": "assistant", "content": ROWS[5][2]},
        ],
    },
]


def format_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def build_workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def build_parquet(rows):
    data = io.BytesIO()
    pq.write_table(pa.table({name: list(cells) for name, *cells in zip(*rows, strict=True)}), data)
    return data.getvalue()


def read_single_row(tmp_path, **cells):
    return read_conversations(write_file(tmp_path / "a.csv", format_csv([cells, cells.values()])))[0]["messages"][0]


FILES = {
    "plain.csv": format_csv(ROWS),
    "semicolons.CSV": "\ufeffsep=;\r\n" + format_csv(ROWS, ";"),
    "windows.csv": format_csv(ROWS).encode("cp1252"),
    "unicode.txt": format_csv(ROWS, "\t").encode("utf-16"),
    "title.csv": format_csv([["Transcript"], [], ["Calls, March"], *ROWS[:3], [""] * 8, [], *ROWS[3:]]),
    "joined.tsv": format_csv([*ROWS[:3], ROWS[0], *ROWS[3:]], "\t"),
    "packed.csv.gz": gzip.compress(format_csv(ROWS).encode()),
    "sheet.XLSX": build_workbook(notes=[["Read me"]], calls=[["Calls"], [], *ROWS]),
    "columns.parquet": build_parquet(ROWS),
}


@pytest.mark.parametrize("name", FILES)
def test_all_table_formats_yield_same_conversations(tmp_path, name):
    assert read_conversations(write_file(tmp_path / name, FILES[name])) == EXPECTED


def test_encoding_is_detected_after_long_ascii_prefix(tmp_path):
    text = "content\n" + ("x" * 5000 + "\n") * 300 + "un café crème à côté\n"
    for encoding in ("utf-8", "cp1252"):
        assert read_conversations(write_file(tmp_path / "a.csv", text.encode(encoding)))[-1]["messages"] == [
            make_user_message("un café crème à côté")
        ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("I live in Bodø", "cp1252"),
        ("to Győr", "cp1250"),
        ("Dvořák", "cp1250"),
        ("Kadıköy", "cp1254"),
        ("Алло", "cp1251"),
        ("Çok teşekkür ederim, sağ olun", "cp1254"),
        ("Teşekkürler", "cp1254"),
        ("Ačiū, iki", "cp1257"),
        ("Mulţumesc frumos", "cp1250"),
        ("שלום", "cp1255"),
    ],
)
def test_short_text_is_decoded_correctly_or_encoding_is_requested(tmp_path, text, encoding):
    path = write_file(tmp_path / "a.csv", f'role,content\nuser,"{text}"\n'.encode(encoding))
    try:
        conversations = read_conversations(path)
    except InputError as error:
        assert "--encoding" in str(error)
        conversations = read_conversations(path, encoding=encoding)
    assert conversations == [{"messages": [make_user_message(text)]}]


@pytest.mark.parametrize("text", ["it’s fine", "that is £5", "“yes” – €5", "OK.\xa0Bye"])
def test_english_with_windows_punctuation_needs_no_encoding(tmp_path, text):
    assert read_conversations(write_file(tmp_path / "a.csv", f"content\n{text}\n".encode("cp1252"))) == [
        {"messages": [make_user_message(text)]}
    ]


def test_explicit_encoding_overrides_detection(tmp_path):
    path = write_file(tmp_path / "a.csv", "content\nПривет\n".encode("koi8-r"))
    assert read_conversations(path, encoding="koi8-r") == [{"messages": [make_user_message("Привет")]}]
    with pytest.raises(InputError, match="not utf-8 text"):
        read_conversations(path, encoding="utf-8")


def test_typed_cells_are_read_as_displayed_text(tmp_path):
    rows = [["conversation", "content", "timestamp"], [7, 42, datetime.datetime(2027, 3, 1, 12)]]
    expected = [{"id": "7", "messages": [make_user_message("42", timestamp="2027-03-01T12:00:00")]}]
    assert read_conversations(write_file(tmp_path / "a.xlsx", build_workbook(a=rows))) == expected
    assert read_conversations(write_file(tmp_path / "a.parquet", build_parquet(rows))) == expected


def test_formula_error_is_read_as_text(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "content")
        sheet.write_formula("A2", "=hello", None, "#NAME?")
    assert read_conversations(tmp_path / "a.xlsx") == [{"messages": [make_user_message("#NAME?")]}]


def test_corrupted_parquet_page_is_rejected(tmp_path):
    data = build_parquet([["content"], ["a"], ["b"]])
    rejected_count = 0
    for position in range(4, pq.read_metadata(io.BytesIO(data)).row_group(0).column(0).total_compressed_size + 4, 9):
        try:
            read_conversations(write_file(tmp_path / "a.parquet", data[:position] + b"\x7f" + data[position + 1 :]))
        except InputError:
            rejected_count += 1
    assert rejected_count


def build_workbook_with_cell(row, column, cell, **format):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["content", "Hi"])
        sheet.write(row, column, cell, book.add_format(format))
    return data.getvalue()


def build_ods(rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<office:body><table:table table:name="a">{rows}</table:table></office:body>')
    return data.getvalue()


def format_ods_row(text, rows=1, columns=1):
    cell = f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>' if text else "/>"
    cell = f'<table:table-cell table:number-columns-repeated="{columns}"{cell}'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


OVERSIZED = {
    "row 9,001 and column XFD": lambda: build_workbook_with_cell(9000, 16383, "x"),
    "row 1,048,576 and column K": lambda: build_workbook_with_cell(1048575, 10, "x"),
    "row 900,001 and column ALL": lambda: build_ods(format_ods_row("content") + format_ods_row("x", 900_000, 1000)),
    "unpacks to more": lambda: build_workbook(a=[["x" * 32_000] * 200] * 200),
}


@pytest.mark.parametrize("expected_error", OVERSIZED)
def test_workbook_expanding_to_gigabytes_is_rejected(tmp_path, expected_error):
    with pytest.raises(InputError, match=expected_error):
        read_conversations(write_file(tmp_path / "a.xlsx", OVERSIZED[expected_error]()))


def test_formatted_empty_cells_do_not_count_toward_limits(tmp_path):
    sheet = build_ods(format_ods_row("content") + format_ods_row("Hi") + format_ods_row("", 1_000_000, 1024))
    for name, data in {"a.xlsx": build_workbook_with_cell(1048575, 16383, None, bold=True), "a.ods": sheet}.items():
        assert read_conversations(write_file(tmp_path / name, data)) == [{"messages": [make_user_message("Hi")]}]


def test_every_sheet_with_a_header_is_read(tmp_path, caplog):
    legend = [["Column", "Meaning"], ["text", "the message"]]
    assert (
        read_conversations(write_file(tmp_path / "a.xlsx", build_workbook(march=ROWS, legend=legend, april=ROWS)))
        == EXPECTED * 2
    )
    assert "'legend' has no header" in caplog.text
    with pytest.raises(InputError, match="sheet 'april', row 2: the role 'Nurse'"):
        read_conversations(
            write_file(tmp_path / "b.xlsx", build_workbook(march=ROWS, april=[["role", "text"], ["Nurse", "Hi"]]))
        )


def test_sheets_named_after_splits_are_not_mixed(tmp_path):
    sheets = {name: [["text"], [name]] for name in ("Train", "extra", "test")}
    path = write_file(tmp_path / "a.xlsx", build_workbook(**sheets))
    assert read_conversations(path) == [
        {"messages": [make_user_message("Train")]},
        {"messages": [make_user_message("extra")]},
    ]
    assert read_conversations(path, "test") == [{"messages": [make_user_message("test")]}]
    with pytest.raises(InputError, match="holds the splits train, test"):
        read_conversations(tmp_path)


def test_unescaped_commas_and_quotes_in_single_turns(tmp_path, caplog):
    assert read_conversations(write_file(tmp_path / "a.csv", "text\nHi, there\n")) == [
        {"messages": [make_user_message("Hi, there")]}
    ]
    assert "context is lost" in caplog.text
    assert read_conversations(write_file(tmp_path / "a.tsv", 'text\tact\n"Hi" she said\ta\n')) == [
        {"messages": [make_user_message('"Hi" she said', act="a")]}
    ]
    assert read_conversations(write_file(tmp_path / "b.csv", 'act, text\na, "Hi, you"\n')) == [
        {"messages": [make_user_message("Hi, you", act="a")]}
    ]


def test_options_map_columns_and_roles(tmp_path):
    path = write_file(tmp_path / "a.csv", "Case,Who,Said,content\n1,Patient,Ouch,x\n1,Doctor,Where?,\n")
    options = {"columns": {"case": "conversation", "Said": "content"}, "roles": {"Patient": "user", "doctor": "bot"}}
    assert read_conversations(path, **options) == [
        {
            "id": "1",
            "messages": [make_user_message("Ouch") | {"content (4)": "x"}, {"role": "assistant", "content": "Where?"}],
        }
    ]


def test_empty_slots_column_means_unknown(tmp_path):
    assert read_single_row(tmp_path, content="Hi", intent="greet", slots="") == make_user_message("Hi", intent="greet")
    assert read_single_row(tmp_path, content="Hi", intent="greet", slots="?") == make_user_message("Hi", intent="greet")
    assert read_single_row(tmp_path, content="Hi", slots="[]") == make_user_message("Hi", slots=[])


@pytest.mark.parametrize(
    ("text", "cell", "expected"),
    [
        ("Oslo at 7 pm", " city = Oslo ;time=7 pm; ", [(0, 4), (8, 12)]),
        ("Oslo to Oslo", "to=Oslo@8; from=Oslo@0-4", [(8, 12), (0, 4)]),
        ("12 pm for 2", "party=2", [(10, 11)]),
        ("at 7pm", "hour=7\nhalf=m", [(3, 4), (5, 6)]),
        ("play a; b now", "song=a; b; when=now", [(5, 9), (10, 13)]),
        ("mail me@3", "to=me@3", [(5, 9)]),
        ("明天去北京", "city=北京", [(3, 5)]),
        ("Oslo", '[{"slot": "a", "start": 0, "end": 2}]', [(0, 2)]),
    ],
)
def test_slot_cells(tmp_path, text, cell, expected):
    slots = read_single_row(tmp_path, content=text, slots=cell)["slots"]
    assert [(span["start"], span["end"]) for span in slots] == expected


@pytest.mark.parametrize(
    ("table", "expected_error"),
    [
        ("content,slots\nOslo to Oslo,to=Oslo", "row 2: 'Oslo' is in the text more than once"),
        ("content,slots\nOslo to Oslo,to=Oslo", "to=Oslo@0 or to=Oslo@8"),
        ("content,slots\nto Bergen,to=Oslo", "to=Oslo@16"),
        ("content,slots\nto Oslo,to=Oslo@2", "not at offset 2"),
        ("content,slots\nto Oslo,Oslo", "city=Oslo; time=7 pm"),
        ("content,values\nx,a=1; a=2", "one name twice"),
        ("content,intent\nHi, you,greet", "row 2: it has 3 cells"),
        ('content,intent\na,b\n"Hi,greet\nc,d', "row 3: a quotation mark"),
        ("id,role,content\n1,user,a\n1,Nurse,b", "row 3, conversation '1': the role 'Nurse' is unknown"),
        ("id,role,content\n1,Nurse,b", '--role "Nurse=user" or --role "Nurse=assistant"'),
        ("id,content\n1,a\n1,b\n,c\n,d", "row 4: its conversation cell is empty"),
        ("id,content\n1,a\n2,b\n,c", "row 4: its conversation cell is empty"),
        ("id,content\n,a\n1,b\n,c", "row 2: its conversation cell is empty"),
        ("content,slots\nOslo to OSLO,to=oslo", "'oslo' is not in the text"),
        ("content,slots\nİzmir to Oslo,to=oslo", "'oslo' is not in the text"),
        ("November,\nSaid,When\na,b", "the columns are 'Said', 'When'"),
        ("id,content,timestamp\n1,a,\n1,b,soon", "row 3, conversation '1': the \"timestamp\" 'soon'"),
        ("Said;When\na;b", "'Said', 'When'"),
        ("Text,Utterance\na,b", '--column "Text=content"'),
    ],
)
def test_invalid_table_error_has_location_and_fix(tmp_path, table, expected_error):
    with pytest.raises(InputError, match=re.escape(expected_error)):
        read_conversations(write_file(tmp_path / "a.csv", table))


def test_invalid_slot_skips_one_conversation_and_is_ignored_without_labels(tmp_path):
    source = open_data(write_file(tmp_path / "a.csv", "id,content,slots\n1,a,x=b\n2,b,x=b\n1,c,\n"))
    errors = []
    assert [get_slot_texts(row["messages"][0]) for row in source.read("train", on_invalid=errors.append)] == [
        [("x", "b")]
    ]
    assert len(errors) == 1
    assert len(list(source.read("train", labels=False))) == 2


def test_merged_id_cell_applies_to_all_its_rows(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Call", "Text"])
        sheet.merge_range(1, 0, 3, 0, 1001)
        sheet.write(4, 0, 1002)
        sheet.write_column(1, 1, list("abcde"))
    assert read_conversations(tmp_path / "a.xlsx") == [
        {"id": "1001", "messages": [make_user_message("a"), make_user_message("b"), make_user_message("c")]},
        {"id": "1002", "messages": [make_user_message("d"), make_user_message("e")]},
    ]
    assert "context is lost" not in caplog.text


def test_slot_value_matches_case_insensitively(tmp_path):
    table = "content,slots\nSee Dr Larsen,doctor=dr larsen\nMay I come in may,month=may"
    first, second = (
        conversation["messages"][0] for conversation in read_conversations(write_file(tmp_path / "a.csv", table))
    )
    assert get_slot_texts(first) == [("doctor", "Dr Larsen")]
    assert second["slots"] == [{"slot": "month", "start": 14, "end": 17}]


def test_topic_examples_do_not_warn_about_context(tmp_path, caplog):
    assert (
        len(read_conversations(write_file(tmp_path / "a.csv", "topic,content\nBills,I paid twice\nPost,No parcel")))
        == 2
    )
    assert not caplog.text
