"""Maps each `Route` to a page or a multi-page workflow. Pages are imported lazily, to reduce
start-up time.
"""

from collections.abc import Callable

from desktop.app.contributions import Contributions
from desktop.app.feature_services import FeatureServices
from desktop.ui import routes
from desktop.ui.navigation import Screen


class Router:
    """Resolves routes, and passes each page its feature's services."""

    def __init__(self, features: FeatureServices) -> None:
        self._features, self._context = features, features.context
        self.slots = Contributions(features)

    def open_route(self, route: routes.Route, show: Callable[[Screen], None]) -> None:
        """Create the page for `route` and pass it to `show`, or start the route's workflow if it
        has no single page. If `route.requires_pin` is true, the instructor's PIN is checked first.
        """

        def dispatch_route() -> None:
            if page := self._create_page(route):
                show(page)
            else:
                self._start_flow(route)

        if route.requires_pin:
            from desktop.features.profiles.ui.pin_page import require_instructor_pin

            require_instructor_pin(self._context, self._features.login, dispatch_route)
        else:
            dispatch_route()

    def _create_page(self, route: routes.Route) -> Screen | None:
        context, features = self._context, self._features
        match route:
            case routes.HomeRoute():
                from desktop.features.home.ui.home_page import HomePage

                return HomePage(context, self.slots)
            case routes.CourseRoute(course_id):
                from desktop.features.home.ui.course_page import CoursePage

                return CoursePage(context, course_id)
            case routes.SettingsRoute():
                from desktop.features.profiles.ui.settings_page import SettingsPage

                return SettingsPage(context, features.login, self.slots)
            case routes.CameraRoute(on_done, config):
                from desktop.features.profiles.ui.camera_page import CameraPage

                return CameraPage(context, on_done, config)
            case routes.SessionRoute(runner):
                from desktop.features.lesson.ui.lesson_page import LessonPage

                return LessonPage(context, runner)
            case routes.AddCourseRoute():
                from desktop.features.authoring.ui.start_page import StartPage

                return StartPage(context)
            case routes.InstructorRoute():
                from desktop.app.instructor_menu import InstructorPage

                return InstructorPage(features)
        return None

    def _start_flow(self, route: routes.Route) -> None:
        """Start the workflow for `route`, such as signing in, which selects its pages at run time.
        Raises `NotImplementedError` for an unknown route.
        """
        context, features = self._context, self._features
        match route:
            case routes.SignInRoute(profile, on_success):
                from desktop.features.profiles.ui.password_pages import sign_in

                sign_in(context, features.login, profile, on_success)
            case routes.WithdrawConsentRoute():
                from desktop.features.profiles.ui.camera_page import withdraw_consent

                withdraw_consent(context)
            case routes.LessonRoute(course, lesson_id, assignment):
                from desktop.features.lesson.ui.start import start_lesson

                profile = context.learner.profile
                select = features.classroom.select_assignment
                assignment = assignment or select(profile, course.id, lesson_id)
                start_lesson(context, course, lesson_id, assignment)
            case routes.EditCourseRoute(course_id):
                from desktop.features.authoring.ui.editor_page import edit_course

                edit_course(context, course_id)
            case routes.ImportFilesRoute(paths):
                from desktop.features.authoring.ui.preview_page import import_files

                import_files(context, paths)
            case routes.AddTomlFileRoute(path):
                from desktop.app.instructor_menu import add_toml_file

                add_toml_file(features, path)
            case _:
                raise NotImplementedError(f"no page or flow is registered for {route!r}")
