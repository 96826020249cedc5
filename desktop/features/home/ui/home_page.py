"""The learner's home page: assignments, due reviews, the next lesson and the courses."""

from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from desktop.features.home.ui.course_page import create_course_cover
from desktop.features.home.ui.progress_page import ProgressPage, StatisticsRow
from desktop.review.progress import CourseProgress, HomeSummary, NextActivity
from desktop.ui.components import create_avatar, create_banner, create_mascot
from desktop.ui.context import AppContext, AppPage
from desktop.ui.error_messages import describe_error
from desktop.ui.routes import AddCourseRoute, CourseRoute, LessonRoute, SettingsRoute
from desktop.ui.slots import Slots
from desktop.ui.widgets import (
    STRETCH,
    Button,
    Card,
    Column,
    Grid,
    Icon,
    Label,
    Meter,
    Panel,
    Row,
    isolate_bidi,
)


class HomePage(AppPage):
    accepts_dropped_files = True

    def __init__(self, context: AppContext, slots: Slots) -> None:
        super().__init__(context)
        self._slots = slots

    def build_content(self) -> None:
        context, language = self.context, self.context.learner.language
        profile = context.learner.profile
        home = context.courses.get_home_summary(profile)
        self._build_header()
        sections = self._slots.create_home_sections()
        self.body.add(*sections)
        assigned = {section.next_lesson for section in sections if section.next_lesson}
        if home.next_activity and not _is_banner_redundant(home, home.next_activity, assigned):
            self.body.add(self._create_banner(home, home.next_activity))
        elif assigned:
            self.default_focus = next(section.button for section in sections if section.button)
        elif home.words_known or any(words for _, words in home.upcoming):
            self.body.add(self._create_no_reviews_panel(home))
        if home.seconds:
            self.body.add(StatisticsRow(home))
        courses = [
            context.courses.get_progress(profile, course)
            for course in context.courses.list_courses()
        ]
        # Sort started courses first, and the course in the learner's own language last.
        courses.sort(
            key=lambda progress: (not progress.has_started, progress.course.language == language)
        )
        for course in (
            progress.course for progress in courses if progress.has_started or progress.due_count
        ):
            context.devices.prepare_voice(course.language)
        cards = [self._create_course_card(progress) for progress in courses]
        cards.append(self._create_add_course_card())
        self.default_focus = self.default_focus or cards[0]
        heading = (
            self.tr("Courses") if home.next_activity else self.tr("What would you like to learn?")
        )
        self.body.add(Label(heading, "heading"), Grid(cards, cell=270))
        for _, error in context.courses.library.list_errors():
            self.body.add(Label(describe_error(error), "error"))
        self.body.add(STRETCH)

    def _create_no_reviews_panel(self, home: HomeSummary) -> Panel:
        text = self.tr("Nothing to review today.")
        if next_review := next((review_day for review_day in home.upcoming if review_day[1]), None):
            day, word_count = next_review
            review_text = self.tr("%n word(s) will be back on {day}.", "", word_count)
            text += " " + review_text.format(day=QLocale().dayName(day.isoweekday()))
        row = Row(Icon("check", 36, "good", solid=True), margin=(18, 10))
        return Panel(row.add(Label(text, "strong"), stretch=1), "good_soft")

    def _build_header(self) -> None:
        profile, navigate = self.context.learner.profile, self.navigator.push_page
        greeting = self.tr("Hello, {name}!").format(name=isolate_bidi(profile.name))
        self.setAccessibleName(greeting)
        self.header.add(create_avatar(profile.picture, 48)).add(Label(greeting, "title"), stretch=1)
        self.header.add(
            Button(self.tr("Progress"), self._open_progress, "quiet", "chart"),
            Button(self.tr("Settings"), partial(navigate, SettingsRoute()), "quiet", "settings"),
            Button(self.tr("Change learner"), self.go_back, "quiet", "people"),
        )

    def _open_progress(self) -> None:
        self.navigator.push_page(ProgressPage(self.context))

    def _create_banner(self, home: HomeSummary, step: NextActivity) -> Panel:
        context, language = self.context, self.context.learner.language
        detail = isolate_bidi(step.course.get_title(language))
        if step.lesson is None:
            title = (
                self.tr("%n word(s) to review", "", home.due_count)
                if home.due_count
                else self.tr("Review")
            )
            titles = (isolate_bidi(course.get_title(language)) for course in home.due_courses)
            detail = ", ".join(titles) or detail
        else:
            title = isolate_bidi(step.lesson.get_title(language))
            if step.kind == "resume":
                detail = self.tr("{course} · Carry on where you stopped").format(course=detail)
            else:
                detail = self.tr("{course} · Your next lesson").format(course=detail)
            if home.due_count:
                detail += " · " + self.tr("%n word(s) to review", "", home.due_count)
        cover = step.lesson and step.lesson.cover
        art = context.assets.create_art(cover, 88) if cover else create_mascot("hello", 88)
        route = LessonRoute(step.course, step.lesson.id if step.lesson else None)
        start_lesson = partial(self.navigator.push_page, route)
        self.default_focus = button = Button(self.tr("Continue"), start_lesson, "sun", "play")
        button.setAccessibleDescription(f"{title}. {detail}")
        return create_banner(art, title, detail, button)

    def _create_course_card(self, progress: CourseProgress) -> Card:
        context, course, known_count = self.context, progress.course, progress.words_known
        title = course.get_title(context.learner.language)
        details: list[QWidget] = [Label(self.tr("%n word(s)", "", course.size), "small")]
        if known_count:
            count = self.tr("{known} of %n word(s)", "", course.size).format(known=known_count)
            details = [Label(count, "small"), Meter(count, known_count / course.size)]
        open_course = partial(self.navigator.push_page, CourseRoute(course.id))
        return Card(
            title,
            open_course,
            _create_card_layout(create_course_cover(context, course), title, details),
        )

    def _create_add_course_card(self) -> Card:
        title, hint = self.tr("Add your own words"), Label(self.tr("Or drop a file here"), "small")
        add_course = partial(self.navigator.push_page, AddCourseRoute())
        return Card(title, add_course, _create_card_layout(Icon("plus", 68), title, [hint]))


def _is_banner_redundant(
    home: HomeSummary, step: NextActivity, assigned: set[tuple[str, str]]
) -> bool:
    """Return whether to omit the banner for `step` because assignment cards are displayed.

    `assigned` has the course id and lesson id of each card. The banner is omitted if no review is
    due and `step` either starts a new lesson or resumes one in `assigned`.
    """
    if not assigned or step.lesson is None or home.due_count:
        return False
    return step.kind == "lesson" or (step.course.id, step.lesson.id) in assigned


def _create_card_layout(cover: QWidget, title: str, details: list[QWidget]) -> Row:
    lines = Column(STRETCH, Label(isolate_bidi(title), "strong"), *details, STRETCH, gap=2)
    return Row(cover, gap=14, margin=(18, 17)).add(lines, stretch=1)
