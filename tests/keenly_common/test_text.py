import pytest

from keenly_common.text import normalize_text


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, " josé \tstrasse 7"),
        ({"separator": " "}, "josé strasse 7"),
        ({"separator": ""}, "joséstrasse7"),
        ({"strip_diacritics": True}, " jose \tstrasse 7"),
    ],
)
def test_case_and_compatibility_forms_are_normalized(options, expected):
    assert normalize_text(" JOSE\u0301\u00a0\tStraße ７", **options) == expected
