"""Renaming a Python class or field changes neither a study's fingerprint nor a stored session
configuration.
"""

from dataclasses import dataclass, fields, make_dataclass, replace
from typing import Annotated

import pytest

from desktop.features.study.design import read_study, write_example
from desktop.session.config import SessionConfig
from desktop.storage.serialization import StoredAs
from resources.library import Library

EXAMPLE_FINGERPRINT = "3ce2b0495da1"


@pytest.fixture
def study(tmp_path):
    write_example(tmp_path / "study.toml")
    return read_study(tmp_path / "study.toml", Library(tmp_path))


def copy_to_renamed_class(record):
    namespace = {"__repr__": object.__repr__, "__annotations__": type(record).__annotations__}
    return type("Renamed", (type(record),), namespace)(**vars(record))


def test_fingerprint_is_independent_of_class_names(study):
    arms = tuple(map(copy_to_renamed_class, study.arms))
    renamed = replace(
        study, lesson_selection=copy_to_renamed_class(study.lesson_selection), arms=arms
    )
    assert copy_to_renamed_class(renamed).fingerprint == EXAMPLE_FINGERPRINT


def test_fingerprint_is_independent_of_config_field_names_and_order(study):
    config_fields = fields(SessionConfig)[::-1]
    renamed_type = make_dataclass(
        "Renamed",
        [(f"field_{index}", field.type, None) for index, field in enumerate(config_fields)],
        namespace={"to_dict": SessionConfig.to_dict},
    )
    arms = tuple(
        renamed_type(*(getattr(arm, field.name) for field in config_fields)) for arm in study.arms
    )
    assert replace(study, arms=arms).fingerprint == EXAMPLE_FINGERPRINT


def test_new_config_field_is_serialized_only_if_it_differs_from_its_default():
    @dataclass(frozen=True)
    class Extended(SessionConfig):
        __annotations__ = {
            **SessionConfig.__annotations__,
            "hint_count": Annotated[int, StoredAs("hints")],
        }
        teacher_options = None
        hint_count = 0

    original = SessionConfig(teacher_options=None).to_dict()
    assert Extended().to_dict() == original
    assert Extended(hint_count=2).to_dict() == {**original, "hints": 2}
