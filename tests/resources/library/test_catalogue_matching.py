"""A picture is attached automatically only if both the word and its meaning match."""

import pytest

from desktop.cli.import_words import import_words
from resources.builtin import catalogue
from resources.library import Library
from resources.library.draft import format_spellings, make_entry
from tests.support.import_samples import write_file


def find_subject(text, meaning, language, reading="", meaning_language="en"):
    entry = make_entry("id", text, meaning, reading)
    pictures = catalogue.find_confirmed_pictures(entry, language, meaning_language)
    return pictures[0].subject if pictures else None


@pytest.mark.parametrize(
    ("text", "meaning", "language", "expected"),
    [
        ("das Licht", "the light", "de", None),
        ("leicht", "light", "de", "light"),
        ("die Taste", "the key", "de", None),
        ("der Schlüssel, -", "the key", "de", "key"),
        ("Hund", "a dog", "", "dog"),
        ("Hund", "a dog", "es", None),
        ("Hund", "a dog", "sv", None),
        ("o cão", "dog", "pt-BR", "dog"),
        ("die Bank", "the bench", "de", None),
        ("風邪", "cold, flu", "ja", None),
        ("ねこ", "cat", "ja", "cat"),
        ("はし", "bridge", "ja", "bridge"),
        ("はし", "chopsticks", "ja", "chopsticks"),
        ("はし", "bridge; chopsticks", "ja", None),
        ("口", "job opening; mouth", "ja", "mouth"),
        ("كلب", "dog", "ar", "dog"),
    ],
)
def test_word_and_meaning_must_both_match(text, meaning, language, expected):
    assert find_subject(text, meaning, language) == expected


def test_a_homophone_does_not_match_by_its_reading():
    assert find_subject("暑い", "hot", "ja", "あつい") != find_subject(
        "篤い", "hot", "ja", "あつい"
    )


@pytest.mark.parametrize("language", ["es", "fr", "de", "it", "pt", "nl", "ja", "zh", "ar"])
def test_builtin_words_never_match_another_concept(language):
    entries = [
        catalogue.create_entry(concept, language) for concept in catalogue.load_word_list(language)
    ]
    subjects = {
        e.id: find_subject(format_spellings(e), e.get_meaning("en"), language) for e in entries
    }
    assert all(subject in (concept, None) for concept, subject in subjects.items())
    assert list(subjects.values()).count(None) <= 2


def test_import_command_ignores_meaning_only_matches(tmp_path, data_directory, capsys):
    rows = "der Hund,dog\ndas Licht,the light\ndie Katze,cat\ndie Taste,the key\n"
    import_words(write_file(tmp_path / "a.csv", rows), pictures=True)
    entries = Library(data_directory).list_courses()[0].get_lesson_entries("1")
    assert [bool(entry.pictures) for entry in entries] == [True, False, True, False]
    assert "by meaning alone, and got none: 2" in capsys.readouterr().out
