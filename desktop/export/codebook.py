"""The name, type, description and SQL expression of every exported column."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from desktop.storage.repositories.events import ACTION_KINDS
from desktop.storage.repositories.listening import TESTED_GOAL
from desktop.storage.repositories.profiles import CAMERA_CONSENT


class ExportColumn(NamedTuple):
    """One exported column."""

    name: str
    type: Literal["string", "integer", "number"]
    description: str
    # `sql` is the SQL expression that computes the column. If it is empty, `name` is used.
    sql: str = ""


@dataclass(frozen=True)
class ExportTable:
    """The definition of one exported table. `source` is the SQL text after FROM, which selects rows
    by the parameter `:key`. `scope` specifies whether `:key` is a session, learner or snapshot id.
    """

    name: str
    scope: Literal["session", "learner", "snapshot"]
    source: str
    columns: tuple[ExportColumn, ...]

    @property
    def column_names(self) -> list[str]:
        """The column names, in order."""
        return [column.name for column in self.columns]

    @cached_property
    def query(self) -> str:
        """The complete SELECT statement."""
        expressions = ", ".join(
            f"{column.sql or column.name} AS {column.name}" for column in self.columns
        )
        return f"SELECT {expressions} FROM {self.source}"


_IS_ACTION = f"events.kind IN {ACTION_KINDS}"
# `_READINGS` and `_BELIEFS` exclude rows older than `keep_readings_days`, because expired rows are
# not deleted until the app next opens or closes.
_READINGS = "(SELECT * FROM readings WHERE NOT :has_expired) AS readings"
_BELIEFS = "(SELECT * FROM beliefs WHERE NOT :has_expired) AS beliefs"
_SESSIONS_WITH_LEARNERS = "sittings JOIN learners ON learners.id = sittings.learner"
_EVENTS = f"{_SESSIONS_WITH_LEARNERS} JOIN events ON events.sitting = sittings.id"
EVENTS_WITH_WORDS = f"""{_EVENTS}
    LEFT JOIN words ON words.snapshot = sittings.snapshot AND words.position = events.word"""
CHOICES = """CASE WHEN form = 'spell' THEN 0
    WHEN form NOT NULL THEN length(pictures) - length(replace(pictures, ' ', '')) + 1 END"""
_SESSION_CONFIG = "(SELECT content FROM documents WHERE id = terms)"
_SCORE = """(SELECT round(avg(correct), 4) FROM events WHERE sitting = sittings.id AND kind = 'test'
    GROUP BY step
    HAVING count(*) = (SELECT sum(target) FROM words WHERE snapshot = sittings.snapshot)
    ORDER BY step DESC LIMIT 1)"""


def _format_config_field(name: str) -> str:
    return f"nullif(json_extract({_SESSION_CONFIG}, '$.{name}'), '')"


def _format_action_aggregate(aggregate: str) -> str:
    return f"""(SELECT {aggregate} FROM events LEFT JOIN {_READINGS} USING (sitting, sequence)
        WHERE sitting = sittings.id AND {_IS_ACTION})"""


_LEARNER = ExportColumn("learner", "string", "The learner's pseudonym.", "pseudonym")
_SESSION = ExportColumn("session", "string", "The sitting's globally unique id.", "sittings.id")
_STUDY = ExportColumn("study", "string", "The study that the sitting is part of.", "sittings.study")
_ARM = ExportColumn(
    "arm", "string", "The arm that was assigned, whatever use was made of the camera."
)
_PHASE = ExportColumn(
    "phase", "string", "lesson, review, pretest or delayed (test).", "sittings.kind"
)
_STEP = ExportColumn("step", "integer", "The teacher's step. The questions of one test share it.")
_TYPED = ExportColumn(
    "typed", "string", "What was typed. Empty without --include-text.", "iif(:text, typed, NULL)"
)
_SNAPSHOT = ExportColumn(
    "snapshot", "string", "Identifies the lesson's words and pictures as they were."
)
_WORD = ExportColumn("word", "string", "The word's identifier: course and entry.", "words.word")
_TIME_COLUMNS = (
    ExportColumn(
        "sequence", "integer", "The order within the sitting, shared by events and marks."
    ),
    ExportColumn("time", "string", "When it began, by the machine's clock: UTC, in ISO 8601."),
    ExportColumn("zone", "string", "The name of the machine's time zone."),
    ExportColumn("onset", "number", "Seconds since the sitting began, by the monotonic clock."),
)

# fmt: off
EVENTS = ExportTable("events", "session", f"""{EVENTS_WITH_WORDS}
    LEFT JOIN {_READINGS} USING (sitting, sequence) LEFT JOIN {_BELIEFS} USING (sitting, sequence)
    WHERE sittings.id = :key AND {_IS_ACTION} ORDER BY sequence""", (
    _LEARNER, _SESSION, _STUDY, _ARM, _PHASE, *_TIME_COLUMNS, _STEP,
    ExportColumn("action", "string",
           "teach, ask, test (one row a question) or cue.", "events.kind"),
    _WORD,
    ExportColumn("form", "string", "The kind of question: recognise, hear or spell."),
    ExportColumn("pictures", "string",
           "The snapshot's pictures shown, in order, separated by spaces."),
    ExportColumn("choices", "integer", "The options offered; 0 is a typed answer.", CHOICES),
    ExportColumn("feedback", "integer", "1 if the right answer was shown afterwards."),
    ExportColumn("cue", "string", "The kind of cue: chime, encourage or pause."),
    ExportColumn("claimed", "integer",
           "1 for 'I know this already', and for the check that follows."),
    ExportColumn("answer", "integer",
           "The picture chosen for an ask, or the position of the word chosen "
           "in a test. Empty for 'I don't know', or typing that matched nothing."),
    ExportColumn("correct", "integer", "1 if the answer was right, and 0 if not."),
    _TYPED,
    ExportColumn("response_seconds", "number",
           "From first paint to the answer, less pauses and sleep."),
    ExportColumn("seconds", "number",
           "From first paint to the end of feedback, less pauses and sleep."),
    ExportColumn("gap_seconds", "number",
           "Time away since the last event: pauses, sleep, the app being "
           "closed, and the screens before and after a test."),
    ExportColumn("engagement", "number",
           "Visible attention, from 0 to 1. Empty without a reading."),
    ExportColumn("coverage", "number",
           "The share of the time that the camera could read. Empty if it "
           "was off, or the readings were erased."),
    ExportColumn("state", "string", "on_screen, looking_away, eyes_closed, absent or unknown."),
    ExportColumn("ending", "string", "The state in the event's last seconds."),
    ExportColumn("p_correct", "number", "The teacher's predicted chance of a right answer."),
    ExportColumn("knowledge", "string",
           "The teacher's chance, before this step, that each target word "
           "was known: in order of position, separated by spaces."),
    ExportColumn("attention", "number", "The teacher's belief about attention, before this step."),
    ExportColumn("pass_chance", "number",
           "The teacher's chance, before this step, of a passed test."),
    ExportColumn("uncertainty", "number", "The teacher's uncertainty before this step, in bits."),
    ExportColumn("reason", "string", "Why the teacher chose this step."),
    ExportColumn("cue_pairs", "string",
           "On a cue, JSON: what the teacher believed each cue does for "
           "this student in each context, as value, reliability and novelty."),
))

MARKS = ExportTable("marks", "session",
              f"{_EVENTS} WHERE sittings.id = :key AND NOT {_IS_ACTION} ORDER BY sequence", (
    _LEARNER, _SESSION, *_TIME_COLUMNS, _STEP,
    ExportColumn("mark", "string",
           "What happened between steps: resume; wish (the student told the "
           "tutor something); shift or plateau (in the way of answering); or flags (guessing, "
           "one_key and off_course, whenever they change).", "events.kind"),
    ExportColumn("detail", "string",
           "JSON. A wish has its source, the kinds of its phrases, and the "
           "weights with their change. A shift or plateau has its divergence in nats, the step "
           "since which it has held, and what changed or the accuracy. Flags has the whole list."),
    _TYPED,
))

SESSIONS = ExportTable("sessions", "session",
                       f"{_SESSIONS_WITH_LEARNERS} WHERE sittings.id = :key", (
    _LEARNER, _SESSION,
    ExportColumn("number", "integer", "The order among all the learner's sittings.", ":position"),
    ExportColumn("started", "string", "When the sitting began: UTC, in ISO 8601."),
    ExportColumn("day", "string", "The local date on which it began."),
    ExportColumn("purpose", "string", "learning; demo and pilot only with --include-demos."),
    _STUDY, _ARM, _PHASE,
    ExportColumn("participant", "string", "The participant's number in the study."),
    ExportColumn("design", "string",
           "Identifies the contents of the study's file.", _format_config_field("design")),
    ExportColumn("course", "string", "The course's id."),
    ExportColumn("lesson", "string", "The lesson's id. Empty for a review."),
    _SNAPSHOT,
    ExportColumn("goal", "string",
           "The form of the test: recognise, hear or spell. A listening test "
           "with any question shown in writing, for lack of sound, is recognise.", TESTED_GOAL),
    ExportColumn("cues", "integer", "1 if cues were allowed."),
    ExportColumn("listens", "integer",
           "1 if the student's remarks and wishes reached the teacher."),
    ExportColumn("tracks", "integer", "1 if shifts, plateaus and flags were looked for."),
    ExportColumn("pass_mark", "number", "The share of the test that passes."),
    ExportColumn("time_limit", "number", "The seconds allowed."),
    ExportColumn("outcome", "string",
           "passed, time_up, tested (a test on its own), interrupted (it can "
           "still be resumed), or replaced (by a new sitting, which carries on from it).",
           "coalesce(outcome, 'interrupted')"),
    ExportColumn("total_seconds", "number",
           "The sum of the sitting's seconds: its time to pass, if it "
           "passed.", _format_action_aggregate("round(total(seconds), 3)")),
    ExportColumn("score", "number", "The share right in the sitting's last whole test.", _SCORE),
    ExportColumn("camera_assigned", "string",
           "What the terms laid down: use, record (readings are kept "
           "from the teacher) or off. Empty without terms.", _format_config_field("camera")),
    ExportColumn("camera_share", "number", "The share of events for which the camera was on.",
           _format_action_aggregate("round(avg(coverage NOT NULL), 3)")),
    ExportColumn("reading_share", "number", "The share of events that have an engagement reading.",
           _format_action_aggregate("round(avg(engagement NOT NULL), 3)")),
    ExportColumn("mean_coverage", "number", "The mean coverage while the camera was on.",
           _format_action_aggregate("round(avg(coverage), 3)")),
    ExportColumn("teacher", "string", "The teacher that chose the steps."),
    ExportColumn("seed", "integer", "The seed of the teacher and of the test's questions."),
    ExportColumn("model", "string", "Identifies the fitted model. Empty for the shipped one."),
    ExportColumn("policy", "string", "Identifies the trained policy. Empty for the shipped one."),
    ExportColumn("model_version", "string", "The version of the teacher's model."),
    ExportColumn("app_version", "string", "The version of Keenly."),
    ExportColumn("terms", "string",
           "JSON: all that a study or an assignment laid down.", _SESSION_CONFIG),
    ExportColumn("engagement_model", "string",
           "Identifies the face engine and the engagement model. "
           "Empty if the camera was ruled out, or if the sitting is older than this column."),
    ExportColumn("assignment", "string",
           "Identifies the assignment that the sitting was taken for. "
           "Empty without one, or if the sitting is older than this column."),
    ExportColumn("partial_from", "integer",
           "The first sequence number that came from a handed-in file, "
           "which holds only answers. Empty for a full record."),
))

LEARNERS = ExportTable("learners", "learner", "learners WHERE id = :key", (
    _LEARNER,
    ExportColumn("name", "string", "The profile's name. Empty without --include-names.",
           "iif(:names, name, NULL)"),
    ExportColumn("class", "string", "The learner's class on the class list.", "class_name"),
    ExportColumn("language", "string", "The language that the learner speaks."),
    ExportColumn("camera_consent", "integer", "1 if given, 0 if refused or withdrawn, and empty if "
           "never asked for.", CAMERA_CONSENT),
    ExportColumn("readings_erased", "integer",
           "1 if readings were erased or have expired, and with them "
           "the teacher's beliefs from the first reading on.",
           ":has_expired OR "
           "EXISTS (SELECT 1 FROM sittings JOIN erasures ON sitting = id WHERE learner = :key)"),
))

WORDS = ExportTable("words", "snapshot", "words WHERE snapshot = :key ORDER BY position", (
    _SNAPSHOT,
    ExportColumn("position", "integer", "The word's place in the snapshot, from 0."),
    _WORD,
    ExportColumn("text", "string", "The word as it was shown."),
    ExportColumn("meaning", "string", "Its meaning, in English where the course has it."),
    ExportColumn("target", "integer", "1 if it was taught, and 0 if it only lent wrong choices."),
))

PICTURES = ExportTable("pictures", "snapshot",
                 "documents, json_each(content, '$.pictures') WHERE documents.id = :key", (
    _SNAPSHOT._replace(sql="documents.id"),
    ExportColumn("picture", "integer", "The picture's number in the snapshot, from 0.", "key"),
    ExportColumn("medium", "string", "art, image or text.", "json_extract(value, '$.kind')"),
    ExportColumn("source", "string", "The scene of art, the hash of an image, or the text.",
           "json_extract(value, '$.source')"),
    ExportColumn("shows", "string", "JSON: pairs of a word's position and P(concept | picture).",
           "json_extract(content, '$.shows[' || key || ']')"),
))
# fmt: on

# `EVENTS` is first in `TABLES`, so that every session, learner and word that an exported event
# references is also exported, even if another process writes during the export.
TABLES = (EVENTS, MARKS, SESSIONS, LEARNERS, WORDS, PICTURES)

# `APPENDED_COLUMNS` names the `SESSIONS` columns that are absent from files exported by Keenly 0.1.
APPENDED_COLUMNS = frozenset({"engagement_model", "assignment", "partial_from"})

CODEBOOK_HEADER = ("column", "type", "description")
DESCRIPTION = (
    "Each step of word-learning sittings with the Keenly tutor: what was shown, the answer, its "
    "timing, any camera reading, and what the teacher believed."
)
TITLE = "Keenly learning records"
