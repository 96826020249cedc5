"""A simulated learner: a learning model, response times, an attention model and a camera model."""

from math import exp

import numpy as np

from teacher.core.actions import CUE_KINDS, NO_ANSWER, Action, Ask, Cue, Outcome, Teach, Test
from teacher.core.arrays import FloatArray, sample_index
from teacher.core.lesson import Lesson
from teacher.core.student_model import StudentModel
from teacher.simulation.students.learning_models import LEARNING_MODELS, sample_log_uniform

ATTENTIVE, DRIFTING, AWAY = range(3)
DAY_SECONDS = 86_400.0


class AttentionModel:
    """Attention as a Markov chain, with the effects of cues on it."""

    def __init__(self, model: StudentModel, rng: np.random.Generator) -> None:
        self.rng, self.level = rng, ATTENTIVE
        # `lapse_multiplier` scales `lapse` and `recovery` in opposite directions, so a learner who
        # loses attention more often also tends to regain it more slowly.
        lapse_multiplier = sample_log_uniform(rng, 0.25, 4.5)
        self.lapse = min(model.lapse * lapse_multiplier, 0.3)
        self.recovery = min(
            model.recovery * lapse_multiplier**-0.3 * sample_log_uniform(rng, 0.4, 2.2), 0.75
        )
        away_fraction, drift_away_probability = rng.uniform(0.2, 0.6), rng.uniform(0.03, 0.2)
        transitions = np.array(
            [
                [0, self.lapse * (1 - away_fraction), self.lapse * away_fraction],
                [self.recovery, 0, drift_away_probability],
                [self.recovery, drift_away_probability, 0],
            ]
        )
        self._transitions = transitions + np.diag(1 - transitions.sum(axis=1))
        self.attention_gain = (1.0, rng.uniform(0.2, 0.7), rng.uniform(0, 0.2))
        slip = model.slip * rng.uniform(0.2, 1.6)
        self.slip = (slip, slip + rng.uniform(0, 0.08), rng.uniform(0.1, 0.5))
        self.slowdown = (1.0, rng.uniform(1, 1.3), rng.uniform(1, 2.2))
        responds_to_cues = rng.random() < 0.9
        self.cue_effects = rng.uniform((0, 0, 0.3), 0.95, (2, 3)) * responds_to_cues
        """`cue_effects[is_sleepy, cue]` is the probability that a cue restores attention. For 85%
        of learners, it does not depend on `is_sleepy`."""
        if rng.random() < 0.85:
            self.cue_effects[1] = self.cue_effects[0]
        self.is_sleepy = False
        self._habituation, self._distraction_probability = rng.uniform(0.88, 1), rng.uniform(0, 0.1)

    def advance_step(self) -> None:
        """Sample the next attention level."""
        if self.level == ATTENTIVE:
            self.is_sleepy = self.rng.random() < 0.4
        self.level = sample_index(self._transitions[self.level], self.rng)

    def apply_cue(self, cue: int) -> None:
        """Apply the cue with index `cue`, and reduce its effect by habituation."""
        if self.level == ATTENTIVE:
            self.level = (
                DRIFTING if self.rng.random() < self._distraction_probability else ATTENTIVE
            )
        elif self.rng.random() < self.cue_effects[int(self.is_sleepy), cue]:
            self.level = ATTENTIVE
        self.cue_effects[:, cue] *= self._habituation


class CameraModel:
    """Simulates a camera's engagement readings. In 80% of instances the readings depend on the
    attention level; in the rest they are noise. The mean attentive reading varies by instance.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        quality = rng.random()
        self.is_informative = quality > 0.2
        attentive = rng.uniform(0.65, 0.95) if quality > 0.3 else rng.uniform(0.2, 0.9)
        drops = np.array([0, rng.uniform(0.05, 0.45), rng.uniform(0.5, 0.9)])
        self._means = attentive * (1 - drops * self.is_informative)
        self._precision = sample_log_uniform(rng, 4, 25)
        self._missing_probability = rng.uniform(0, 0.25)

    def sample_reading(self, attention: AttentionModel) -> tuple[float | None, str | None]:
        """Sample (engagement, camera state) for the current level of `attention`. Return (None,
        None) to simulate a missing reading.
        """
        mean = self._means[attention.level]
        reading = self.rng.beta(self._precision * mean, self._precision * (1 - mean))
        if self.rng.random() < self._missing_probability:
            return None, None
        if reading > self._means[:2].mean():
            return reading, "on_screen"
        return reading, "eyes_closed" if attention.is_sleepy else "looking_away"


class SimulatedLearner:
    """A learner of `lesson`, with parameters sampled by `rng` around those of `model`."""

    def __init__(self, lesson: Lesson, rng: np.random.Generator, model: StudentModel) -> None:
        self.lesson, self.rng, self.clock = lesson, rng, 0.0
        word_count = len(lesson.words)
        rates = model.rate * rng.lognormal(0, 0.8 * model.student_spread)
        word_std = model.word_spread * rng.uniform(0.5, 1.4)
        model_class = LEARNING_MODELS[rng.integers(len(LEARNING_MODELS))]
        self.learning_model = model_class(
            rates * rng.lognormal(0, word_std, word_count), lesson.concepts, rng
        )
        self.attention, self.camera = AttentionModel(model, rng), CameraModel(rng)
        self.known = rng.random(word_count) < 10 * model.known_share * (rng.random() < 0.1)
        self._meanings = np.array(lesson.words)

        pace = rng.lognormal(0, 0.3)
        self.teach_seconds = pace * model.teach_seconds * rng.lognormal(-0.1, 0.25)
        self.answer_seconds = pace * 0.65 * model.right_seconds * rng.lognormal(0, 0.2)
        self.question_seconds = pace * model.test_question_seconds * rng.lognormal(0, 0.25)
        self._correct_feedback_seconds = pace * 0.35 * model.right_seconds * rng.uniform(0.6, 1.3)
        extra = max(model.wrong_seconds - model.right_seconds, 0) * rng.uniform(0.2, 1)
        self.correction_seconds = self._correct_feedback_seconds + pace * extra
        self._slowdown_per_choice = rng.uniform(0.05, 0.25)
        self._hesitation = model.doubt_slowing * rng.uniform(0.1, 1.6)
        self._noise = rng.uniform(0.2, 0.5)
        self._cue_seconds = rng.uniform((0.8, 2, 8), (2, 4, 20))

    def compute_knowledge(self, delay_seconds: float = 0.0) -> FloatArray:
        """Return each word's probability of a correct answer after `delay_seconds`."""
        meanings = self.learning_model.compute_meanings(slice(None), self.clock + delay_seconds)
        return np.where(self.known, 1.0, meanings[np.arange(len(meanings)), self._meanings])

    def respond_to_action(self, action: Action) -> Outcome:
        """Perform `action`, advance `clock`, and return the outcome."""
        start = self.clock
        answers: tuple[int, ...] = ()
        match action:
            case Teach(word, picture):
                self._advance_clock(self.teach_seconds)
                self._apply_exposure(word, picture, recalled=False)
            case Ask():
                answers = (self._answer_question(action),)
            case Test():
                answers = tuple(map(self._answer_test_item, self.lesson.words))
            case Cue(kind):
                cue = CUE_KINDS.index(kind)
                self.clock += self._cue_seconds[cue]
                self.attention.apply_cue(cue)
        engagement, camera_state = self.camera.sample_reading(self.attention)
        return Outcome(float(self.clock - start), answers, engagement, seen=camera_state)

    def _answer_question(self, ask: Ask) -> int:
        meanings = self._get_meanings(ask.word)
        correct_picture = self.lesson.find_correct_picture(ask.word, ask.pictures)
        effort = 1 + self._slowdown_per_choice * (ask.choice_count - 2) if ask.choice_count else 1.6
        hesitation = exp(self._hesitation * (0.75 - meanings[ask.word]))
        self._advance_clock(self.answer_seconds * effort * hesitation)
        if not ask.choice_count:
            selected = (
                correct_picture if self._is_typed_correctly(meanings[ask.word]) else NO_ANSWER
            )
        else:
            selected = ask.pictures[
                self._sample_choice(self.lesson.pictures[list(ask.pictures)] @ meanings)
            ]
        if ask.feedback:
            self.clock += (
                self._correct_feedback_seconds
                if selected == correct_picture
                else self.correction_seconds
            )
            recalled = selected == correct_picture and self.rng.random() < meanings[ask.word]
            self._apply_exposure(ask.word, correct_picture, recalled)
        return selected

    def _answer_test_item(self, word: int) -> int:
        self._advance_clock(self.question_seconds)
        meanings = self._get_meanings(word)
        if self.lesson.is_free_recall:
            return word if self._is_typed_correctly(meanings[word]) else NO_ANSWER
        return self._sample_choice(meanings)

    def _get_meanings(self, word: int) -> FloatArray:
        word_index = self.lesson.get_word_index(word)
        if self.known[word_index]:
            return np.eye(1, self.lesson.concepts, word).ravel()
        meanings: FloatArray = self.learning_model.compute_meanings(
            slice(word_index, word_index + 1), self.clock
        )[0]
        return meanings

    def _apply_exposure(self, word: int, picture: int, recalled: bool) -> None:
        attention_gain = self.attention.attention_gain[self.attention.level]
        picture_distribution = self.lesson.pictures[picture]
        self.learning_model.apply_exposure(
            self.lesson.get_word_index(word),
            picture_distribution,
            self.clock,
            attention_gain,
            recalled,
        )

    def _advance_clock(self, seconds: float) -> None:
        self.attention.advance_step()
        slowdown = self.attention.slowdown[self.attention.level]
        self.clock += seconds * slowdown * self.rng.lognormal(0, self._noise)

    def _sample_choice(self, weights: FloatArray) -> int:
        is_guess = self.rng.random() < self.attention.slip[self.attention.level]
        return sample_index(np.ones(len(weights)) if is_guess else weights + 1e-9, self.rng)

    def _is_typed_correctly(self, knowledge: float) -> bool:
        return bool(
            self.rng.random() < knowledge**2 * (1 - self.attention.slip[self.attention.level])
        )


def sample_learner(
    lesson: Lesson, rng: np.random.Generator, model: StudentModel | None = None
) -> SimulatedLearner:
    """Sample one learner of `lesson` from a wide population centred on `model`."""
    return SimulatedLearner(lesson, rng, model or StudentModel())
