"""The login page's study button. The study pages are imported when it is clicked."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from desktop.features.study.service import StudyService
from desktop.ui.context import AppContext
from desktop.ui.widgets import Button


def create_study_buttons(context: AppContext, studies: StudyService) -> list[Button]:
    """Return a list with the "Take part in a study" button, or an empty list if `studies` has no
    study file.
    """
    if not (files := studies.list_study_files()):
        return []
    label = QCoreApplication.translate("Study", "Take part in a study")
    return [Button(label, partial(_open_study, context, studies, files), "plain", "star")]


def _open_study(context: AppContext, studies: StudyService, files: list[Path]) -> None:
    from desktop.features.study.ui.studies_page import StudiesPage, open_study

    if len(files) == 1:
        open_study(context, studies, files[0])
    else:
        context.navigator.push_page(StudiesPage(context, studies, managing=False))
