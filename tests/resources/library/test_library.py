import csv
import json
import sqlite3
import zipfile
from contextlib import closing
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from resources import Snapshot, get_builtin_courses, is_correct_answer
from resources.importers.errors import ImportErrorCode, ImportFileError, ImportWarningCode
from resources.library import Library
from resources.library.course_file import write_course_file
from resources.library.draft import Draft
from resources.library.importing import (
    attach_confirmed_pictures,
    compute_lesson_sizes,
    has_conflicting_version,
    prepare_import,
    suggest_pictures,
)
from resources.library.spreadsheet import write_csv
from teacher import Teacher
from tests.support.import_samples import (
    ANIMALS,
    create_picture,
    create_sound,
    get_error_code,
    write_apkg,
    write_archive,
    write_file,
)


@pytest.fixture
def library(data_directory):
    return Library(data_directory)


@pytest.fixture
def create_draft(tmp_path):
    return lambda text: prepare_import([write_file(tmp_path / "My list.tsv", text)]).draft


@pytest.fixture
def deck_draft(tmp_path):
    """A draft with a picture, a recording, catalogue pictures, a text card and history."""
    notes = [("el perro[sound:a.wav]", 'dog<img src="a.png">'), ("el gato", "cat"), ("sí", "yeah")]
    media = {"a.png": create_picture(), "a.wav": create_sound()}
    reviews = [(1, 1_700_000_000_000, 3, 1, 2500)]
    draft = prepare_import(
        [write_apkg(tmp_path / "d.apkg", notes, media=media, reviews=reviews)]
    ).draft
    for item, pictures in suggest_pictures(draft).items():
        draft.add_pictures(item, pictures)
    assert [bool(item.entry.pictures) for item in draft.items] == [True, True, False]
    return draft


def generate_rows(count):
    return "".join(f"word{n}\tsense{n}\n" for n in range(count))


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_lessons_have_eight_to_twelve_words():
    for count in range(1, 500):
        sizes = compute_lesson_sizes(count)
        assert sum(sizes) == count
        assert max(sizes) <= 12
        assert min(sizes) >= 8 or count < 8 or 13 <= count <= 15


def test_saved_course_is_listed_and_loaded_per_lesson(library, create_draft):
    course = library.save_course(create_draft(generate_rows(400)))
    assert library.list_courses() == (course, *get_builtin_courses())
    assert (course.get_title(), course.size, len(course.lessons)) == ("My list", 400, 40)
    lessons = list(course.lessons)
    assert (course.lessons[-1], course.lessons[5:1:-2]) == (lessons[39], lessons[5:1:-2])
    assert (lessons[1].get_title("en"), lessons[1].get_title("es")) == ("Lesson 2", "Lección 2")
    first, second, *_ = library.get_course(course.id).get_lesson_entries(lessons[1].id)
    assert (first.word, course.get_lesson_id(first.id)) == ("word10", lessons[1].id)
    assert course.get_entries([second.id, "gone", first.id]) == [second, first]
    with pytest.raises(KeyError):
        library.get_course("../keenly")


def test_synonyms_are_accepted_across_lessons_and_duplicates_are_merged(library, create_draft):
    text = f"also\tso\ndie Antwort\tthe answer\n{generate_rows(30)}"
    text += "daher; darum\tSo\nalso\tso\nantworten\tto answer"
    course = library.save_course(create_draft(text))
    also, antwort, *_ = course.get_lesson_entries(course.lessons[0].id)
    assert course.size == 34
    assert all(is_correct_answer(also, typed) for typed in ("also", "daher", "darum"))
    assert not is_correct_answer(antwort, "antworten")


def test_word_with_two_meanings_is_one_concept(library, create_draft):
    course = library.save_course(create_draft(f"sie\tshe\nsie\tthey\n{generate_rows(5)}"))
    snapshot = Snapshot.from_lesson(course, course.lessons[0].id)
    assert (snapshot.word_count, snapshot.entries[0].get_meaning()) == (6, "she; they")


def test_inline_reading_is_split_from_word(create_draft):
    entries = [
        item.entry for item in create_draft("猫 māo\tcat\n犬 (いぬ)\tdog\n猫 cafe\tcafe").items
    ]
    assert [(e.word, e.reading) for e in entries] == [
        ("猫", "māo"),
        ("犬", "いぬ"),
        ("猫 cafe", ""),
    ]


@pytest.mark.parametrize("text", ["also\tso\ndaher\tso", "groß\tbig\nweit\tbig, wide"])
def test_course_without_distractors_is_rejected(library, create_draft, text):
    with pytest.raises(ImportFileError, match="two words"):
        library.save_course(create_draft(text))
    assert not library.directory.exists()


@pytest.mark.parametrize(
    "first_row", ["leicht\tlight", "das Licht\tthe light", "rot\tred", "die Hand\thand"]
)
def test_word_excluded_by_lesson_wide_rules_still_gets_distractors(
    library, create_draft, first_row
):
    draft = create_draft(f"{first_row}\nder Hund\tdog\ndie Katze\tcat\ndas Pferd\thorse")
    attach_confirmed_pictures(draft, suggest_pictures(draft))
    assert all(item.entry.pictures for item in draft.items[1:])
    snapshot = Snapshot.from_lesson(library.save_course(draft), "1")
    teacher = Teacher(snapshot.create_lesson(), seed=0)
    for pictures in (
        snapshot.create_test_question(0, Random(0)).pictures,
        teacher.create_check_question(0).pictures,
    ):
        assert len(pictures) == 4
        assert sum(0 in snapshot.concept_probabilities[picture] for picture in pictures) == 1


@pytest.mark.parametrize("call_count", [0, 1, 2])
def test_cancelled_save_leaves_no_files(library, deck_draft, call_count):
    allowed = iter(range(call_count))
    with pytest.raises(StopIteration):
        library.save_course(deck_draft, lambda _: next(allowed))
    assert read_files(library.directory) == {}


def test_corrupt_and_newer_courses_are_reported_and_unmodified(library, create_draft):
    draft = create_draft(generate_rows(5))
    with closing(sqlite3.connect(library.save_course(draft).path)) as database:
        database.execute("PRAGMA user_version = 2")
    write_file(library.directory / "broken-00000000.db", "not a database")
    before = read_files(library.directory)
    assert library.list_courses() == get_builtin_courses()
    assert [error.code for _, error in library.list_errors()] == [
        ImportErrorCode.DAMAGED_COURSE,
        ImportErrorCode.NEWER,
    ]
    with pytest.raises(ImportFileError, match="newer version"):
        library.save_course(draft)
    assert read_files(library.directory) == before


@pytest.mark.parametrize("intact_byte_count", [0, 100, 2 * 4096])
def test_reimport_repairs_corrupt_course_and_media(library, deck_draft, intact_byte_count):
    path = library.save_course(deck_draft).path
    before = read_files(library.directory)
    path.write_bytes(path.read_bytes()[:intact_byte_count].ljust(path.stat().st_size, b"\xff"))
    library.get_media_path(min(deck_draft.get_media_digests())).write_bytes(b"")
    assert not has_conflicting_version(library, deck_draft)
    library.save_course(deck_draft)
    assert read_files(library.directory) == before


def test_edits_preserve_entry_ids_and_media(library, deck_draft):
    course = library.save_course(deck_draft)
    snapshot = Snapshot.from_lesson(course, course.lessons[0].id)
    draft = Draft.from_course(course)
    dog = draft.items[0]
    draft.edit_word(dog, "el can", "hound", "")
    draft.remove_pictures(dog, dog.entry.pictures)
    assert has_conflicting_version(library, draft)
    edited = library.save_course(draft)
    assert edited.get_entries(snapshot.entry_ids[0])[0].word == "el can"
    library.remove_course(edited.id)
    assert library.read_media(snapshot.pictures[0].source) == create_picture()


def test_picture_tagged_with_a_concept_is_not_its_distractor(library, deck_draft):
    dog, _, yes = deck_draft.items
    deck_draft.set_picture_concept(dog, 0, yes.entry.concept, True)
    deck_draft.edit_word(yes, "sí", "indeed", "")
    course = library.save_course(deck_draft)
    snapshot = Snapshot.from_lesson(course, course.lessons[0].id)
    assert snapshot.concept_probabilities[0] == {0: 0.75, 2: 0.25}
    assert all(
        0 not in snapshot.create_test_question(2, Random(seed)).pictures for seed in range(20)
    )


def test_words_can_be_moved_and_lessons_renamed(create_draft):
    draft = create_draft(generate_rows(24))
    first = draft.items[0].lesson
    draft.rename_lesson(first, "Animals")
    draft.move_word(draft.items[-1], "Animals")
    draft.move_word(draft.items[-2], "Food")
    assert [(lesson.title, len(words)) for lesson, words in draft.group_by_lesson().items()] == [
        ("Animals", 13),
        ("2", 10),
        ("Food", 1),
    ]
    assert first.id == "1"


def test_course_file_round_trips_without_history(library, deck_draft, tmp_path):
    deck_draft.set_picture_concept(deck_draft.items[0], 0, "cat", True)
    write_course_file(deck_draft, library, path := tmp_path / "a.keenly")
    other_library = Library(tmp_path / "elsewhere")
    imported = Draft.from_course(other_library.save_course(prepare_import([path]).draft))
    assert (imported.id, imported.get_content(), imported.history) == (
        deck_draft.id,
        deck_draft.get_content(),
        {},
    )
    write_course_file(imported, other_library, second_path := tmp_path / "b.keenly")
    assert second_path.read_bytes() == path.read_bytes()


def test_csv_export_round_trips_media(library, deck_draft, tmp_path):
    write_csv(deck_draft, library, path := tmp_path / "Deck.csv")
    assert prepare_import([path]).draft.get_content() == deck_draft.get_content()


TEXT = st.lists(
    st.sampled_from([*"aé猫أ1 ,;\"'=+-@|#<", "word", "```", "[sound:a]", "{{c1::a}}", " / "]),
    min_size=1,
    max_size=6,
).map("".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4))
def test_exports_round_trip_and_escape_formulas(tmp_path_factory, rows):
    directory = tmp_path_factory.mktemp("round")
    text = "\n".join("\t".join(row) for row in ANIMALS)
    draft = prepare_import([write_file(directory / "a.tsv", text)]).draft
    for word, meaning in rows:
        draft.edit_word(draft.add_word(), word, meaning, "")
    assume(draft.find_incomplete_item() is None)
    words = [(i.entry.word, i.entry.synonyms, i.entry.get_meaning()) for i in draft.items]
    assume(len(set(words)) == len(words))
    write_course_file(draft, Library(directory), directory / "a.keenly")
    assert prepare_import([directory / "a.keenly"]).draft.get_content() == draft.get_content()
    write_csv(draft, Library(directory), path := directory / "a.csv")
    imported = prepare_import([path]).draft
    assert [
        (i.entry.word, i.entry.synonyms, i.entry.get_meaning()) for i in imported.items
    ] == words
    for separator in ",;":
        rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.fixture
def write_tampered_file(library, deck_draft, tmp_path):
    def apply_change(change):
        write_course_file(deck_draft, library, path := tmp_path / "a.keenly")
        with zipfile.ZipFile(path) as file:
            members = {name: file.read(name) for name in file.namelist()}
        manifest = json.loads(members["course.json"])
        change(manifest, manifest["lessons"][0]["words"])
        return write_archive(path, members | {"course.json": json.dumps(manifest), "../out": "x"})

    return apply_change


@pytest.mark.parametrize(
    ("change", "expected_code"),
    [
        (lambda course, _: course.update(version=2), ImportErrorCode.NEWER),
        (lambda course, _: course.update(id="../../keenly-00000000"), ImportErrorCode.DAMAGED),
        (lambda course, _: course.update(id="spanish"), ImportErrorCode.DAMAGED),
        (lambda course, _: course.update(lessons=[7]), ImportErrorCode.DAMAGED),
        (lambda _, words: words[0].update(id=words[1]["id"]), ImportErrorCode.DAMAGED),
        (lambda _, words: words[0].update(recording="../out"), ImportErrorCode.DAMAGED),
        (
            lambda _, words: words[0]["pictures"][0].update(also=[["a", -1]]),
            ImportErrorCode.DAMAGED,
        ),
    ],
)
def test_tampered_course_file_is_rejected(write_tampered_file, change, expected_code):
    assert get_error_code(write_tampered_file(change), prepare_import) is expected_code


def test_unknown_scene_in_course_file_is_dropped(write_tampered_file):
    prepared = prepare_import(
        [write_tampered_file(lambda _, words: words[1]["pictures"][0].update(source="../../x"))]
    )
    assert [warning.code for warning in prepared.word_list.warnings] == [
        ImportWarningCode.MISSING_MEDIA
    ]
    assert all(".." not in picture.source for picture in prepared.draft.items[1].entry.pictures)
