"""The progress page: known words, study time and upcoming reviews."""

from collections.abc import Sequence
from datetime import date

from PySide6.QtCore import QLocale, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop.review.progress import HomeSummary
from desktop.session.view_states import LessonWord
from desktop.ui.components import create_mascot, create_stat_panel, create_word_grid
from desktop.ui.context import AppPage
from desktop.ui.theme.theme import theme
from desktop.ui.widgets import (
    STRETCH,
    Column,
    Label,
    Meter,
    Panel,
    Row,
    centre_widget,
    isolate_bidi,
)
from desktop.ui.widgets.surfaces import create_antialiased_painter, fill_rounded
from resources import Course, Picture

_MAX_WORDS_PER_COURSE = 60


def round_to_minutes(seconds: float) -> int:
    """Round `seconds` to minutes. Any non-zero duration is at least 1."""
    return max(1, round(seconds / 60)) if seconds else 0


class StatisticsRow(QWidget):
    def __init__(self, home: HomeSummary) -> None:
        super().__init__()
        minutes = round_to_minutes(home.seconds)
        panels = (
            create_stat_panel(
                "star", str(home.words_known), self.tr("word(s) known", "", home.words_known)
            ),
            create_stat_panel("clock", str(minutes), self.tr("minute(s) of learning", "", minutes)),
            create_stat_panel(
                "repeat", str(home.streak), self.tr("day(s) in your streak", "", home.streak)
            ),
        )
        self.setLayout(Row(gap=14).add(*panels, stretch=1))


class WeekChart(QWidget):
    """A bar chart with one labelled bar for each of `days`."""

    def __init__(self, name: str, days: Sequence[tuple[date, int]], colour: str) -> None:
        super().__init__()
        short = QLocale.FormatType.ShortFormat
        self._bars = [(QLocale().dayName(day.isoweekday(), short), count) for day, count in days]
        self._colour = colour
        self.setAccessibleName(name)
        self.setAccessibleDescription(", ".join(f"{day} {count}" for day, count in self._bars))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.scale_length(280), theme.scale_length(76) + 2 * theme.scale_text(22))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, line_height, middle = (
            theme.colours,
            theme.scale_text(22),
            Qt.AlignmentFlag.AlignCenter,
        )
        step, baseline = self.width() / len(self._bars), self.height() - line_height
        max_count = max(1, *(count for _, count in self._bars))
        with create_antialiased_painter(self) as painter:
            painter.setFont(theme.create_font(14))
            for index, (day, count) in enumerate(self._bars):
                height = max(theme.scale_length(6), (baseline - line_height) * count / max_count)
                bar = QRectF((index + 0.22) * step, baseline - height, 0.56 * step, height)
                colour = getattr(colours, self._colour) if count else colours.sunken
                fill_rounded(painter, bar, theme.scale_length(8), colour)
                painter.setPen(QColor(colours.muted))
                painter.drawText(QRectF(index * step, baseline, step, line_height), middle, day)
                if count:
                    above = QRectF(index * step, bar.top() - line_height, step, line_height)
                    painter.drawText(above, middle, str(count))


class ProgressPage(AppPage):
    def build_content(self) -> None:
        context = self.context
        home = context.courses.get_home_summary(context.learner.profile)
        self.set_title(self.tr("Your progress"))
        self.scroller.enable_keyboard_scrolling(self.tr("Your progress"))
        minutes_by_day = [(day, round_to_minutes(seconds)) for day, seconds in home.daily_seconds]
        charts = Row(gap=14)
        for title, days, colour in (
            (self.tr("Minutes in the last week"), minutes_by_day, "accent"),
            (self.tr("Words coming up for review"), home.upcoming, "good"),
        ):
            chart = Column(
                Label(title, "strong"), WeekChart(title, days, colour), gap=4, margin=(18, 14)
            )
            charts.add(Panel(chart), stretch=1)
        self.body.add(StatisticsRow(home), charts)
        for course in context.courses.list_courses():
            self._add_known_words(course)
        if not home.words_known:
            hint = self.tr("Pass a lesson, and its words will appear here.")
            self.body.add(
                centre_widget(create_mascot("hello", 88)), Label(hint, "muted", centred=True)
            )
        self.body.add(STRETCH)

    def _add_known_words(self, course: Course) -> None:
        context = self.context
        known = context.courses.predict_known_words(context.learner.profile, course)
        if not known:
            return
        count = self.tr("{known} of %n word(s)", "", course.size).format(known=len(known))
        title = Label(isolate_bidi(course.get_title(context.learner.language)), "heading")
        heading = Row().add(title, Meter(count, len(known) / course.size), stretch=1)
        words = []
        for entry in course.get_entries(list(known)[:_MAX_WORDS_PER_COURSE]):
            meaning = entry.get_meaning(context.learner.language)
            words.append(LessonWord(entry, (*entry.pictures, Picture("text", meaning))[0], meaning))
        self.body.add(heading.add(Label(count, "muted", wrap=False)))
        if context.learner.profile.settings.goal == "hear" and (
            unheard_count := context.courses.count_unheard_words(
                context.learner.profile, course, known
            )
        ):
            text = self.tr("You know %n of these only in writing so far.", "", unheard_count)
            self.body.add(Label(text, "muted"))
        self.body.add(create_word_grid(context, words))
        if len(known) > _MAX_WORDS_PER_COURSE:
            more = self.tr("…and {count} more").format(count=len(known) - _MAX_WORDS_PER_COURSE)
            self.body.add(Label(more, "muted", centred=True))
