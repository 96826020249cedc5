"""Lazily imports and creates the service objects of each feature package, once per window."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from desktop.features.profiles.login_service import LoginService
from desktop.session import Services
from desktop.ui.context import AppContext

if TYPE_CHECKING:
    from desktop.features.classroom.service import ClassroomService
    from desktop.features.classroom.ui.submission_worker import SubmissionWorker
    from desktop.features.study.service import StudyService
    from desktop.features.transfer.service import TransferService
    from desktop.features.transfer.ui.usb_sync import UsbSync


@dataclass
class FeatureServices:
    """Creates each feature's services from `services`, so that pages never access the store."""

    context: AppContext
    services: Services

    @cached_property
    def login(self) -> LoginService:
        return LoginService(self.services)

    @cached_property
    def classroom(self) -> ClassroomService:
        from desktop.features.classroom.service import ClassroomService

        return ClassroomService(self.services)

    @cached_property
    def submission_worker(self) -> SubmissionWorker:
        from desktop.features.classroom.ui.submission_worker import SubmissionWorker

        return SubmissionWorker(self.context, self.classroom)

    @cached_property
    def transfer(self) -> TransferService:
        from desktop.features.transfer.service import TransferService

        return TransferService(self.services)

    @cached_property
    def usb_sync(self) -> UsbSync:
        from desktop.features.transfer.ui.usb_sync import UsbSync

        return UsbSync(self.context, self.transfer)

    @cached_property
    def studies(self) -> StudyService:
        from desktop.features.study.service import StudyService

        return StudyService(self.services)
