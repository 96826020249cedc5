"""The course page: the next action and the list of lessons."""

from functools import partial

from PySide6.QtWidgets import QWidget

from desktop.review.progress import CourseProgress
from desktop.ui.components import create_banner, create_mascot, create_stat_panel
from desktop.ui.context import AppContext, AppPage
from desktop.ui.routes import EditCourseRoute, LessonRoute
from desktop.ui.widgets import (
    STRETCH,
    Art,
    Button,
    Card,
    Column,
    Grid,
    Icon,
    Label,
    Row,
    centre_widget,
    isolate_bidi,
)
from keenly_common.errors import UserError
from resources import Course, CourseLesson
from resources.library import StoredCourse

LESSONS_PER_PAGE = 40
# `GREETINGS` maps a language code to the text and background colour of a course's cover image.
# Flags are not used, because languages do not correspond to countries.
GREETINGS = {
    "en": ("Hi!", "#D9E8FF"),
    "es": ("Hola", "#FFE3A3"),
    "fr": ("Salut", "#E3DEFF"),
    "de": ("Hallo", "#FFDCC7"),
    "it": ("Ciao", "#CDF0D8"),
    "pt": ("Olá", "#C9F0EE"),
    "nl": ("Hoi", "#FFD9A8"),
    "ja": ("やあ", "#FFD9E4"),
    "zh": ("你好", "#FFD3CC"),
    "ar": ("مرحبا", "#DDF0BF"),
}


def create_course_cover(context: AppContext, course: Course) -> QWidget:
    """Return the cover widget of `course`: a greeting from `GREETINGS` for a built-in language
    course, otherwise the cover picture of its first lesson.
    """
    if not isinstance(course, StoredCourse) and course.language in GREETINGS:
        greeting, tint = GREETINGS[course.language]
        return Art(greeting, 68, tint=tint)
    return _create_lesson_cover(context, course.lessons[0], 68)


def _create_lesson_cover(context: AppContext, lesson: CourseLesson, size: int) -> QWidget:
    return context.assets.create_art(lesson.cover, size) if lesson.cover else Icon("book", size)


class CoursePage(AppPage):
    accepts_dropped_files = True

    def __init__(self, context: AppContext, course_id: str) -> None:
        super().__init__(context)
        self._course_id = course_id
        self._first_lesson_index = 0

    def on_enter(self) -> None:
        try:
            self._course = self.context.courses.get_course(self._course_id)
        except UserError:  # The course was deleted in the editor.
            self.navigator.pop_page()
        else:
            self.rebuild_content()
            self.context.devices.prepare_voice(self._course.language)

    def build_content(self) -> None:
        context, course = self.context, self._course
        progress = context.courses.get_progress(context.learner.profile, course)
        known_text = self.tr("You know {known} of %n word(s)", "", course.size)
        self.set_title(
            isolate_bidi(course.get_title(context.learner.language)),
            known_text.format(known=progress.words_known),
        )
        if isinstance(course, StoredCourse):
            self.header.add(Button(self.tr("Edit"), self._edit_course, "quiet", "pencil"))
        self._add_next_actions(progress)
        if not progress.passed:
            self._add_introduction()
        lessons = course.lessons[
            self._first_lesson_index : self._first_lesson_index + LESSONS_PER_PAGE
        ]
        cards = [self._create_lesson_card(lesson, progress) for lesson in lessons]
        self.body.add(Label(self.tr("Lessons"), "heading"), Grid(cards, cell=170), STRETCH)
        if len(course.lessons) > LESSONS_PER_PAGE:
            self._add_pager(len(course.lessons))

    def _add_next_actions(self, progress: CourseProgress) -> None:
        context, lesson = self.context, progress.next_lesson
        if progress.due_count:
            due = self.tr("Review %n word(s)", "", progress.due_count)
            self.default_focus = Button(due, partial(self._start_lesson, None), icon="repeat")
            self.header.add(self.default_focus)
        if lesson:
            label = self.tr("Continue") if lesson.id in progress.started else self.tr("Start")
            self.default_focus = button = Button(
                label, partial(self._start_lesson, lesson.id), "sun", "play"
            )
            art = (
                context.assets.create_art(lesson.cover, 88)
                if lesson.cover
                else create_mascot("hello", 88)
            )
            size = self.tr("%n word(s)", "", lesson.size)
            self.body.add(
                create_banner(
                    art, isolate_bidi(lesson.get_title(context.learner.language)), size, button
                )
            )

    def _add_introduction(self) -> None:
        steps = (
            create_stat_panel("eye", self.tr("1. Look"), self.tr("See each word with pictures")),
            create_stat_panel("question", self.tr("2. Try"), self.tr("Mistakes help you learn")),
            create_stat_panel("star", self.tr("3. Pass"), self.tr("Take a short test")),
        )
        self.body.add(Row(gap=14).add(*steps, stretch=1))

    def _create_lesson_card(self, lesson: CourseLesson, progress: CourseProgress) -> Card:
        title = lesson.get_title(self.context.learner.language)
        state = Row(STRETCH, gap=6)
        if lesson.id in progress.passed_in_writing:
            status = self.tr("Passed in writing")
        elif lesson.id in progress.passed:
            status = self.tr("Passed")
            state.add(Icon("check", 24, "good"))
        elif lesson.id in progress.started:
            status = self.tr("Started")
            state.add(Icon("play", 24))
        else:
            status = self.tr("%n word(s)", "", lesson.size)
        state.add(Label(status, "small", wrap=False), STRETCH)
        cover = centre_widget(_create_lesson_cover(self.context, lesson, 76))
        content = Column(
            cover, Label(isolate_bidi(title), "strong", centred=True), gap=4, margin=(14, 18)
        )
        card = Card(title, partial(self._start_lesson, lesson.id), content.add(STRETCH, state))
        card.setAccessibleDescription(status)
        return card

    def _add_pager(self, lesson_count: int) -> None:
        first, last = (
            self._first_lesson_index,
            min(lesson_count, self._first_lesson_index + LESSONS_PER_PAGE),
        )
        earlier = Button(self.tr("Earlier lessons"), partial(self._change_page, -1), icon="back")
        later = Button(self.tr("Later lessons"), partial(self._change_page, 1), icon="next")
        earlier.setEnabled(first > 0)
        later.setEnabled(last < lesson_count)
        range_text = self.tr("{first} to {last} of {total}").format(
            first=first + 1, last=last, total=lesson_count
        )
        self.footer.add(Label(range_text, "muted", wrap=False), earlier, later)

    def _change_page(self, page_offset: int) -> None:
        self._first_lesson_index += page_offset * LESSONS_PER_PAGE
        self.rebuild_content()

    def _start_lesson(self, lesson_id: str | None) -> None:
        self.navigator.push_page(LessonRoute(self._course, lesson_id))

    def _edit_course(self) -> None:
        self.navigator.push_page(EditCourseRoute(self._course_id))
