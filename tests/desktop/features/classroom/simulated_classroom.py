from dataclasses import replace

from desktop.features.classroom.assignments import Assignment
from desktop.features.classroom.gradebook import list_assigned_lessons, read_gradebook
from desktop.features.classroom.result_sources import SourceCache
from desktop.features.classroom.submission import submit_results
from desktop.session.lesson_selection import LessonSelection
from tests.support.session_driver import SessionDriver

LESSON = LessonSelection("ten-words", ("ten-words",))


class SimulatedClassroom:
    """Simulates an instructor's machine and learners' machines that share one directory."""

    def __init__(self, directory, stack):
        self.directory, self.shared_directory, self._stack = directory, directory / "shared", stack
        self.shared_directory.mkdir()
        self.instructor = self.create_machine("instructor")
        self.instructor.services.profiles.delete_profile(self.instructor.profile)
        self._source_cache = SourceCache(self.instructor.store.path)

    def create_machine(self, name):
        driver = SessionDriver(self.directory / f"{name} {len(list(self.directory.iterdir()))}")
        self._stack.enter_context(driver.services)
        driver.store.execute("PRAGMA synchronous = OFF")
        driver.profile = driver.services.profiles.save_profile(replace(driver.profile, name=name))
        return driver

    def submit_results(self, *drivers):
        for driver in drivers:
            submit_results(
                driver.store.path, driver.profile.id, self.shared_directory, [LESSON.course]
            )

    def read_gradebook(self, selection=LESSON, class_name=""):
        library = self.instructor.services.courses.library
        (lesson_ref,) = list_assigned_lessons(Assignment("Week 1", selection, class_name), library)
        return read_gradebook(
            self._source_cache,
            library,
            lesson_ref,
            self.shared_directory,
            self.instructor.clock.now(),
        )
