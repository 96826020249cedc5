"""The notes, decks and review history in an Anki collection, which is an SQLite file."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from resources.importers.anki.notes import Note
from resources.importers.errors import ImportErrorCode, ImportFileError
from resources.importers.files import MEGABYTE
from resources.importers.wordlist import AnkiReview, check_word_count

_NEW_CARD = 0
_FILTERED_REVIEW, _MANUAL_REVIEW = 3, 4
# `_PLAUSIBLE_RANGE_MS` spans the years 2000 to 2100, in Unix milliseconds. A review outside it is
# ignored, because the system clock was incorrect.
_PLAUSIBLE_RANGE_MS = (946_684_800_000, 4_102_444_800_000)


def read_collection(path: Path) -> tuple[list[Note], dict[str, list[str]]]:
    """Return the notes at `path` in creation order, and the field names of each note type.

    Raises `ImportFileError` if the collection is corrupt or has too many notes.
    """
    uri = f"{path.absolute().as_uri()}?immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:
            database.create_collation("unicase", _compare_ignoring_case)
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 50 * MEGABYTE)
            database.text_factory = lambda data: data.decode(errors="replace")
            return _read_notes(database)
    except ImportFileError:
        raise
    except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
        raise ImportFileError(ImportErrorCode.DAMAGED) from error


def _compare_ignoring_case(left: str, right: str) -> int:
    return (left.casefold() > right.casefold()) - (left.casefold() < right.casefold())


def _read_notes(database: sqlite3.Connection) -> tuple[list[Note], dict[str, list[str]]]:
    # Reject a database that defines an SQL view. Anki creates none, and a query on a recursive view
    # might never terminate.
    if database.execute("SELECT 1 FROM sqlite_master WHERE sql LIKE 'CREATE%VIEW%AS%'").fetchone():
        raise ImportFileError(ImportErrorCode.DAMAGED)
    check_word_count(database.execute("SELECT count(*) FROM notes").fetchone()[0])
    decks, field_names = _read_deck_and_field_names(database)
    rows = database.execute("SELECT id, mid, flds FROM notes ORDER BY id")
    notes = {
        key: Note(number, str(note_type), str(fields).split("\x1f"))
        for number, (key, note_type, fields) in enumerate(rows, 1)
    }
    histories = _read_review_histories(database)
    # For a card in a filtered deck, `odid` is the id of its original deck.
    for key, note, deck, position, state in database.execute(
        "SELECT id, nid, iif(odid, odid, did), ord, type FROM cards ORDER BY ord DESC"
    ):
        if note in notes:
            notes[note].deck = decks.get(str(deck), ())
            if state != _NEW_CARD and histories.get(key):
                notes[note].history[int(position)] = histories[key]
    return list(notes.values()), field_names


def _read_deck_and_field_names(
    database: sqlite3.Connection,
) -> tuple[dict[str, tuple[str, ...]], dict[str, list[str]]]:
    """Return the deck paths by deck id, and the field names by note type id, from `database`.

    Older collections store them as JSON in the `col` table, and newer ones in separate tables.
    """
    models, decks = database.execute("SELECT models, decks FROM col").fetchone()
    if models and models != "{}":
        return (
            {key: tuple(deck["name"].split("::")) for key, deck in json.loads(decks).items()},
            {
                key: [str(field["name"]) for field in model["flds"]]
                for key, model in json.loads(models).items()
            },
        )
    field_names = defaultdict(list)
    for note_type, name in database.execute("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
        field_names[str(note_type)].append(str(name))
    rows = database.execute("SELECT id, name FROM decks")
    return {str(key): tuple(name.split("\x1f")) for key, name in rows}, field_names


def _read_review_histories(database: sqlite3.Connection) -> dict[int, list[AnkiReview]]:
    histories: dict[int, list[AnkiReview]] = defaultdict(list)
    for milliseconds, card, rating, review_type, ease in database.execute(
        "SELECT id, cid, ease, type, factor FROM revlog WHERE id BETWEEN ? AND ? ORDER BY id",
        _PLAUSIBLE_RANGE_MS,
    ):
        # If `ease` is 0, a `_MANUAL_REVIEW` row means that the card was reset, and a
        # `_FILTERED_REVIEW` row means that it was only previewed.
        if review_type == _MANUAL_REVIEW and not ease:
            histories[card].clear()
        elif rating in (1, 2, 3, 4) and (review_type != _FILTERED_REVIEW or ease):
            histories[card].append((milliseconds / 1000, int(rating)))
    return histories
