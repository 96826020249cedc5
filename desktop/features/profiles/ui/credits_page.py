"""The credits and licences of bundled content and libraries."""

from importlib.metadata import version

from desktop.ui.page import Page
from desktop.ui.widgets import STRETCH, Column, Label, Panel, Row
from resources import get_credits


class CreditsPage(Page):
    MAX_CONTENT_WIDTH = 880

    def build_content(self) -> None:
        about = self.tr("Keenly {version} is free software under the MIT licence.")
        self.set_title(self.tr("Credits"), about.format(version=version("keenly")))
        self.scroller.enable_keyboard_scrolling(self.tr("Credits"))
        rows_data = [
            (credit.name, credit.use, credit.licence, credit.url) for credit in get_credits()
        ]
        rows_data += [
            ("Fredoka One", self.tr("Type, by Milena Brandão"), "SIL OFL 1.1", ""),
            ("Source Sans Pro", self.tr("Type, by Adobe"), "SIL OFL 1.1", ""),
            ("Qt, PySide6", self.tr("The window"), "LGPL 3", "https://www.qt.io"),
            ("MediaPipe, OpenCV", self.tr("Finding a face in a picture"), "Apache 2.0", ""),
            ("FSRS", self.tr("The days for review"), "MIT", ""),
            ("Whitehill, Movellan (2012)", self.tr("The teaching method"), "", ""),
        ]
        rows = Column(gap=12, margin=(22, 18))
        for name, purpose, *details in rows_data:
            licence = Label(" · ".join(filter(None, details)), "small")
            rows.add(
                Row(gap=20)
                .add(Column(Label(name, "strong"), Label(purpose), gap=0), stretch=3)
                .add(licence, stretch=2)
            )
        self.body.add(Panel(rows), STRETCH)
