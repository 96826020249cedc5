import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.tables import TableRow, decode_lines, parse_text_table, read_table
from tests.support.import_samples import get_error_code, write_file, write_ods, write_xlsx


def read_cells(path):
    return [row.cells for row in read_table(path).rows]


def test_rows_keep_their_line_numbers(tmp_path):
    path = write_file(tmp_path / "t.csv", 'sep=;\r\n\r\n a ; b ;;\r\n;;;\r\n"c\r\nd";e\r\nf;g')
    assert read_table(path).rows == [
        TableRow(3, ["a", "b"]),
        TableRow(5, ["c\nd", "e"]),
        TableRow(7, ["f", "g"]),
    ]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8-sig", "el niño;boy\nla niña;girl"),
        ("utf-16", "el niño\tboy\n猫\tcat"),
        ("cp1252", "el niño;boy\nla niña;girl\nel pájaro;bird"),
        ("cp1252", "le cœur;heart\nl’école;school\nle garçon;boy"),
        ("cp1252", "die Küche;kitchen\ndie Straße;street\nder Bär;bear"),
        ("mac_roman", "die Küche;kitchen\ndie Straße;street\nder Bär;bear\nschön;lovely"),
        ("cp1251", "собака;dog\nкошка;cat\nптица;bird"),
        ("cp1256", "كلب;dog\nقطة;cat\nمدرسة;school"),
        ("cp932", "会う,あう,to meet\n青い,あおい,blue\n学校,がっこう,school"),
        ("gbk", "学校,school\n老师,teacher\n面包,bread\n女孩,girl"),
    ],
)
def test_excel_encodings_are_detected(encoding, text):
    assert decode_lines(text.encode(encoding)) == text.split("\n")


def test_encoding_detection_scans_the_entire_file():
    text = "word;meaning\n" * 40_000 + "die Küche;kitchen"
    assert decode_lines(text.encode("cp1252"))[-1] == "die Küche;kitchen"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_utf8_is_always_detected(text):
    assert decode_lines(f"{text},word".encode()) == [f"{text},word"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.lists(
            st.from_regex(r'[a-zé]([a-z ,;"\n]{0,6}[a-z])?', fullmatch=True), min_size=2, max_size=2
        ),
        max_size=6,
    ),
    st.sampled_from(",;\t"),
)
def test_csv_writer_output_round_trips(rows, separator):
    rows = [["word", "meaning"], *rows]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    assert [
        row.cells for row in parse_text_table(decode_lines(file.getvalue().encode())).rows
    ] == rows


def test_unbalanced_quote_does_not_consume_later_rows(tmp_path):
    path = write_file(tmp_path / "t.txt", '"Hola" dijo\the said hi\n"open\tabierto\ndos\ttwo')
    assert read_cells(path) == [['"Hola" dijo', "he said hi"], ['"open', "abierto"], ["dos", "two"]]


def test_records_are_found_below_a_title(tmp_path):
    table = read_table(write_file(tmp_path / "t.csv", "Class 4\n\nAge,NAME\n9,Ana\n"))
    assert table.read_records(["name"], ["age", "id"]) == [
        (4, {"name": "Ana", "age": "9", "id": ""})
    ]
    with pytest.raises(ImportFileError, match=r"columns: class\."):
        table.read_records(["name", "class"])


def test_workbook_numbers_are_formatted_without_trailing_zeros(tmp_path):
    path = write_xlsx(tmp_path / "t.xlsx", {"Empty": [], "List": [[], ["dos", 2], ["medio", 0.5]]})
    assert read_table(path).rows == [TableRow(2, ["dos", "2"]), TableRow(3, ["medio", "0.5"])]
    assert read_cells(write_ods(tmp_path / "t.ods", [["dos", "two"]])) == [["dos", "two"]]


def test_sheets_exceeding_memory_limits_are_rejected(tmp_path):
    far = '<row><c r="A1"><v>1</v></c></row><row><c r="CU999999"><v>1</v></c></row>'
    assert (
        get_error_code(write_xlsx(tmp_path / "far.xlsx", {"S": far}))
        is ImportErrorCode.SHEET_TOO_LARGE
    )
    repeated = write_ods(tmp_path / "repeated.ods", [["a"] * 90], repeats=900_000)
    assert get_error_code(repeated) is ImportErrorCode.SHEET_TOO_LARGE
    copies = '<row><c t="s"><v>0</v></c></row>' * 1000
    copied = write_xlsx(tmp_path / "copied.xlsx", {"S": copies}, shared="a" * 1_000_000)
    assert get_error_code(copied) is ImportErrorCode.TOO_LARGE
