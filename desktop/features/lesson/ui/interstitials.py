"""The views without a question: cues, overlays, test notices and results."""

from collections.abc import Callable, Sequence
from functools import partial

from desktop.features.lesson.ui.host import LessonHost
from desktop.session.view_states import (
    CueState,
    FailedTestState,
    LessonWord,
    ResultState,
    Score,
    TestStartState,
)
from desktop.ui.components import create_mascot, create_word_grid
from desktop.ui.devices.sound import synthesize_chime
from desktop.ui.exercise_view import LessonView
from desktop.ui.page import ScrollColumn
from desktop.ui.widgets import STRETCH, Button, Column, Label, Row, centre_widget
from teacher.core.exercise_spec import EXERCISE_SPECS


class MessageView(LessonView):
    host: LessonHost

    def add_message(self, mood: str, title: str, text: str) -> None:
        """Add the mascot image named `mood` above `title` and `text`."""
        lines = Column(Label(title, "title", centred=True), Label(text, "caption", centred=True))
        self.content_layout.add(STRETCH, centre_widget(create_mascot(mood, 180)), lines, STRETCH)

    def add_message_with_words(
        self, mood: str, title: str, text: str, *groups: tuple[str, Sequence[LessonWord]]
    ) -> None:
        """Add a message followed by `groups`, each of which is a heading and its words."""
        # In a research study, do not list the words on this untimed screen, because viewing them
        # would be learning time that is missing from the measured time to pass.
        if self.host.runner.config.is_study or not any(words for _, words in groups):
            self.add_message(mood, title, text)
            return
        lines = Column(STRETCH, Label(title, "title"), Label(text, "caption"), STRETCH, gap=0)
        header = Row(create_mascot(mood, 96), gap=16).add(lines, stretch=1)
        body = Column(STRETCH, header, gap=8, margin=(6, 0))
        for heading, words in groups:
            if words:
                body.add(Label(heading, "heading"), create_word_grid(self.host.context, words))
        scroller = ScrollColumn(body.add(STRETCH))
        scroller.enable_keyboard_scrolling(title)
        self.content_layout.add(scroller)

    def format_score(self, score: Score) -> str:
        """Return the sentence that reports `score`."""
        text = self.tr("You got {right} of {total} right.")
        return text.format(right=score.correct_count, total=score.question_count)


class CueView(MessageView):
    def __init__(self, host: LessonHost, cue: CueState) -> None:
        super().__init__(host)
        self._plays_chime = cue.is_audible and cue.kind == "chime"
        mood, title, text = {
            "chime": ("hello", self.tr("Ding ding!"), self.tr("Here comes the next one.")),
            "encourage": (
                "cheer",
                self.tr("Keep going!"),
                self.tr("Every try helps the words stick."),
            ),
            "pause": (
                "rest",
                self.tr("Time for a stretch"),
                self.tr("Reach up high and take a deep breath."),
            ),
        }[cue.kind]
        self.add_message(mood, title, text)
        self.button_bar.add(STRETCH)
        self.add_next_button(self.tr("I'm ready"), f"{title} {text}")

    def on_show(self) -> None:
        """Play the chime if the cue is an audible chime."""
        if self._plays_chime:
            self.host.context.devices.sound.play_clip(synthesize_chime())


class OverlayView(MessageView):
    """A view that replaces the current view while the session timer is stopped. Pressing Escape
    clicks its `first_focus` button.
    """

    first_focus: Button


class SaveErrorView(OverlayView):
    def __init__(self, host: LessonHost, cause: str, send_input: Callable[[], object]) -> None:
        super().__init__(host)
        title = self.tr("This step is not saved yet")
        reassurance = self.tr(
            "Your earlier answers are safe. If you stop now, this step comes again."
        )
        self.add_message("oops", title, f"{cause}\n{reassurance}")
        retry = partial(host.retry_input, send_input)
        self.first_focus = Button(self.tr("Try again"), retry, "primary", "repeat")
        self.first_focus.setAccessibleDescription(f"{title}. {cause}")
        exit_button = Button(self.tr("Finish for now"), host.close_page, icon="back")
        self.button_bar.add(exit_button, STRETCH, self.first_focus)


class PauseView(OverlayView):
    def __init__(self, host: LessonHost) -> None:
        super().__init__(host)
        self.add_message(
            "rest", self.tr("Paused"), self.tr("Your answers are saved. Take your time.")
        )
        self.first_focus = Button(self.tr("Resume"), host.resume_session, "primary", "play")
        exit_button = Button(self.tr("Finish for now"), host.close_page, icon="back")
        self.button_bar.add(
            exit_button, STRETCH, *host.create_preference_buttons(), self.first_focus
        )


class TestStartView(MessageView):
    def __init__(self, host: LessonHost, test: TestStartState) -> None:
        super().__init__(host)
        title = self.tr("Show what you know!")
        text = self.tr("The test has %n question(s).", "", test.question_count) + " "
        if test.required_count is None:
            text += self.tr("It's fine not to know the answers.")
        else:
            text += self.tr("Get {needed} right to pass.").format(needed=test.required_count)
        goal = EXERCISE_SPECS[host.runner.session.goal]
        if goal.is_listening and not host.can_speak_all_words():
            text += "\n" + self.tr(
                "Words that can't be said aloud will be written, so this won't count as listening."
            )
            if host.runner.snapshot.language:
                text += " " + self.tr("Check your sound or headphones.")
        self.add_message("hello", title, text)
        self.button_bar.add(STRETCH)
        self.add_next_button(self.tr("Start the test"), f"{title} {text}")


class FailedTestView(MessageView):
    def __init__(self, host: LessonHost, state: FailedTestState) -> None:
        super().__init__(host)
        score, title = state.score, self.tr("Not yet, but you're learning")
        requirement = self.tr("You need {needed} to pass.").format(needed=score.required_count)
        text = f"{self.format_score(score)} {requirement}"
        self.add_message_with_words(
            "hello", title, text, (self.tr("Words to practise"), score.missed_words)
        )
        self.button_bar.add(STRETCH)
        self.add_next_button(self.tr("Keep learning"), f"{title}. {text}")


class TimeUpView(MessageView):
    """The view shown when a study session reaches its time limit and cannot be resumed."""

    def __init__(self, host: LessonHost) -> None:
        super().__init__(host)
        title, text = self.tr("Good work!"), self.tr("That's all the time for this part.")
        self.add_message("rest", title, text)
        self.first_focus = Button(self.tr("Done"), host.close_page, "primary", "check")
        self.first_focus.setAccessibleDescription(f"{title} {text}")
        self.button_bar.add(STRETCH, self.first_focus)


class ResultView(MessageView):
    def __init__(self, host: LessonHost, result: ResultState) -> None:
        super().__init__(host)
        is_review = host.runner.is_review
        next_review = host.get_next_review() if result.outcome == "passed" else None
        if next_review:
            mood, title = "cheer", self.tr("Round done!")
            text = self.tr("%n more word(s) to review today.", "", next_review[0])
        elif result.outcome == "passed":
            mood = "cheer"
            title = self.tr("Review done!") if is_review else self.tr("You passed!")
            text = self.format_score(result.score) if result.score else ""
        elif result.outcome == "tested":
            mood, title, text = "cheer", self.tr("Thank you!"), self.tr("Your answers are saved.")
        else:
            mood, title = "rest", self.tr("Good work. That's enough for now.")
            text = self.tr("Next time you'll carry on from here.")
        if result.score and result.score.written_count:
            if not is_review:
                title = self.tr("You passed in writing!")
            text += " " + self.tr(
                "%n question(s) had no sound, so this doesn't count as listening.",
                "",
                result.score.written_count,
            )
        self.add_message_with_words(
            mood,
            title,
            text,
            (
                self.tr("Words you reviewed") if is_review else self.tr("Words you learnt"),
                result.learned_words,
            ),
            (self.tr("Words to practise"), result.unlearned_words),
        )
        if next_review:
            self.button_bar.add(Button(self.tr("Finish for now"), host.close_page, icon="back"))
            on_next_round = partial(host.start_next_review, next_review[1])
            self.first_focus = Button(self.tr("Next round"), on_next_round, "primary", "next")
        else:
            self.first_focus = Button(self.tr("Done"), host.close_page, "primary", "check")
        self.first_focus.setAccessibleDescription(f"{title} {text}")
        self.button_bar.add(*host.create_preference_buttons(), STRETCH, self.first_focus)
