import subprocess
import sys
from pathlib import Path
from typing import Annotated

import pytest
from msgspec import Meta, Struct, field

from desktop.config.schema import Line, NonEmptyLine, TextList, decode_table
from desktop.config.toml_file import parse_toml
from keenly_common.errors import UserError


class SampleSchema(Struct):
    title: NonEmptyLine
    class_name: Line = field(default="", name="class")
    time_limit: Annotated[float, Meta(ge=0.1, le=600)] = 1.0
    cues: bool | TextList | None = None


def decode_text(text):
    return decode_table(parse_toml(Path("sample.toml"), text.encode()), SampleSchema)


def test_keys_are_normalized_and_strings_are_stripped():
    decoded = decode_text('TITLE = " Week 1 "\nClass = "5B"\n"Time-Limit" = 3')
    assert decoded == SampleSchema("Week 1", "5B", 3.0)


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('class_name = "5B"', '"class_name" is unknown'),
        ('Title = "b"', "title is given twice"),
        ("class = 1.5", "class must be some text"),
        (f'class = "{"x" * 201}"', "class must be one short line"),
        ("time_limit = nan", "from 0.1 to 600"),
        ("time_limit = true", "from 0.1 to 600"),
        ("cues = [true]", "cues must be a list"),
    ],
)
def test_invalid_key_or_value_reports_line_number(line, expected_message):
    with pytest.raises(UserError, match=f"line 2: .*{expected_message}"):
        decode_text(f'title = "a"\n{line}')


def test_launch_without_settings_files_does_not_import_msgspec():
    program = (
        "import os, sys\n"
        "from PySide6.QtWidgets import QApplication\n"
        "from desktop.cli import main\n"
        "os.environ['QT_QPA_PLATFORM'] = 'offscreen'\n"
        "QApplication.exec = lambda _: print('msgspec' in sys.modules)\n"
        "main()"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False"]
