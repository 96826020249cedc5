"""Each record field declares its column name or JSON key explicitly, so renaming the Python
attribute does not change the stored format.
"""

from dataclasses import dataclass
from typing import Annotated

import pytest

from desktop.storage.repositories.events import AttentionReading, BeliefSnapshot, Event
from desktop.storage.repositories.profiles import Settings
from desktop.storage.repositories.reviews import Card, Review
from desktop.storage.repositories.sessions import LearnerEstimate, Session, WordRow
from desktop.storage.serialization import (
    StoredAs,
    deserialize_record,
    get_stored_names,
    serialize_record,
)
from desktop.storage.tables import TABLES


@dataclass
class ExampleRecord:
    learner_id: Annotated[str, StoredAs("learner")]
    is_daily: Annotated[bool, StoredAs("daily")] = False


@pytest.mark.parametrize(
    ("record_type", "table", "key_columns"),
    [
        (Session, "sittings", ""),
        (Event, "events", "sitting"),
        (AttentionReading, "readings", "sitting sequence erasure_count"),
        (BeliefSnapshot, "beliefs", "sitting sequence erasure_count"),
        (LearnerEstimate, "estimates", "sitting moment erasure_count"),
        (Review, "reviews", "learner course"),
        (Card, "cards", "learner course"),
        (WordRow, "words", "snapshot position"),
    ],
)
def test_every_field_declares_a_column_of_its_table(record_type, table, key_columns):
    columns = [*get_stored_names(record_type).values(), *key_columns.split()]
    assert sorted(columns) == sorted(TABLES[table].columns)


def test_settings_keep_their_json_keys():
    expected = "goal cues muted minutes daily_reviews theme text_scale camera wishes"
    assert " ".join(serialize_record(Settings())) == expected


def test_a_record_is_stored_under_its_declared_names():
    assert serialize_record(ExampleRecord("a", True)) == {"learner": "a", "daily": True}
    assert deserialize_record(ExampleRecord, {"learner": "a"}) == ExampleRecord("a")


def test_an_unknown_key_is_rejected_even_if_it_is_a_field_name():
    with pytest.raises(TypeError, match="is_daily"):
        deserialize_record(ExampleRecord, {"learner": "a", "is_daily": True})


def test_a_field_without_a_stored_name_is_rejected():
    @dataclass
    class UndeclaredRecord:
        count: int

    with pytest.raises(TypeError, match=r"UndeclaredRecord\.count"):
        serialize_record(UndeclaredRecord(1))
