import re

from tests.support.paths import CHECKOUT
from tests.support.references import render_references

SOURCE_PATH = re.compile(
    r"`((?:desktop|teacher|perception|resources|keenly_common|installer|tests)/[\w/.]+)`"
)


def test_the_references_match_the_code():
    for path, text in render_references().items():
        assert path.read_text(encoding="utf-8") == text, "run python -m tests.support.references"


def test_source_paths_in_the_docs_exist():
    pages = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")]
    paths = {path for page in pages for path in SOURCE_PATH.findall(page.read_text("utf-8"))}
    assert paths
    assert [path for path in sorted(paths) if not (CHECKOUT / path).exists()] == []
