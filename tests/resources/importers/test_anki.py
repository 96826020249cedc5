import random
import sqlite3
import zipfile
from compression import zstd
from contextlib import closing

import pytest

from resources.importers.errors import ImportErrorCode, ImportFileError, ImportWarningCode
from resources.importers.reading import read_words
from tests.support.import_samples import (
    ANIMALS,
    create_picture,
    create_sound,
    get_error_code,
    get_pairs,
    get_warnings,
    write_apkg,
    write_archive,
    write_file,
)

DAY_MS = 86_400_000
START_MS = 1_700_000_000_000
PICTURE_DECK = [
    ("der Hund", "dog"),
    ("猫 māo", "cat"),
    ("птица", "bird"),
    ("أرنب", "rabbit"),
    ("लड़की", "girl"),
    ("garçon & fils", "boy"),
    ("ontbyt", "breakfast"),
    ("bebe", "La niña [verb] leche"),
]


@pytest.fixture(params=[False, True], ids=["legacy", "newest"])
def read_deck(tmp_path, request):
    def read_notes(notes, **options):
        return read_words(
            [write_apkg(tmp_path / "deck.apkg", notes, newest=request.param, **options)]
        )

    return read_notes


def test_html_is_converted_to_text(read_deck):
    notes = [
        ("<b>el</b>&nbsp;perro<script>alert(1)</script>", "<div>dog</div><div>hound</div>"),
        ("a &lt; b", "<style>b{}</style><![if x]>less<!-- no -->"),
        ("<ruby>猫<rp>(</rp><rt>ねこ</rt></ruby>", "cat"),
        ("食[た]べ 物[もの]", "food"),
    ]
    word_list = read_deck(notes)
    assert get_pairs(word_list) == [
        ("el perro", "dog; hound"),
        ("a < b", "less"),
        ("猫", "cat"),
        ("食べ物", "food"),
    ]
    assert [word.reading for word in word_list.words[2:]] == ["ねこ", "たべもの"]


def test_media_are_read_from_any_field(read_deck):
    media = {"a b.png": create_picture(), "é.png": create_picture("blue"), "a.wav": create_sound()}
    notes = [('<img src="a%20b.png">', "perro[sound:a.wav]"), ("gato", "<img src='e\u0301.png'>")]
    word_list = read_deck([*notes, ('<img src="gone.png">', "oso")], media=media)
    assert get_pairs(word_list) == [("perro", ""), ("gato", "")]
    stored = [word_list.staging.paths[d].read_bytes() for w in word_list.words for d in w.pictures]
    assert stored == [media["a b.png"], media["é.png"]]
    assert word_list.staging.paths[word_list.words[0].recording].read_bytes() == create_sound()
    assert get_warnings(word_list) == [
        (3, ImportWarningCode.MISSING_MEDIA),
        (3, ImportWarningCode.NO_MEANING),
    ]


def test_each_cloze_deletion_is_a_word(read_deck):
    notes = [
        ("{{c1::La niña}} {{c2::<b>bebe</b>::verb}} leche", ""),
        ("{{c1::el {{c2::perro}}}} corre", ""),
        ("{{c1::image-occlusion:rect:left=.1}}", ""),
    ]
    word_list = read_deck(notes, fields=("Text", "Back Extra"))
    assert get_pairs(word_list) == [
        ("La niña", "[…] bebe leche"),
        ("bebe", "La niña [verb] leche"),
        ("el perro", "[…] corre"),
        ("perro", "el […] corre"),
    ]
    assert get_warnings(word_list) == [(3, ImportWarningCode.OCCLUSION)]


def test_fields_are_found_by_name(read_deck):
    fields = (
        "Index",
        "Sentence-Audio",
        "Vocabulary-Kanji",
        "Vocabulary-Kana",
        "Vocabulary-English",
        "Vocabulary-Audio",
    )
    note = ("1", "[sound:s.wav]", "犬", "いぬ", "dog", "[sound:w.wav]")
    word_list = read_deck(
        [note], fields=fields, media={"s.wav": create_sound(9), "w.wav": create_sound()}
    )
    [word] = word_list.words
    assert (word.text, word.reading, word.meaning) == ("犬", "いぬ", "dog")
    assert word_list.staging.paths[word.recording].read_bytes() == create_sound()


def test_subdecks_are_lessons(read_deck):
    word_list = read_deck(
        ANIMALS, decks=["All::Spanish::Pets", "All::Spanish::Wild", "All::Spanish"]
    )
    assert (word_list.title, [w.lesson for w in word_list.words]) == (
        "Spanish",
        ["Pets", "Wild", ""],
    )


def test_history_excludes_previews_and_reset_reviews(read_deck):
    reviews = [
        (1, START_MS, 1, 0, 0),
        (1, START_MS + DAY_MS, 3, 1, 2500),
        (1, START_MS + 2 * DAY_MS, 3, 3, 0),
        (2, START_MS + 1, 3, 0, 0),
        (2, START_MS + 2, 0, 4, 0),
        (3, 5, 3, 1, 2500),
    ]
    assert [word.history for word in read_deck(ANIMALS, reviews=reviews).words] == [
        [(START_MS / 1000, 1), ((START_MS + DAY_MS) / 1000, 3)],
        [],
        [],
    ]


def test_media_name_is_not_used_as_a_path(read_deck, tmp_path):
    word_list = read_deck(
        [("perro", '<img src="../../out.png">')], media={"../../out.png": create_picture()}
    )
    assert [path.name for path in word_list.staging.paths.values()] == list(
        word_list.words[0].pictures
    )
    assert not list(tmp_path.parent.parent.glob("out.png"))


@pytest.mark.parametrize(
    "text",
    [
        "#separator:Semicolon\n#html:true\n#guid column:1\n#tags column:4\n"
        "x1;<b>uno</b>;one;t\nx2;dos;two;t",
        "#separator:tab\n#html:false\n#columns:Meaning\tWord\none\tuno\ntwo\tdos",
        "#separator:tab,,\n#tags column:3,,\nuno,one,t\ndos,two,t",
        "uno\tone<br>\ndos\t<div>two</div>",
    ],
)
def test_text_exports_are_parsed(tmp_path, text):
    assert get_pairs(read_words([write_file(tmp_path / "a.txt", text)])) == [
        ("uno", "one"),
        ("dos", "two"),
    ]


def test_zstd_bomb_is_rejected(tmp_path):
    bomb = zstd.compress(bytes(10_000_000)) * 1000
    assert (
        get_error_code(write_archive(tmp_path / "b.apkg", {"collection.anki21b": bomb}))
        is ImportErrorCode.TOO_LARGE
    )


def test_zip_bomb_is_rejected_by_declared_size(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "b.apkg", "w") as file:
        file.writestr("collection.anki2", b"x")
        file.getinfo("collection.anki2").file_size = 3_000_000_000
    assert get_error_code(path) is ImportErrorCode.TOO_LARGE


def test_recursive_sql_view_is_rejected(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(
            "CREATE VIEW notes AS WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) "
            "SELECT * FROM n"
        )
        path = write_archive(tmp_path / "v.apkg", {"collection.anki2": database.serialize()})
    assert get_error_code(path) is ImportErrorCode.DAMAGED


def test_newer_package_version_is_rejected(tmp_path):
    path = write_archive(tmp_path / "n.apkg", {"meta": b"\x08\x04", "collection.anki2": b"decoy"})
    assert get_error_code(path) is ImportErrorCode.NEWER


@pytest.mark.parametrize("newest", [False, True])
def test_corrupt_package_is_read_correctly_or_rejected(tmp_path, newest):
    notes = [(word, f'{meaning}<img src="a.png">') for word, meaning in ANIMALS]
    path = write_apkg(tmp_path / "d.apkg", notes, media={"a.png": create_picture()}, newest=newest)
    original, rng, rejected_count = path.read_bytes(), random.Random(0), 0
    for _ in range(120):
        corrupted = bytearray(original)
        corrupted[rng.randrange(len(original))] = rng.randrange(256)
        try:
            assert get_pairs(read_words([write_file(path, bytes(corrupted))])) == ANIMALS
        except ImportFileError:
            rejected_count += 1
    assert rejected_count > 30


@pytest.mark.parametrize("name", ["pictures_legacy.apkg", "pictures_newest.apkg"])
def test_sample_picture_decks_are_imported(shared_data, name):
    word_list = read_words([shared_data / "wordlists" / name])
    assert (get_pairs(word_list), word_list.warnings) == (PICTURE_DECK, [])
    assert all(word.pictures and word.recording for word in word_list.words[:6])
    assert len(word_list.staging.paths) == 12
    assert (
        get_pairs(read_words([shared_data / "wordlists" / "anki_text_export.txt"])) == PICTURE_DECK
    )


@pytest.mark.parametrize(("name", "reviews"), [("legacy", 6), ("newest", 20)])
def test_public_decks_are_imported(shared_data, name, reviews):
    word_list = read_words([shared_data / "wordlists" / f"public_{name}.apkg"])
    assert get_pairs(word_list) == [
        ("Car", "Back for Car"),
        ("Simple card", "Back simple card"),
        ("test", "back extra"),
        ("optional reversed card", "back"),
        ("front", "type"),
    ]
    assert len(word_list.staging.paths) == 2
    assert sum(len(word.history) for word in word_list.words) == reviews
