import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources import Entry, get_builtin_courses, is_correct_answer
from resources.builtin import catalogue
from resources.text.answer_matching import remove_diacritics

COURSES = {course.language: course for course in get_builtin_courses()}


def is_accepted(course, entry, typed):
    return is_correct_answer(
        entry, typed, language=course.language, diacritics_optional=course.diacritics_optional
    )


@pytest.mark.parametrize("language", catalogue.LANGUAGES)
def test_every_word_is_accepted_in_any_case_and_unicode_form(language):
    course = COURSES[language]
    for entry in course.get_entries(catalogue.load_word_list(language)):
        for text in filter(None, {entry.word, entry.label, entry.reading, *entry.synonyms}):
            assert is_accepted(course, entry, f" {unicodedata.normalize('NFD', text.upper())} "), (
                text
            )
        if course.diacritics_optional:
            assert is_accepted(course, entry, remove_diacritics(entry.reading or entry.word))


@pytest.mark.parametrize(
    ("language", "concept", "accepted", "rejected"),
    [
        ("en", "run", ["run", "To run."], ["ran", "to", "", " "]),
        ("es", "bird", ["pájaro", "un pájaro", "ave"], ["pajaro", "la pájaro", "el"]),
        ("es", "tired", ["cansado", "cansada"], ["casado"]),
        ("fr", "egg", ["un oeuf", "l’œuf", "œuf"], ["une œuf", "le œuf"]),
        ("it", "orange", ["l'arancia", "un'arancia", "arancia"], ["un arancia"]),
        ("de", "foot", ["der Fuss", "ein Fuß", "fuß"], ["das Fuß", "eine Fuß"]),
        ("de", "door", ["Tür"], ["Tur"]),
        ("ar", "dog", ["كلب", "كَلب", "الكلب", "\u200fكـلب"], ["كُلب", "قلب"]),
        ("ar", "rabbit", ["ارنب", "أرنب"], ["إرنب"]),
        ("zh", "green", ["绿色", "lǜ sè", "lv4se4", "lu:4 se4", "lvse"], ["lv3se4", "lǚsè"]),
        ("zh", "rabbit", ["tu4zi", "tu4 zi5", "tuzi"], ["tu4zi3", "tūzi"]),
        ("ja", "key", ["鍵", "かぎ", "カギ", "ｶｷﾞ", "kagi"], ["かき", "kaki"]),
        ("ja", "milk", ["gyūnyū", "gyuunyuu", "miruku"], ["gyunyu"]),
        ("ja", "coffee", ["kōhī", "koohii", "こーひー"], ["kohi"]),
        ("ja", "sandwich", ["sandoitchi", "sandoicchi", "sandoitti"], ["sandoichi"]),
        ("ja", "bicycle", ["jitensha", "zitensya"], ["jitensa"]),
        ("ja", "pencil", ["enpitsu", "empitsu", "ennpitu"], ["epitsu"]),
        ("ja", "woman", ["onna no hito", "onna"], ["ona"]),
        ("ja", "fork", ["fōku"], ["fuōku"]),
        ("ja", "chess", ["chesu"], ["tesu"]),
        ("ja", "paint", ["e o kaku", "e wo kaku"], ["e kaku"]),
    ],
)
def test_typed_answers_are_graded_per_language(language, concept, accepted, rejected):
    course = COURSES[language]
    (entry,) = course.get_entries([concept])
    assert [typed for typed in accepted + rejected if is_accepted(course, entry, typed)] == accepted


@pytest.mark.parametrize(
    ("word", "stripped"), [("שָׁלוֹם", "שלום"), ("كِتَاب", "كتاب"), ("ข้าว", "ขาว"), ("phở", "pho")]
)
def test_diacritics_are_required_unless_optional(word, stripped):
    entry = Entry("id", word, "concept", {})
    assert not is_correct_answer(entry, stripped)
    assert is_correct_answer(entry, stripped, diacritics_optional=True)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.text("aeoñİıßᾳ한がｶﾞน้ำאָبَّ\u0301\u0323\u0308", min_size=1, max_size=6),
    st.sampled_from(["", "tr", "ja", "zh", "ar"]),
    st.booleans(),
)
def test_composed_and_decomposed_text_are_always_equal(text, language, optional):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    for word, typed in [(composed, decomposed), (decomposed, composed)]:
        entry = Entry("id", word, "concept", {})
        assert is_correct_answer(entry, typed, language=language, diacritics_optional=optional)


@pytest.mark.parametrize(
    ("language", "headword", "accepted", "rejected"),
    [
        ("es", "Hola, ¿qué tal?", ["hola qué tal", "Hola, qué tal"], ["hola", "hola que tal"]),
        ("es", "alto/a", ["alto", "alta", "alto/a"], ["a", "altoa"]),
        ("es", "el/la profesor/a", ["el profesor", "la profesora", "profesor"], ["la profesor"]),
        ("es", "niños/as", ["niños", "niñas"], ["as"]),
        ("es", "1,5", ["1,5"], ["15", "1 5"]),
        ("de", "der Hund, -e", ["der Hund", "Hund"], ["die Hund", "e"]),
        ("de", "das Buch, ¨-er", ["Buch"], []),
        ("ru", "молоко́", ["молоко", "молоко́"], ["мо́локо"]),
        ("ru", "ёж", ["еж", "ёж"], []),
        ("ru", "мой", ["мой"], ["мои"]),
        ("ro", "și", ["şi"], ["si"]),
        ("fa", "کیف", ["كيف"], []),
    ],
)
def test_dictionary_notation_is_expanded_to_accepted_answers(
    language, headword, accepted, rejected
):
    entry = Entry("id", headword, "concept", {})
    assert [
        answer
        for answer in accepted + rejected
        if is_correct_answer(entry, answer, language=language)
    ] == accepted
