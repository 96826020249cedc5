import random
import re
from collections import Counter
from datetime import timedelta

import pytest

from desktop.features.classroom.assignments import read_assignment, write_assignment
from desktop.features.study.design import read_example, read_study
from resources.library import Library
from tests.support.study_files import DEFAULT_ARMS, STUDY_HEADER, format_arm


def test_example_matches_original_experiment(create_study):
    study = create_study(header=read_example(), arms="")
    assert [(config.teacher, config.camera, config.cues) for config in study.arms] == [
        ("published", "off", ()),
        ("heuristic", "off", ()),
    ]
    assert (study.lesson_selection.course, study.lesson_selection.pass_mark) == ("ten-words", 0.9)


def test_optional_aids_are_disabled_by_default(create_study):
    second = format_arm(
        "keenly-blind", "translations = false", "carry_over = true", 'cues = "chime"'
    )
    first, other = create_study(
        "translations = true", format_arm("keenly", "forms = []") + second
    ).arms
    assert (first.camera, first.forms, first.translations) == ("use", (), True)
    assert (other.camera, other.cues, other.translations) == ("off", ("chime",), False)
    assert other.carry_over
    assert not (
        first.belief_panel or first.carry_over or first.daily_review or first.allow_skip_known
    )


@pytest.mark.parametrize(
    ("key", "field"),
    [
        ("tell_the_tutor", "listening"),
        ("cue_learning", "cue_learning"),
        ("strategy_tracking", "tracking"),
    ],
)
def test_each_switch_changes_one_config_key(create_study, key, field):
    arms = format_arm("keenly", 'name = "on"', f"{key} = true") + format_arm(
        "keenly", f"{key} = false"
    )
    on, off = (config.to_dict() for config in create_study(arms=arms).arms)
    assert {name for name in on if on[name] != off[name]} == {"arm", field}


@pytest.mark.parametrize(
    ("extra", "arms", "line", "expected_message"),
    [
        ("pas_mark = 0.8", DEFAULT_ARMS, 6, 'Did you mean "pass_mark"'),
        ("pass_mark = 9", DEFAULT_ARMS, 6, "share of the words"),
        ("pass_mark = nan", DEFAULT_ARMS, 6, "share of the words"),
        ("pass_mark = true", DEFAULT_ARMS, 6, "share of the words"),
        ("pre_test =\N{NO-BREAK SPACE}true", DEFAULT_ARMS, 6, "no-break space"),
        ("Seed = 8", DEFAULT_ARMS, 6, "given twice"),
        ("goal = spell", DEFAULT_ARMS, 6, "plain quotes"),
        ("goal = “spell”", DEFAULT_ARMS, 6, "plain quotes"),
        ('language = """\nen', DEFAULT_ARMS, 6, "not TOML"),
        ('pre_test = "no"', DEFAULT_ARMS, 6, "true or false"),
        ("delayed_test = 7", DEFAULT_ARMS, 6, '"7 days"'),
        ("lessons = [2]", DEFAULT_ARMS, 6, "lessons 1 to 1"),
        ('cues = [\n"chime",\n"bell",\n]', DEFAULT_ARMS, 6, '"bell"'),
        ("", '[arm]\nteacher = "keenly"', 7, "double brackets"),
        ("", format_arm("keenly") + format_arm("heuristik"), 12, 'Did you mean "heuristic"'),
        ("", format_arm("keenly") + format_arm("keenly"), 11, "two arms"),
        ("", format_arm("keenly") + "\n[[arm]]", 11, "teacher is missing"),
        ("", format_arm("keenly", "pre_test = true"), 10, "above the first"),
        ("", format_arm("heuristic", "camera = true"), 10, "takes no readings"),
        ("", format_arm("flashcards", "forms = []"), 10, "forms needs"),
        ("", format_arm("keenly", "options = { a = 1 }"), 10, "of your own"),
        ("", format_arm("invalid"), 9, "word 99 is not among"),
        ("", format_arm("pausing", "options = { brakes = 1 }"), 9, "brakes"),
        (
            "",
            format_arm("pausing", "options = { breaks = 1 }", "cues = false"),
            9,
            "no cue 'pause'",
        ),
        ("", format_arm("os:getcwd"), 9, "cannot be"),
    ],
)
def test_validation_error_reports_line_number(
    create_study, plugin_teachers, extra, arms, line, expected_message
):
    with pytest.raises(
        ValueError, match=rf"study\.toml, line {line}: .*{re.escape(expected_message)}"
    ):
        create_study(extra, arms)


def test_line_lookup_ignores_keys_inside_multiline_strings(create_study):
    header = STUDY_HEADER.replace('"You will learn ten words."', '"""\ngoal = "fly"\n[[arm]]\n"""')
    with pytest.raises(ValueError, match="line 9: goal cannot"):
        create_study('goal = "fly"', header=header)


def test_fingerprint_ignores_case_spacing_and_encoding(create_study, tmp_path, data_directory):
    clean = create_study('pass_mark = 0.8\ngoal = "recognise"\ndelayed_test = "7 days"')
    typed = STUDY_HEADER.replace('name = "', 'Name = "\N{NO-BREAK SPACE}').replace(
        "ten-words", "Ten Words"
    )
    typed += 'Pass-Mark = "80 %"\ngoal = "Recognize"\n"delayed test" = "1 Week" # note\n'
    path = tmp_path / "typed.toml"
    arms = DEFAULT_ARMS.replace("arm", "Arm").replace("flash", "Flash")
    path.write_text(typed + arms, encoding="utf-8-sig", newline="\r\n")
    assert read_study(path, Library(data_directory)).fingerprint == clean.fingerprint
    assert clean.delay == timedelta(days=7)
    assert (
        create_study("pass_mark = 0.7").fingerprint != create_study("pass_mark = 0.8").fingerprint
    )


@pytest.mark.parametrize(
    "content",
    [
        b"#" * 100_001,
        b"\n" * 1001,
        b"a = " + b"[" * 5000,
        b"seed = " + b"9" * 5000,
        STUDY_HEADER.encode("utf-16"),
    ],
    ids=["large", "long", "deep", "huge number", "utf-16"],
)
def test_oversized_or_malformed_file_error_includes_path(tmp_path, data_directory, content):
    (path := tmp_path / "odd.toml").write_bytes(content)
    with pytest.raises(ValueError, match=r"odd\.toml"):
        read_study(path, Library(data_directory))


def test_arm_allocation_is_balanced_and_deterministic(create_study):
    teachers = ("keenly", "heuristic", "flashcards")
    study = create_study(arms="".join(map(format_arm, teachers)))
    allocations = [study.get_arm(number).arm for number in range(1, 601)]
    for size in range(3, 601):
        counts = Counter(allocations[:size]).values()
        assert len(counts) == 3 and max(counts) - min(counts) <= 1
    assert len({tuple(allocations[start : start + 3]) for start in range(0, 600, 3)}) == 6
    # The sequence of allocated arms must never change, because participants in ongoing studies
    # would be moved to different arms.
    assert "".join(name[0] for name in allocations[:12]) == "khfhkfkhfkfh"
    reordered = create_study(arms="".join(map(format_arm, reversed(teachers))))
    assert [reordered.get_arm(number).arm for number in range(1, 601)] == allocations
    reseeded = create_study(
        arms="".join(map(format_arm, teachers)), header=STUDY_HEADER.replace("7", "8")
    )
    assert [reseeded.get_arm(number).arm for number in range(1, 601)] != allocations


STUDY_TOML = STUDY_HEADER + 'pass_mark = 0.8\nlessons = [1]\ndelayed_test = "2 days"\ncues = true\n'
STUDY_TOML += format_arm(
    "heuristic", 'camera = "record"', 'forms = ["spell"]', "options = {}"
) + format_arm("flashcards")
ASSIGNMENT_TOML = """title = "Week 1"\nclass = "5B"\ncourse = "ten-words"\nlessons = [1]
goal = "spell"\npass_mark = "80%"\nresults = "in"\n"""
FUZZ_VALUES = (
    *("0", "-1", "1e999", "nan", "true", '""', '" "', "[]", "[[1]]", "[{}]", "{}", "{a={b=1}}"),
    *(
        "2027-01-04",
        "12:00:00",
        '"\\u0000"',
        '"\\u007f"',
        '"²"',
        '["٣"]',
        '"😀"',
        "0x" + "f" * 4000,
    ),
    *('"../x"', "9" * 30, '"999999 weeks"', '"""a\nb"""', '"1e5%"', "0.5", "100", '"hear"', '"*"'),
)


def generate_mutants(text, count):
    rng, lines = random.Random(0), text.splitlines()
    for index, line in enumerate(lines):
        for value in FUZZ_VALUES if "=" in line else ():
            yield "\n".join(
                [*lines[:index], f"{line.split('=')[0]}= {value}", *lines[index + 1 :]]
            ).encode()
    for _ in range(count):
        data = bytearray(
            "\n".join(rng.sample(lines, len(lines)) if rng.random() < 0.2 else lines).encode()
        )
        for _ in range(rng.randint(1, 3)):
            index = rng.randrange(len(data))
            data[index : index + rng.choice((0, 1, 20))] = rng.choices(
                b"[]{}\"'=.,#\n\r\\0a \xff\0", k=rng.randrange(3)
            )
        yield bytes(data)


def parse_valid_mutants(read, text, path, library):
    """Write random mutations of `text` to `path`, and yield the result of `read` for each one that
    parses. Assert that the error message for any other starts with `path`.
    """
    for mutant in generate_mutants(text, 300):
        path.write_bytes(mutant)
        try:
            result = read(path, library)
        except ValueError as error:
            assert str(error).startswith(str(path)), mutant
        else:
            yield result


def test_fuzzed_studies_are_rejected_with_path_or_valid(tmp_path, data_directory):
    studies = list(
        parse_valid_mutants(read_study, STUDY_TOML, tmp_path / "s.toml", Library(data_directory))
    )
    assert len(studies) > 30
    for study in studies:
        assert study.name and study.consent and study.lesson_selection.lessons == ("ten-words",)
        assert 0 < (study.get_arm(5).pass_mark or 1) <= 1 and 0 < study.get_arm(5).minutes <= 600
        assert len(study.fingerprint) == 12


def test_fuzzed_assignments_are_rejected_with_path_or_round_trip(tmp_path, data_directory):
    library, copy = Library(data_directory), tmp_path / "copy.toml"
    assignments = set(
        parse_valid_mutants(read_assignment, ASSIGNMENT_TOML, tmp_path / "a.toml", library)
    )
    assert len(assignments) > 20
    for assignment in assignments:
        write_assignment(assignment, copy)
        assert read_assignment(copy, library) == assignment
