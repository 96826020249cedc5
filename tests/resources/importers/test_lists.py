import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.importers.errors import ImportErrorCode, ImportFileError, ImportWarningCode
from resources.importers.reading import read_words
from resources.importers.wordlist import ImportOptions
from tests.support.import_samples import (
    ANIMALS,
    create_picture,
    get_error_code,
    get_pairs,
    get_warnings,
    write_archive,
    write_file,
    write_ods,
    write_xlsx,
)


@pytest.fixture
def read_list(tmp_path):
    def read_text(text, **options):
        return read_words([write_file(tmp_path / "list.csv", text)], ImportOptions(**options))

    return read_text


def join_rows(rows, field_separator="\t", card_separator="\n"):
    return card_separator.join(field_separator.join(row) for row in rows)


@pytest.mark.parametrize(
    "header",
    [
        ("word", "meaning"),
        ("TERM", "Definition "),
        ("Front", "Back"),
        ("Palabra", "Traducción"),
        ("Mot", "Définition"),
        ("Wort", "ÜBERSETZUNG"),
        ("Parola", "Significato"),
        ("Palavra", "Tradução"),
        ("Woord", "Betekenis"),
        ("単語", "意味"),
        ("单词", "释义"),
        ("الكلمة", "المعنى"),
        ("Spanish", "English"),
        ("Español", "Inglés"),
        ("Spanish word", "English translation"),
        ("Word (Spanish)", "Word (English)"),
        ("Asturian", "English"),
        ("Spanish", "Meaning"),
        ("spanish_word", "englishMeaning"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_headers_are_detected_in_any_language_and_order(read_list, header, order):
    assert get_pairs(read_list(join_rows(row[::order] for row in [header, *ANIMALS]))) == ANIMALS


def test_target_language_is_the_non_native_column(read_list):
    word_list = read_list(join_rows([("Spanish", "English"), *ANIMALS]), native_language="es")
    assert (get_pairs(word_list)[0], word_list.language) == (("dog", "el perro"), "en")


@pytest.mark.parametrize(
    "first_row",
    [
        ("la palabra", "word"),
        ("palabra", "word"),
        ("inglés", "English"),
        ("espalda", "back"),
        ("word 1", "meaning 1"),
        ("parola", "the word"),
        ("lectura", "reading"),
    ],
)
def test_first_data_row_is_not_detected_as_header(read_list, first_row):
    assert get_pairs(read_list(join_rows([first_row, *ANIMALS]))) == [first_row, *ANIMALS]


@pytest.mark.parametrize(
    "row",
    [("sens", "direction"), ("Bild", "meaning"), ("frase", "expression"), ("Frage", "answer")],
)
def test_later_data_row_is_not_detected_as_header(read_list, row):
    rows = [*ANIMALS, ("el gato", "cat"), row, ("el oso", "bear")]
    assert get_pairs(read_list(join_rows(rows))) == rows


@pytest.mark.parametrize(
    ("field_separator", "card_separator"),
    [
        ("\t", "\n"),
        (",", "\n"),
        (";", "\r\n"),
        (" - ", "\n"),
        (" – ", "\n\n"),
        (" = ", "\n"),
        ("=", "\n"),
        (": ", "\n"),
        ("###", "\n---\n"),
        ("|||", "\n"),
        ("-", "\n"),
        ("\t", ";"),
        (",", ";"),
        (" - ", ";"),
        ("::", "@@"),
        ("\t", ";\n"),
        ("\n", "\n\n"),
    ],
)
@pytest.mark.parametrize("has_trailing_separator", [False, True])
def test_quizlet_separators_are_detected(
    read_list, field_separator, card_separator, has_trailing_separator
):
    assert (
        get_pairs(
            read_list(
                join_rows(ANIMALS, field_separator, card_separator)
                + card_separator * has_trailing_separator
            )
        )
        == ANIMALS
    )


def test_line_numbering_is_stripped(read_list):
    typed = "\n".join(f"{n}. {word} - {meaning}" for n, (word, meaning) in enumerate(ANIMALS, 1))
    assert get_pairs(read_list(typed)) == ANIMALS


@pytest.mark.parametrize("other", [" – ", " — ", "\xa0-\xa0"])
@pytest.mark.parametrize("period", [2, 5])
def test_mixed_dash_separators_are_detected(read_list, other, period):
    typed = ((" - " if n % period else other).join(row) for n, row in enumerate(ANIMALS))
    assert get_pairs(read_list("\n".join(typed))) == ANIMALS


def test_most_frequent_dash_takes_precedence(read_list):
    rows = [("gehen - ging", "to go"), *ANIMALS]
    assert get_pairs(read_list(join_rows(rows, " – "))) == rows


def test_dashes_in_csv_cells_are_not_separators(read_list):
    rows = [("e-mail", "correo - mensaje"), ("t-shirt", "camiseta"), ("x-ray", "radiografía")]
    assert get_pairs(read_list(join_rows(rows, ","))) == rows


def test_column_roles_are_inferred_from_cells_without_header(read_list):
    nouns = [("Hund", "dog"), ("Mann", "man"), ("Baum", "tree"), ("Tisch", "table")]
    word_list = read_list(
        join_rows((str(n), "der", w, "noun", m) for n, (w, m) in enumerate(nouns, 1))
    )
    assert get_pairs(word_list) == [(f"der {word}", meaning) for word, meaning in nouns]
    assert word_list.language == "de"


@pytest.mark.parametrize(
    ("rows", "language"),
    [
        ([("会う", "あう", "to meet"), ("青", "あお", "blue")], "ja"),
        ([("狗", "gǒu", "dog"), ("猫", "māo", "cat")], "zh"),
    ],
)
def test_reading_column_is_not_detected_as_meaning(read_list, rows, language):
    word_list = read_list(join_rows(rows, ","))
    assert [(word.text, word.reading, word.meaning) for word in word_list.words] == rows
    assert word_list.language == language


def test_numbers_can_be_meanings(read_list):
    assert get_pairs(read_list("uno,1\ndos,2\ntres,3")) == [
        ("uno", "1"),
        ("dos", "2"),
        ("tres", "3"),
    ]


def test_columns_option_overrides_detection(read_list):
    assert get_pairs(read_list(join_rows(ANIMALS), columns=(1, 0)))[0] == ("dog", "el perro")
    for columns in ((0, 2), (1, 1), (-1, 0)):
        with pytest.raises(ImportFileError, match="from 1 to 2"):
            read_list(join_rows(ANIMALS), columns=columns)


def test_a_single_column_takes_meanings_from_the_catalogue(read_list):
    word_list = read_list("Words\nperro\nel gato\nontbyt\n")
    assert get_pairs(word_list) == [("perro", "dog"), ("el gato", "cat")]
    assert get_warnings(word_list) == [(4, ImportWarningCode.NO_MEANING)]


def test_each_skipped_row_has_a_warning_with_line_and_code(read_list):
    text = "Week 3\n\nword,meaning\nuno,one\n,two\ntres,\nword,meaning\nuno,One\nx," + "y" * 1001
    assert get_warnings(read_list(text)) == [
        (1, ImportWarningCode.ABOVE_HEADER),
        (5, ImportWarningCode.NO_WORD),
        (6, ImportWarningCode.NO_MEANING),
        (7, ImportWarningCode.HEADER),
        (8, ImportWarningCode.REPEAT),
        (9, ImportWarningCode.TOO_LONG),
    ]


def test_markup_is_preserved_and_control_characters_are_removed(read_list):
    word_list = read_list('word,meaning\n<b>uno</b>,"o\tn\ne"\n\x1b[31mdos\x1b[0m\0,\u202etwo')
    assert get_pairs(word_list) == [("<b>uno</b>", "o n e"), ("dos", "two")]


def test_unread_sheets_produce_warnings_and_can_be_selected(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"One": [["Pets"], [], *ANIMALS], "Two": [["uno", 1]]})
    assert get_pairs(word_list := read_words([path])) == ANIMALS
    assert get_warnings(word_list) == [
        (0, ImportWarningCode.OTHER_SHEET),
        (1, ImportWarningCode.NO_MEANING),
    ]
    assert get_pairs(read_words([path], ImportOptions(sheet="Two"))) == [("uno", "1")]
    assert get_pairs(read_words([write_ods(tmp_path / "a.ods", ANIMALS)])) == ANIMALS


def test_cover_sheet_is_skipped(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"About": [["Week 3"], ["By", "Ana"]], "Words": ANIMALS})
    assert get_pairs(word_list := read_words([path])) == ANIMALS
    assert [warning.text for warning in word_list.warnings] == ["About"]


def test_picture_paths_outside_the_list_directory_are_ignored(tmp_path):
    private = write_file(tmp_path / "private.png", create_picture("blue"))
    write_file(tmp_path / "list" / "art" / "dog.png", create_picture())
    rows = [
        ("word", "picture"),
        ("perro", "art\\dog.png"),
        ("a", "../private.png"),
        ("b", str(private)),
    ]
    word_list = read_words([write_file(tmp_path / "list" / "l.tsv", join_rows(rows))])
    assert get_pairs(word_list) == [("perro", "")]
    assert len(word_list.staging.paths) == 1


def test_word_and_row_limits_are_enforced(tmp_path):
    path = write_file(tmp_path / "l.csv", "".join(f"w{n},m{n}\n" for n in range(150_000)))
    assert get_error_code(path) is ImportErrorCode.TOO_MANY_WORDS
    assert get_error_code(write_file(path, "\n" * 3_000_000)) is ImportErrorCode.TOO_MANY_ROWS


def test_unsupported_files_are_rejected_with_specific_codes(tmp_path):
    assert get_error_code(tmp_path / "absent.csv") is ImportErrorCode.UNREADABLE
    assert (
        get_error_code(write_file(tmp_path / "a.csv", create_picture()))
        is ImportErrorCode.NOT_A_TABLE
    )
    assert (
        get_error_code(write_file(tmp_path / "a.pdf", "%PDF-1.4\na,b\nc,d"))
        is ImportErrorCode.NOT_A_TABLE
    )
    assert (
        get_error_code(write_file(tmp_path / "a.xlsx", b"PK\3\4 and no more"))
        is ImportErrorCode.DAMAGED
    )
    assert (
        get_error_code(write_archive(tmp_path / "a.zip", {"a": "b"})) is ImportErrorCode.NOT_A_DECK
    )
    document = write_archive(tmp_path / "a.docx", {"[Content_Types].xml": "<Types/>"})
    assert get_error_code(document) is ImportErrorCode.NOT_A_TABLE


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                *'ab1 ,;\t\n"-=#猫',
                "word",
                "English",
                "sep=",
                "#html:true",
                "{{c1::",
                "}}",
                "#separator:",
                "a.png",
            ]
        )
    )
)
def test_arbitrary_text_yields_printable_words_or_is_rejected(tmp_path_factory, pieces):
    try:
        word_list = read_words(
            [write_file(tmp_path_factory.getbasetemp() / "any.txt", "".join(pieces))]
        )
    except ImportFileError:
        return
    assert all(
        word and meaning and (word + meaning).isprintable()
        for word, meaning in get_pairs(word_list)
    )


def test_public_lists_are_imported(shared_data, tmp_path):
    japanese = read_words([shared_data / "wordlists" / "japanese.csv"])
    assert (len(japanese.words), japanese.language, japanese.warnings) == (718, "ja", [])
    assert (get_pairs(japanese)[1], japanese.words[1].reading) == (
        ("会う", "to meet, to see"),
        "あう",
    )
    text = (shared_data / "wordlists" / "japanese.csv").read_text(encoding="utf-8")
    assert get_pairs(
        read_words([write_file(tmp_path / "j.csv", text.partition("\n")[2])])
    ) == get_pairs(japanese)
    german = read_words([shared_data / "wordlists" / "german.xlsx"])
    assert (len(german.words), german.language) == (2055, "de")
    assert (get_pairs(german)[0], get_pairs(german)[-1]) == (
        ("der Mann", "the man"),
        ("Türkei", "Turkey"),
    )
    assert {warning.code for warning in german.warnings} == {ImportWarningCode.REPEAT}
