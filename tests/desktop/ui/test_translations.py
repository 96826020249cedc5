import ast
import re
import shutil
from xml.etree import ElementTree

import pytest

from desktop.ui.translations import TRANSLATIONS_DIRECTORY
from desktop.ui.translations.__main__ import update_catalogue
from tests.support.window_driver import Key

CATALOGUES = sorted(TRANSLATIONS_DIRECTORY.glob("*.ts"))
UPDATE_INSTRUCTIONS = (
    "run `python -m desktop.ui.translations`, fill in the .ts files, and run it again"
)
# `DISPLAY_FUNCTIONS` names the functions whose first argument is displayed to the user or announced
# by a screen reader, and so must be translated.
DISPLAY_FUNCTIONS = {
    *("Label", "Button", "Card", "Switch", "Options", "Dropdown", "Field", "Meter"),
    *("set_title", "show_toast", "ask_question", "set_appearance", "add_next_button"),
    *("create_caption", "setText", "setToolTip"),
    *("setAccessibleName", "setAccessibleDescription", "setPlaceholderText"),
}


def find_first_arguments(functions):
    for path in TRANSLATIONS_DIRECTORY.parents[1].rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and node.args:
                name = getattr(node.func, "attr", None) or getattr(node.func, "id", None)
                if name in functions:
                    yield node.args[0]


def read_messages(catalogue):
    for message in ElementTree.parse(catalogue).iter("message"):
        translation = message.find("translation")
        forms = [form.text for form in translation] or [translation.text]
        yield message.findtext("source"), forms, translation.get("type")


@pytest.mark.parametrize("catalogue", CATALOGUES, ids=lambda path: path.stem)
def test_every_string_is_translated_with_its_placeholders_and_compiled(catalogue, tmp_path):
    updated_path = tmp_path / catalogue.name
    shutil.copy(catalogue, updated_path)
    update_catalogue(updated_path)
    for source, forms, unfinished in read_messages(updated_path):
        assert all(forms) and not unfinished, f"{source!r} is untranslated: {UPDATE_INSTRUCTIONS}"
        for form in forms:
            assert set(re.findall(r"{\w*}|%n", form)) == set(re.findall(r"{\w*}|%n", source))
    assert (
        updated_path.with_suffix(".qm").read_bytes() == catalogue.with_suffix(".qm").read_bytes()
    ), UPDATE_INSTRUCTIONS


def test_lupdate_extracts_every_string():
    """Qt's `lupdate` silently skips some `tr` calls, such as those inside f-strings, which would
    leave their text untranslated.
    """
    written = {
        argument.value
        for argument in find_first_arguments({"tr"})
        if isinstance(argument, ast.Constant)
    }
    extracted = {
        source
        for catalogue in TRANSLATIONS_DIRECTORY.glob("*_es.ts")
        for source, *_ in read_messages(catalogue)
    }
    assert written - extracted == set()


def test_no_displayed_text_bypasses_translation():
    literals = [
        node.value
        for argument in find_first_arguments(DISPLAY_FUNCTIONS)
        for node in (argument.values if isinstance(argument, ast.JoinedStr) else [argument])
        if isinstance(node, ast.Constant)
    ]
    literals_with_letters = [text for text in literals if re.search("[A-Za-z]", str(text))]
    assert [text for text in literals_with_letters if not text.startswith("keenly ")] == []


def test_interface_language_follows_the_profile_and_resets_on_sign_out(launch_app):
    driver = launch_app()
    driver.type_text("Ana")
    driver.tab_to("Which language do you speak?")
    driver.press_keys(Key.Key_Down)
    assert "¿Cómo te llamas?" in driver.get_text()
    driver.click_button("¡Vamos!")
    assert "¡Hola, Ana!" in driver.get_text()
    driver.start_lesson()
    driver.click_button("Traducción")
    assert driver.screen.word.entry.meanings["es"] in driver.get_text().splitlines()
    driver.window.pop_to_root()
    driver.process_events()
    assert "Who is learning today?" in driver.get_text()
