"""Builds test stores by logging scripted sessions through the storage repository classes."""

import csv
import shutil
import sqlite3
import uuid
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from desktop.features.classroom.submission_file import save_submission
from desktop.review import scheduler
from desktop.storage.repositories import profiles, sessions
from desktop.storage.repositories.events import AttentionReading, BeliefSnapshot, Event, save_event
from desktop.storage.repositories.reviews import Review
from desktop.storage.repositories.sessions import LearnerEstimate, Session, WordRow
from desktop.storage.store import Store, format_timestamp
from desktop.storage.tables import MERGED_TABLES
from desktop.sync.bundle import BUNDLE_SUFFIX, save_bundle
from tests.support.paths import CHECKOUT

START = datetime(2027, 3, 1, 20, 0, tzinfo=ZoneInfo("America/Lima"))
WORDS = [WordRow(f"zh/w{n}", text, f"thing {n}", True) for n, text in enumerate("猫狗鸟鱼")]
SNAPSHOT = {
    "pictures": [{"kind": "text", "source": word.meaning} for word in WORDS],
    "shows": [[[n, 1.0]] for n in range(len(WORDS))],
}


class Machine:
    """A store in `directory`, with a simulated clock and methods that log sessions."""

    def __init__(self, directory):
        self.directory, self.now = directory, START
        self.store = Store(directory / "keenly.db")
        self.store.execute("PRAGMA synchronous = OFF")

    def advance_clock(self, **duration):
        self.now += timedelta(**duration)
        return self.now

    def create_learner(self, name="Ada", **overrides):
        return profiles.create_profile(
            self.store, name, "🦊", "en", self.advance_clock(seconds=1), **overrides
        ).id

    def begin_session(self, learner, terms=None, **changes):
        session = Session(
            id=uuid.uuid4().hex,
            learner=learner,
            number=sessions.get_next_session_number(self.store, learner),
            started=format_timestamp(self.advance_clock(seconds=1)),
            day=self.now.date().isoformat(),
            kind="lesson",
            purpose="learning",
            course="zh",
            lesson="pets",
            snapshot=sessions.save_document(self.store, SNAPSHOT, WORDS),
            goal="recognise",
            cues=True,
            pass_mark=0.75,
            time_limit=900,
            seed=7,
            model=None,
            model_version="1",
            app_version="0.1.0",
            terms=terms and sessions.save_document(self.store, terms),
        )
        session = replace(session, **changes)
        sessions.begin_session(self.store, session, LearnerEstimate(None, {}))
        return session

    def log_event(
        self, session, kind, word=0, correct=None, seconds=3.0, reading=None, p=0.5, **overrides
    ):
        sql = "SELECT count(*) + 1, total(seconds) FROM events WHERE sitting = ?"
        ((sequence, onset),) = self.store.fetch_rows(sql, (session.id,))
        fields = {"step": sequence}
        if kind in ("teach", "ask", "test"):
            fields |= {"word": word, "pictures": (word,), "seconds": seconds}
        if correct is not None:
            fields |= {"form": "recognise", "pictures": (0, 1, 2, 3), "feedback": kind == "ask"}
            fields |= {"answer": word if correct else None, "response_seconds": seconds / 2}
        time, zone = format_timestamp(self.now), str(self.now.tzinfo)
        event = Event(sequence, kind, time, zone, onset, correct=correct, **fields | overrides)
        attention_reading = None if reading is None else AttentionReading(reading, 0.9, "on_screen")
        belief = BeliefSnapshot(
            p if correct is not None else None, 0.8, 0.1, 2.0, (0.5,) * 4, "new"
        )
        belief = belief if "word" in fields else None
        save_event(self.store, session, self.now.date(), event, attention_reading, belief)
        self.advance_clock(seconds=seconds)
        return event

    def log_test(self, session, correct_count=4, **overrides):
        step = self.store.fetch_value(
            "SELECT count(*) + 1 FROM events WHERE sitting = ?", (session.id,)
        )
        for word in range(len(WORDS)):
            self.log_event(session, "test", word, word < correct_count, step=step, **overrides)

    def end_session(self, session, outcome="passed"):
        sessions.end_session(self.store, session, outcome, LearnerEstimate({"at": outcome}, {}))
        review = Review(
            "w0", session.id, format_timestamp(self.now), self.now.date().isoformat(), 3
        )
        scheduler.add_reviews(self.store, session.learner, "zh", [review])

    def log_lesson(self, learner, seconds=18.0, outcome="passed", reading=None, **changes):
        """Log a session for `learner` that has one word presentation, one question and one test,
        and lasts `seconds` in total.
        """
        with self.store.open_transaction():
            session = self.begin_session(learner, **changes)
            self.log_event(session, "teach", seconds=seconds / 6, reading=reading)
            self.log_event(session, "ask", correct=False, seconds=seconds / 6, reading=reading)
            self.log_test(session, 4 if outcome == "passed" else 1, seconds=seconds / 6)
            if outcome:
                self.end_session(session, outcome)
        return session

    def save_bundle(self, *learner_ids, **options):
        path = self.directory.parent / "stick" / f"{uuid.uuid4().hex}{BUNDLE_SUFFIX}"
        save_bundle(self.store, path, *learner_ids, **options)
        return path

    def save_submission(self, learner):
        path = self.directory.parent / "stick" / f"{uuid.uuid4().hex}{BUNDLE_SUFFIX}"
        save_submission(self.store, path, learner, ["zh"])
        return path

    def dump_tables(self):
        return dump_store(self.store)

    def count_rows(self, table):
        return self.store.fetch_value(f"SELECT count(*) FROM {table}")


def dump_store(store):
    return {
        table: sorted(store.fetch_rows(f"SELECT * FROM {table}"), key=repr)
        for table in MERGED_TABLES
    }


def read_table(path, **dialect):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def copy_as_version_1(store, directory):
    """Copy the rows of `store` to a new store of format version 1 in `directory`, and return
    `directory`.
    """
    directory.mkdir(parents=True)
    path = shutil.copy(CHECKOUT / "tests/desktop/storage" / "version_1.db", directory / "keenly.db")
    with closing(sqlite3.connect(path)) as copy, copy:
        copy.execute("ATTACH ? AS source", (str(store.path),))
        for table in MERGED_TABLES:
            sql = "SELECT group_concat(name) FROM pragma_table_info(?, 'main')"
            if columns := copy.execute(sql, (table,)).fetchone()[0]:
                copy.execute(f"DELETE FROM main.{table}")
                copy.execute(f"INSERT INTO main.{table} SELECT {columns} FROM source.{table}")
    return directory
