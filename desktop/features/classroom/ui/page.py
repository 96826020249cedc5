"""The base class of the classroom's pages."""

from desktop.features.classroom.service import ClassroomService
from desktop.ui.context import AppContext, AppPage


class ClassroomPage(AppPage):
    """A page that reads and changes its data through `classroom`."""

    def __init__(self, context: AppContext, classroom: ClassroomService) -> None:
        super().__init__(context)
        self.classroom = classroom
