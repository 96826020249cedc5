"""The router's PIN check, and its handling of an unregistered route."""

from pathlib import Path

import pytest

from desktop.common.hashing import hash_secret
from desktop.features.profiles.ui.pin_page import PinPage
from desktop.ui import routes
from tests.support.lab_files import write_machine_config


@pytest.mark.parametrize(
    "route",
    [
        routes.AddCourseRoute(),
        routes.EditCourseRoute("own-0123abcd"),
        routes.ImportFilesRoute([Path("words.csv")]),
        routes.InstructorRoute(),
        routes.AddTomlFileRoute(Path("assignment.toml")),
    ],
    ids=lambda route: type(route).__name__,
)
def test_instructor_route_requires_the_pin(launch_app, route):
    write_machine_config(f"instructor_pin = '{hash_secret('8642')}'")
    driver = launch_app()
    driver.sign_up()
    driver.window.push_page(route)
    assert isinstance(driver.page, PinPage)


def test_unregistered_route_raises(window):
    with pytest.raises(NotImplementedError, match="Route"):
        window.push_page(routes.Route())
