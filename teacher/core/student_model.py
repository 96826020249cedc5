"""The population-level parameters of the student model: the prior for a new learner."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self

from keenly_common.text import normalize_text
from teacher.core.files import read_file, write_file
from teacher.core.validation import check_range

MODEL_VERSION = "1"
"""`MODEL_VERSION` must be changed whenever a code change makes the same log yield a different
belief."""
MAX_EASE, MAX_WORD_EASE_COUNT = 4.0, 5000
_JSON_NUMBER_TYPES = (int, float)


def _define_parameter(default: float, minimum: float, maximum: float) -> float:
    return field(default=default, metadata={"range": (minimum, maximum)})


@dataclass(frozen=True)
class StudentModel:
    """The population medians of the learning, forgetting, attention and timing parameters.

    Each `*_spread` field is the standard deviation of a parameter's logarithm. The field names are
    the keys of model.json. Raises ValueError for a value outside `PARAMETER_RANGES`.
    """

    # Learning: one attentive exposure has strength β = 1 - exp(-rate).
    rate: float = _define_parameter(0.6, 0.01, 20)
    student_spread: float = _define_parameter(0.55, 0, 4)
    word_spread: float = _define_parameter(0.45, 0, 4)
    moment_spread: float = _define_parameter(0.25, 0, 4)
    floor: float = _define_parameter(0.025, 1e-9, 1)
    massing: float = _define_parameter(0.6, 0, 0.99)
    massing_seconds: float = _define_parameter(15, 1, 600)
    recall_gain: float = _define_parameter(0.4, 0, 50)
    unaided_gain: float = _define_parameter(0.3, 0, 50)
    sudden_share: float = _define_parameter(0.3, 0, 0.99)
    known_share: float = _define_parameter(0.02, 0, 0.9)
    drift: float = _define_parameter(0.004, 1e-5, 0.2)
    spelling_rivals: float = _define_parameter(40, 1, 1e5)

    # Forgetting: retention is (1 + lag / stability) ** -decay.
    decay: float = _define_parameter(0.1, 0, 10)
    decay_spread: float = _define_parameter(1.0, 0, 4)
    fade_spread: float = _define_parameter(0.5, 0, 4)
    ease_keeps: float = _define_parameter(0.2, 0, 5)
    stability_seconds: float = _define_parameter(60, 0.1, 1e5)
    sudden_stability_seconds: float = _define_parameter(60, 0.1, 1e6)
    study_growth: float = _define_parameter(0.07, 0, 100)
    recall_growth: float = _define_parameter(0.3, 0, 1000)
    upset: float = _define_parameter(0.05, 0, 0.9)

    # Attention: `lapse` and `recovery` are the per-step probabilities of losing and regaining
    # attention. `slip` is the probability that an attentive learner answers at random.
    lapse: float = _define_parameter(0.04, 1e-4, 0.2)
    recovery: float = _define_parameter(0.15, 0.01, 0.25)
    slip: float = _define_parameter(0.015, 1e-4, 0.2)

    # Response times: log seconds increase by `doubt_slowing` as P(error) goes from 0 to 1.
    doubt_slowing: float = _define_parameter(0.6, 0, 10)
    doubt_sharpness: float = _define_parameter(0.7, 0.02, 3)
    time_noise: float = _define_parameter(0.33, 0.05, 1000)

    # Calibration: the fields from `confidence` to `warming` are the logistic regression
    # coefficients of `PredictionCalibrator`.
    confidence: float = _define_parameter(1, 0.2, 3)
    optimism: float = _define_parameter(0, -5, 5)
    brief_surprise: float = _define_parameter(0, -20, 20)
    recent_surprise: float = _define_parameter(0, -20, 20)
    lasting_surprise: float = _define_parameter(0, -20, 20)
    lag_surprise: float = _define_parameter(0, -20, 20)
    warming: float = _define_parameter(0, -5, 5)

    # Costs: the durations in seconds of a teach step, a correct answer, an incorrect answer and a
    # test question, including feedback.
    teach_seconds: float = _define_parameter(4.5, 0.1, 600)
    right_seconds: float = _define_parameter(3.2, 0.1, 600)
    wrong_seconds: float = _define_parameter(7.0, 0.1, 600)
    test_question_seconds: float = _define_parameter(4.0, 0.1, 600)

    # `word_ease` maps each word's hash to its mean log learning rate offset, in units of
    # `word_spread`. Words are hashed so that an exported model does not list them.
    word_ease: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        for name, (minimum, maximum) in PARAMETER_RANGES.items():
            check_range(name, getattr(self, name), minimum, maximum, _JSON_NUMBER_TYPES)
        for word, ease in self.word_ease.items():
            check_range(f"the ease of word {word}", ease, -MAX_EASE, MAX_EASE, _JSON_NUMBER_TYPES)

    def get_word_ease(self, words: Iterable[str]) -> list[float]:
        """Return the `word_ease` value of each of `words` (unhashed), or 0 for an unknown word."""
        ease = self.word_ease
        return [ease.get(_hash_word(word), 0.0) if ease else 0.0 for word in words]

    def with_ease(self, ease: Mapping[str, float]) -> Self:
        """Return a copy whose `word_ease` is `ease`, with its keys hashed."""
        return replace(self, word_ease={_hash_word(word): value for word, value in ease.items()})

    def bayesian_core(self) -> Self:
        """Return a copy reduced to Whitehill and Movellan's model, which has no forgetting,
        all-or-none learning or response-time evidence.
        """
        return replace(
            self,
            massing=0,
            recall_gain=0,
            unaided_gain=0,
            sudden_share=0,
            known_share=0,
            decay=0,
            upset=0,
            drift=PARAMETER_RANGES["drift"][0],
            decay_spread=0,
            time_noise=PARAMETER_RANGES["time_noise"][1],
            word_ease={},
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the parameters under their model.json keys."""
        return asdict(self)

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Build a model from `values`. Raise ValueError for an unknown key or an invalid value."""
        if unknown := values.keys() - {parameter.name for parameter in fields(cls)}:
            raise ValueError(f"a student model has no {min(unknown)!r}")
        return cls(**values)

    def save(self, path: Path | str) -> None:
        """Write the model to `path` as JSON."""
        write_file(path, "student_model", self.to_dict(), indent=2)

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """Read a model from `path`. Raise UserError if the file is invalid."""
        return read_file(path, "student_model", cls.from_dict, "a student model from `keenly fit`")


PARAMETER_RANGES: dict[str, tuple[float, float]] = {
    parameter.name: parameter.metadata["range"]
    for parameter in fields(StudentModel)
    if parameter.metadata
}


def _hash_word(word: str) -> str:
    return blake2b(normalize_text(word).encode(), digest_size=8).hexdigest()
