"""The widgets that list a merge's erasures, before and after it runs."""

from collections.abc import Callable, Iterable

from desktop.sync.changes import Erasures, LearnerLabel
from desktop.ui.context import AppContext, AppPage
from desktop.ui.widgets import STRETCH, Button, Column, Label, Panel, isolate_bidi


def format_names(learners: Iterable[LearnerLabel]) -> str:
    """Return the names of `learners`, comma-separated and isolated for bidirectional text."""
    return ", ".join(isolate_bidi(learner.name) for learner in learners)


class ErasurePanel(Panel):
    """Lists the learners and reading counts in `erasures` under `heading`."""

    def __init__(self, heading: str, erasures: Erasures) -> None:
        lines = Column(Label(heading, "heading"), gap=8, margin=(22, 16))
        super().__init__(lines)
        if erasures.learners:
            text = self.tr("Learners: {learners}. Their sittings: {sittings}.").format(
                learners=len(erasures.learners), sittings=erasures.session_count
            )
            lines.add(Column(Label(text, "strong"), Label(format_names(erasures.learners)), gap=0))
        if erasures.reading_counts:
            text = self.tr("Camera readings: {count}. These learners' answers stay.").format(
                count=erasures.reading_count
            )
            names = format_names(erasures.reading_counts)
            lines.add(Column(Label(text, "strong"), Label(names), gap=0))


class ErasurePreviewPage(AppPage):
    """Shows `erasures`, and calls `on_confirm` if the instructor accepts them."""

    MAX_CONTENT_WIDTH = 880

    def __init__(
        self, context: AppContext, erasures: Erasures, on_confirm: Callable[[], object]
    ) -> None:
        super().__init__(context)
        self._erasures, self._on_confirm = erasures, on_confirm

    def build_content(self) -> None:
        self.set_title(
            self.tr("These files will erase records"),
            self.tr(
                "They were erased on another computer. Combining erases them here too, "
                "from the backups as well. This can't be undone."
            ),
        )
        self.body.add(ErasurePanel(self.tr("To be erased"), self._erasures), STRETCH)
        self.default_focus = Button(self.tr("Cancel"), self.go_back)
        self.footer.add(
            Button(self.tr("Combine and erase"), self._accept_erasures, "danger"),
            self.default_focus,
        )

    def _accept_erasures(self) -> None:
        on_confirm = self._on_confirm
        self.navigator.pop_page()
        on_confirm()
