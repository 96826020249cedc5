"""Imports randomly corrupted files of every format, under memory and time limits.

`python -m tests.resources.library.fuzzing SEED ROUNDS` prints the count of each outcome.
"""

import faulthandler
import json
import re
import sys
import tempfile
import zipfile
from collections import Counter
from compression import zstd
from pathlib import Path
from random import Random

from resources import Snapshot
from resources.importers.errors import ImportFileError
from resources.importers.wordlist import sanitize_text
from resources.library import Library
from resources.library.draft import Draft
from resources.library.importing import prepare_import
from tests.support import import_samples

MAX_MEMORY_MB = 1500
TIMEOUT_SECONDS = 30
COURSE_FILE = Path(__file__).with_name("version_1.keenly")
_SVG = (
    b'<svg xmlns="http://www.w3.org/2000/svg"><g id="a"><rect width="9"/></g><use href="#a"/></svg>'
)
_NUMBERS = (b"0", b"-1", b"65536", b"1048576", b"4294967295", b"9" * 30, b"1e999")
_FRAGMENTS = (b'"', b"\0", b"\xff\xfe", b"\t", b"\n", b"<", b"{{c1::", b"../", b"&#xD800;", b"\x1f")
_VALUES = (
    None,
    True,
    -1,
    1e999,
    "",
    " ",
    "../x",
    "\ud800",
    "x" * 5000,
    [],
    {},
    [[]],
    [["a", 0.9]] * 3,
)


def create_seed_files(directory):
    """Map each seed file name to its bytes or, for an archive, to its members."""
    media = {
        f"a.{kind}": import_samples.create_picture(kind=kind)
        for kind in ("png", "jpeg", "gif", "tiff", "webp")
    }
    media |= {"a.svg": _SVG}
    notes = [(f"{name}[sound:a.wav]", f'{name[2:]}<img src="{name}">') for name in media]
    notes.append(("La niña {{c1::bebe::verb}} leche", ""))
    media["a.wav"] = import_samples.create_sound()
    reviews = [(1, 1_700_000_000_000, 3, 1, 2500)]
    rows = [("Spanish", "English"), *import_samples.ANIMALS]
    archives = (
        import_samples.write_apkg(
            directory / "old.apkg", notes, media=media, reviews=reviews, newest=False
        ),
        import_samples.write_apkg(directory / "new.apkg", notes, media=media, reviews=reviews),
        import_samples.write_xlsx(directory / "list.xlsx", {"One": rows}),
        import_samples.write_ods(directory / "list.ods", rows),
        COURSE_FILE,
    )
    anki = "#separator:tab\n#html:true\n#deck column:1\n"
    files = {
        "list.csv": "\r\n".join('"{}";"{}"'.format(*row) for row in rows).encode("cp1252"),
        "list.txt": "\n".join(" - ".join(row) for row in rows).encode("utf-16"),
        "anki.txt": (anki + "\n".join("\t".join(("A::B", *note)) for note in notes)).encode(),
        "saved.db": Library(directory)
        .save_course(prepare_import([COURSE_FILE]).draft)
        .path.read_bytes(),
    }
    for path in archives:
        with zipfile.ZipFile(path) as file:
            files[path.name] = {name: file.read(name) for name in file.namelist()}
    return files


def corrupt_bytes(data, rng):
    if data.startswith(b"\x28\xb5\x2f\xfd") and rng.random() < 0.9:
        return zstd.compress(corrupt_bytes(zstd.decompress(data), rng))
    if data.startswith(b"{") and rng.random() < 0.8:
        return json.dumps(_corrupt_json(json.loads(data), rng)).encode()
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 3, 10))):
        # Choose a non-zero byte, because most of an SQLite file is zero padding.
        offset = rng.choice([offset for offset, byte in enumerate(data) if byte] or [0])
        end, numbers = offset + rng.randrange(40), list(re.finditer(rb"\d+", bytes(data)))
        match rng.randrange(3 if data.startswith(b"SQLite") else 0, 5):
            case 0:
                del data[offset : rng.choice((end, len(data)))]
            case 1:
                data[offset:offset] = rng.choice((*_FRAGMENTS, data[offset:end])) * rng.choice(
                    (1, 1, 300)
                )
            case 2 if numbers:
                data[slice(*rng.choice(numbers).span())] = rng.choice(_NUMBERS)
            case _:
                data[offset : offset + 1] = rng.randbytes(1)
    return bytes(data)


def _corrupt_json(value, rng):
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.05:
        return rng.choice(_VALUES)
    keys = list(value) if isinstance(value, dict) else range(len(value))
    [key] = rng.choices(keys, [len(str(value[key])) ** 0.5 + 1 for key in keys])
    value[key] = _corrupt_json(value[key], rng)
    return value


def write_corrupted_file(path, original, rng):
    if isinstance(original, dict):
        [name] = rng.choices(list(original), [len(data) ** 0.5 for data in original.values()])
        if rng.random() < 0.8:
            return import_samples.write_archive(
                path, original | {name: corrupt_bytes(original[name], rng)}
            )
        original = import_samples.write_archive(path, original).read_bytes()
    return import_samples.write_file(path, corrupt_bytes(original, rng))


def check_import(path, library):
    """Assert that importing `path` yields a valid course, or is rejected without writing files."""
    if path.suffix == ".db":
        library.directory.mkdir(parents=True)
        course = library.find_stored_course(
            path.rename(library.directory / "saved-00000000.db").stem
        )
        Draft.from_course(course)
    else:
        try:
            draft = prepare_import([path]).draft
            course = library.save_course(draft)
        except ImportFileError:
            assert not library.directory.exists()
            raise
        assert Draft.from_course(course).get_content() == draft.get_content()
        assert all(library.read_media(digest) for digest in draft.get_media_digests())
        for entry in (item.entry for item in draft.items):
            assert entry.word == sanitize_text(entry.word) != ""
            assert entry.get_meaning() == sanitize_text(entry.get_meaning())
    for lesson in course.lessons[:2]:
        snapshot = Snapshot.from_lesson(course, lesson.id)
        assert all(
            0 < probability <= 1
            for row in snapshot.concept_probabilities
            for probability in row.values()
        )


def main(seed, round_count):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_MB * 2**20,) * 2)
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as temporary_name:
        files = create_seed_files(Path(temporary_name))
    for round_index in range(round_count):
        for name, original in files.items():
            print(seed, round_index, name, file=sys.stderr, flush=True)
            faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True)
            with tempfile.TemporaryDirectory() as temporary_name:
                path = write_corrupted_file(
                    Path(temporary_name, name), original, Random(f"{seed} {round_index} {name}")
                )
                try:
                    check_import(path, Library(Path(temporary_name, "data")))
                    outcomes["read"] += 1
                except ImportFileError:
                    outcomes["refused"] += 1
                assert {child.name for child in Path(temporary_name).iterdir()} <= {name, "data"}
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
