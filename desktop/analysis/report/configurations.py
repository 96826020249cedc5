"""Detection of settings that differ between the sessions of one report section."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from desktop.analysis.report.titles import Titles
from desktop.export.query import ExportQuery

_MAX_LISTED_PARTICIPANTS = 12
_DIGEST_LENGTH = 12
_PLURAL_LABELS = {
    "design": "versions of the study's file",
    "model_version": "versions of the teacher's model",
    "app_version": "versions of Keenly",
    "model": "fitted models",
    "policy": "policies",
    "engagement_model": "engagement models",
    "content": "sets of words or pictures for the lesson {lesson}",
    "goal": "forms of the test",
}


class LearnerLabel(NamedTuple):
    """The fields by which a warning identifies a learner."""

    pseudonym: str
    arm: str
    participant: str | None


class ConfigurationTracker:
    """Records which learners used each value of each setting, such as the model version, so that
    the report can warn when it pools sessions with different settings.
    """

    def __init__(self, query: ExportQuery) -> None:
        self._query = query
        self._content_digests: dict[str, str] = {}
        # `_learners` maps (setting name, lesson id) to the set of learners for each value. The
        # lesson id is empty for a setting that does not depend on the lesson.
        self._learners: defaultdict[tuple[str, str], defaultdict[str, set[LearnerLabel]]] = (
            defaultdict(lambda: defaultdict(set))
        )

    def add_session(self, session: Mapping[str, Any], arm: str) -> None:
        """Record the settings of `session`, a row of the sessions table, for a learner in `arm`."""
        values: dict[tuple[str, str], str | None] = {}
        if session["study"]:
            values["design", ""] = session["design"]
        if session["phase"] in ("lesson", "review"):
            values["model_version", ""] = session["model_version"]
            for column in ("model", "policy"):
                values[column, ""] = (session[column] or "shipped")[:_DIGEST_LENGTH]
            if session["study"]:
                # Track `app_version`, because the default model and policy can change between
                # releases.
                values["app_version", ""] = session["app_version"]
        if session["phase"] != "review":
            values["content", session["lesson"]] = self._get_content_digest(session["snapshot"])
            if session["study"]:
                values["goal", ""] = session["goal"]
        if session["camera_share"]:
            values["engagement_model", ""] = session["engagement_model"] or "not logged"
        learner = LearnerLabel(session["learner"], arm, session["participant"])
        for setting, value in values.items():
            if value:
                self._learners[setting][value].add(learner)

    def describe_differences(self, titles: Titles, *, include_camera: bool) -> Iterator[str]:
        """Yield a warning for each setting that has more than one value, listing the most frequent
        value first. The "engagement_model" setting is skipped unless `include_camera` is true.
        """
        for (setting, lesson), by_value in self._learners.items():
            if len(by_value) < 2 or (setting == "engagement_model" and not include_camera):
                continue
            label = _PLURAL_LABELS[setting].format(lesson=titles.get_lesson_title(lesson))
            values = sorted(by_value, key=lambda value: (-len(by_value[value]), value))
            details = "; ".join(
                f"{value} ({_describe_learners(by_value[value], list_numbers=index > 0)})"
                for index, value in enumerate(values)
            )
            yield f"These results pool {len(values)} different {label}: {details}."

    def _get_content_digest(self, snapshot_id: str) -> str:
        """Return a SHA-256 prefix of the words and pictures of snapshot `snapshot_id`. Unlike
        `snapshot_id`, it does not change when only a title changes.
        """
        if snapshot_id not in self._content_digests:
            content = self._query.fetch_snapshot_content(snapshot_id)
            digest = hashlib.sha256(content.encode()).hexdigest()
            self._content_digests[snapshot_id] = digest[:_DIGEST_LENGTH]
        return self._content_digests[snapshot_id]


def _describe_learners(learners: set[LearnerLabel], *, list_numbers: bool) -> str:
    arm_counts = Counter(learner.arm for learner in learners)
    text = ", ".join(f"{count:,} in {arm}" for arm, count in sorted(arm_counts.items()))
    numbers = sorted({int(learner.participant) for learner in learners if learner.participant})
    if list_numbers and numbers:
        listed = ", ".join(map(str, numbers[:_MAX_LISTED_PARTICIPANTS]))
        text += f": no. {listed}" + (", …" if numbers[_MAX_LISTED_PARTICIPANTS:] else "")
    return text
