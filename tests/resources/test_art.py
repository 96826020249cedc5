import re

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from resources import Picture, get_builtin_courses, render_picture
from resources.art.scene import parse_scene
from resources.art.sources import DRAWINGS_DIRECTORY
from resources.builtin.contact_sheet import generate_contact_sheet

SIDE_PIXELS = 32


def collect_scenes():
    return {
        picture.source
        for course in get_builtin_courses()[:2]
        for lesson in course.lessons
        for pictures in [
            [lesson.cover],
            *(e.pictures for e in course.get_lesson_entries(lesson.id)),
        ]
        for picture in pictures
    }


def render_opacity(scene):
    renderer = QSvgRenderer(QByteArray(render_picture(Picture("art", scene))))
    assert renderer.isValid(), scene
    image = QImage(SIDE_PIXELS, SIDE_PIXELS, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    return np.frombuffer(image.constBits(), np.uint8)[3::4] / 255


def test_every_layer_renders_visible_pixels(qtlog):
    layers = {layer for scene in collect_scenes() for layer in scene.split()}
    assert [layer for layer in layers if render_opacity(layer).sum() < 0.5] == []
    assert [record.message for record in qtlog.records] == []


def test_every_drawing_is_used():
    layers = [layer for scene in collect_scenes() for layer in parse_scene(scene)]
    used = {name for layer in layers for name in (layer.name, layer.held)}
    assert {path.stem for path in DRAWINGS_DIRECTORY.iterdir()} - used == set()


@pytest.mark.parametrize("count", range(2, 11))
def test_count_suffix_repeats_the_layer(count):
    assert render_picture(Picture("art", f"spot*{count}")).count(b"<circle") == count


@pytest.mark.parametrize(("adult", "child"), [("man", "boy"), ("woman", "girl")])
def test_adult_figures_are_taller_than_children(adult, child):
    tall, short = (
        render_opacity(build_name).reshape(SIDE_PIXELS, SIDE_PIXELS).any(axis=1).sum()
        for build_name in (adult, child)
    )
    assert tall > 1.2 * short


@pytest.mark.parametrize(
    "scene",
    ["unicorn", "girl.fly", "../sources", "🐕@1,2", "spot*1", "spot*11", "o:é", '<a href="x">'],
)
def test_invalid_scene_is_rejected(scene):
    with pytest.raises(ValueError, match="“"):
        render_picture(Picture("art", scene))


def test_the_contact_sheet_has_every_picture():
    shown = set(re.findall('title="(.*?)"', "".join(generate_contact_sheet())))
    covers = {lesson.cover.source for course in get_builtin_courses() for lesson in course.lessons}
    assert shown >= collect_scenes() - covers
