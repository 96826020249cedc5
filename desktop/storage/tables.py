"""The declaration of every table: its owner, its merge rule and the sensitivity of its columns.

Erasure, expiry, bundles, submissions and merging all iterate over `TABLES`. A submission contains
only `COURSEWORK` data, and erasing readings deletes from the `CAMERA` tables. A test fails on any
table, column or event kind that is not declared.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Sensitivity(Enum):
    """The privacy class of a table, column or event kind."""

    COURSEWORK = auto()
    """`COURSEWORK` data may be included in an assignment submission."""
    PRIVATE = auto()
    """`PRIVATE` data is never submitted. It includes any value that reveals when a cue appeared."""
    CAMERA = auto()
    """`CAMERA` data is private: camera readings and derived values, which are erased together."""


@dataclass(frozen=True)
class ColumnSpec:
    """A column's sensitivity. `placeholder` is the SQL expression that replaces the value of a
    private column in an assignment submission.
    """

    sensitivity: Sensitivity
    placeholder: str = "NULL"


class Owner(Enum):
    """The entity that owns a table's rows. The rows are saved, moved and deleted with it."""

    LEARNER = auto()
    """The table is `learners` or has a `learner` column. Its rows are deleted with the learner."""
    LEARNER_ID = auto()
    """The table has a `learner` column. Its rows remain after the learner is deleted or merged."""
    SESSION = auto()
    """The table has a `sitting` column, the session id. Its rows are deleted with the session."""
    EVENT = auto()
    """The table's key is (`sitting`, `sequence`). Its rows are copied in batches of sessions."""
    DOCUMENT = auto()
    """The table is `documents` or has a `snapshot` column. Unreferenced rows are deleted."""


class MergeRule(Enum):
    """The merge rules that need no SQL."""

    KEEP_EXISTING = auto()
    """On a key conflict, the merge keeps the local row and ignores the incoming row."""
    LOCAL_ONLY = auto()
    """The table is neither saved in a bundle nor merged."""


@dataclass(frozen=True)
class TableSpec:
    """A table's owner, sensitivity, columns and merge rule.

    An assignment submission includes a column only if both it and its table are `COURSEWORK`. A
    string `merge_rule` is the SET clause of an SQL upsert, and must give the same row in any merge
    order. The merge preview imports only the tables whose `affects_erasure` is true.
    """

    owner: Owner
    sensitivity: Sensitivity
    columns: Mapping[str, ColumnSpec]
    merge_rule: MergeRule | str
    affects_erasure: bool = False


def _declare_columns(
    sensitivity: Sensitivity, names: str, placeholder: str = "NULL"
) -> dict[str, ColumnSpec]:
    return dict.fromkeys(names.split(), ColumnSpec(sensitivity, placeholder))


def _declare_table(
    owner: Owner,
    sensitivity: Sensitivity,
    names: str,
    merge_rule: MergeRule | str,
    *,
    affects_erasure: bool = False,
) -> TableSpec:
    return TableSpec(
        owner, sensitivity, _declare_columns(sensitivity, names), merge_rule, affects_erasure
    )


def _build_maximum_rule(*columns: str) -> str:
    return ", ".join(f"{column} = max({column}, excluded.{column})" for column in columns)


def _build_replacement_rule(comparison: str, *columns: str) -> str:
    """Return an upsert SET clause that replaces all `columns` with the incoming row's values if
    `incoming <comparison> local` is true, comparing `columns` as a tuple.
    """
    local = ", ".join(f"coalesce({column}, '')" for column in columns)
    incoming = ", ".join(f"coalesce(excluded.{column}, '')" for column in columns)
    return ", ".join(
        f"{column} = iif(({incoming}) {comparison} ({local}), excluded.{column}, {column})"
        for column in columns
    )


COURSEWORK, PRIVATE, CAMERA = Sensitivity
KEEP_EXISTING, LOCAL_ONLY = MergeRule
_RAISE_ERASURE_COUNT = (
    "erasure_count = excluded.erasure_count WHERE excluded.erasure_count > erasure_count"
)

# `TABLES` is in dependency order: each table comes after the tables that it references.
TABLES = {
    "learners": TableSpec(
        Owner.LEARNER,
        COURSEWORK,
        _declare_columns(
            COURSEWORK, "id pseudonym name picture language class_name demo study joined_to"
        )
        | _declare_columns(PRIVATE, "password")
        | _declare_columns(PRIVATE, "settings field_versions", "'{}'")
        # A submitted profile has empty `updated` and `field_versions`, so a complete copy of the
        # profile takes precedence in a merge.
        | _declare_columns(PRIVATE, "updated", "''"),
        # This rule merges only `pseudonym` and `updated`. `profile_fields.merge_fields` merges the
        # editable columns before the upsert.
        f"pseudonym = min(pseudonym, excluded.pseudonym), {_build_maximum_rule('updated')}",
    ),
    "joins": TableSpec(
        Owner.LEARNER_ID,
        COURSEWORK,
        _declare_columns(COURSEWORK, "learner kept") | _declare_columns(PRIVATE, "known_erasures"),
        # Merge `known_erasures` as the intersection of the local and incoming JSON arrays. If one
        # is NULL, as in an assignment submission, use the other.
        """known_erasures = iif(known_erasures IS NULL OR excluded.known_erasures IS NULL,
            coalesce(known_erasures, excluded.known_erasures),
            (SELECT json_group_array(value) FROM json_each(joins.known_erasures)
                WHERE value IN (SELECT value FROM json_each(excluded.known_erasures))))""",
        affects_erasure=True,
    ),
    "removals": _declare_table(Owner.LEARNER_ID, PRIVATE, "learner", LOCAL_ONLY),
    "aliases": _declare_table(
        Owner.LEARNER_ID, COURSEWORK, "learner alias", KEEP_EXISTING, affects_erasure=True
    ),
    "consents": _declare_table(
        Owner.LEARNER,
        PRIVATE,
        "learner number time subject granted superseded",
        f"granted = min(granted, excluded.granted), {_build_maximum_rule('superseded')}",
    ),
    "tombstones": _declare_table(
        Owner.LEARNER_ID,
        COURSEWORK,
        "learner erased time scope",
        "scope = min(scope, excluded.scope)",
        affects_erasure=True,
    ),
    "documents": _declare_table(Owner.DOCUMENT, COURSEWORK, "id content", KEEP_EXISTING),
    "words": _declare_table(
        Owner.DOCUMENT, COURSEWORK, "snapshot position word text meaning target", KEEP_EXISTING
    ),
    "sittings": TableSpec(
        Owner.LEARNER,
        COURSEWORK,
        _declare_columns(
            COURSEWORK,
            "id learner number started day kind purpose course lesson snapshot goal pass_mark "
            "teacher model_version app_version outcome terms listens tracks assignment",
        )
        | _declare_columns(PRIVATE, "model policy study arm participant engagement_model")
        | _declare_columns(PRIVATE, "original_learner xapi_baseline")
        # `seed` is private because a test's word order is derived from it and the step number.
        # Recovering the step number would reveal how many cues were shown.
        | _declare_columns(PRIVATE, "seed cues time_limit", "0")
        | _declare_columns(PRIVATE, "partial_from", "1"),
        # Two copies of a session differ in `original_learner` only if a profile merge moved the
        # session in format version 1. Keep the smaller id.
        """original_learner = nullif(min(coalesce(original_learner, learner),
            coalesce(excluded.original_learner, excluded.learner)), learner),
        xapi_baseline = coalesce(
            min(xapi_baseline, excluded.xapi_baseline), xapi_baseline, excluded.xapi_baseline)""",
    ),
    "erasures": _declare_table(
        Owner.SESSION,
        PRIVATE,
        "sitting through",
        _build_maximum_rule("through"),
        affects_erasure=True,
    ),
    "events": TableSpec(
        Owner.EVENT,
        COURSEWORK,
        _declare_columns(
            COURSEWORK,
            "sitting kind zone word form pictures feedback claimed answer correct "
            "response_seconds seconds detail",
        )
        | _declare_columns(PRIVATE, "cue typed")
        # Submissions omit cue events, and discontinuities in these columns would reveal them. A
        # submission therefore recomputes `sequence`, `step`, `onset` and `time`.
        | _declare_columns(PRIVATE, "sequence step onset time gap_seconds", "0"),
        # Keep the greater `seconds` and `gap_seconds`, because an answer is saved again when its
        # feedback ends. Keep a non-NULL `typed`, because submissions omit that column.
        f"{_build_maximum_rule('seconds', 'gap_seconds')}, typed = coalesce(typed, excluded.typed) "
        "WHERE (seconds, gap_seconds, typed) IS NOT "
        "(excluded.seconds, excluded.gap_seconds, excluded.typed)",
    ),
    "readings": _declare_table(
        Owner.EVENT,
        CAMERA,
        "sitting sequence engagement coverage state ending erasure_count",
        _RAISE_ERASURE_COUNT,
    ),
    # `beliefs` is `CAMERA` data, because beliefs are computed from the camera readings and would
    # reveal them.
    "beliefs": _declare_table(
        Owner.EVENT,
        CAMERA,
        "sitting sequence p_correct attention pass_chance uncertainty knowledge reason cue_pairs "
        "erasure_count",
        _RAISE_ERASURE_COUNT,
    ),
    "estimates": _declare_table(
        Owner.SESSION,
        CAMERA,
        "sitting moment student recall erasure_count",
        _build_replacement_rule(">", "erasure_count", "student", "recall"),
    ),
    # `activity`, `reviews` and `cards` are `PRIVATE`, because they reveal the durations of cues or
    # the wall-clock times of answers.
    "activity": _declare_table(
        Owner.LEARNER, PRIVATE, "learner day sitting seconds", _build_maximum_rule("seconds")
    ),
    "reviews": _declare_table(
        Owner.LEARNER,
        PRIVATE,
        "learner course word source time day rating daily",
        _build_replacement_rule("<", "time", "day", "rating", "daily"),
    ),
    "cards": _declare_table(
        Owner.LEARNER, PRIVATE, "learner course word stability reviewed due known", KEEP_EXISTING
    ),
}

EVENT_KINDS = {
    "teach": COURSEWORK,
    "ask": COURSEWORK,
    "test": COURSEWORK,
    "flags": COURSEWORK,
    # The `detail` of a "resume" event is the learner's latest session number, which orders
    # interleaved sessions. It does not depend on camera readings.
    "resume": COURSEWORK,
    "cue": PRIVATE,
    "wish": PRIVATE,
    # The `detail` of "shift" and "plateau" events contains step numbers, which would reveal how
    # many cues were shown.
    "shift": PRIVATE,
    "plateau": PRIVATE,
}

# `TOMBSTONE_KINDS` maps each value of `tombstones.erased` to its sensitivity.
TOMBSTONE_KINDS = {"learner": COURSEWORK, "readings": PRIVATE}


def get_table_names(sensitivity: Sensitivity) -> list[str]:
    """Return the names of the tables declared with `sensitivity`, in dependency order."""
    return [name for name, table in TABLES.items() if table.sensitivity is sensitivity]


def _get_tables_owned_by(*owners: Owner) -> list[str]:
    return [name for name, table in TABLES.items() if table.owner in owners]


CAMERA_TABLES = get_table_names(CAMERA)
MERGED_TABLES = [name for name, table in TABLES.items() if table.merge_rule is not LOCAL_ONLY]
EVENT_TABLES = _get_tables_owned_by(Owner.EVENT)
SESSION_TABLES = _get_tables_owned_by(Owner.SESSION, Owner.EVENT)
# `LEARNER_TABLES` excludes `learners` and `sittings`. Other tables reference those two, so callers
# handle them separately.
LEARNER_TABLES = [
    name for name in _get_tables_owned_by(Owner.LEARNER) if name not in ("learners", "sittings")
]

# The columns of `sittings` that refer to `documents`.
DOCUMENT_COLUMNS = ("snapshot", "model", "policy", "terms")
DROP_UNUSED_DOCUMENTS = (
    "DELETE FROM words WHERE snapshot NOT IN (SELECT snapshot FROM sittings)",
    "DELETE FROM documents WHERE id NOT IN ("
    + " UNION ".join(
        f"SELECT {column} FROM sittings WHERE {column} NOT NULL" for column in DOCUMENT_COLUMNS
    )
    + ")",
)


def format_coursework_kinds(kinds: Mapping[str, Sensitivity]) -> str:
    """Format the `COURSEWORK` keys of `kinds` as the right operand of SQL's IN."""
    names = (f"'{kind}'" for kind, sensitivity in kinds.items() if sensitivity is COURSEWORK)
    return f"({', '.join(names)})"
