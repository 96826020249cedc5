"""Factories for small files in every importable format."""

import io
import json
import sqlite3
import wave
import zipfile
from compression import zstd
from contextlib import closing
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from PIL import Image

from resources.importers.errors import ImportFileError
from resources.importers.reading import read_words

ANIMALS = [("el perro", "dog"), ("el pájaro", "bird"), ("la araña", "spider, tarantula")]
_OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{_OFFICE}/officeDocument/2006/relationships"


def get_pairs(word_list):
    return [(word.text, word.meaning) for word in word_list.words]


def get_warnings(word_list):
    return [(warning.line, warning.code) for warning in word_list.warnings]


def get_error_code(path, read=read_words):
    with pytest.raises(ImportFileError) as error_info:
        read([path])
    return error_info.value.code


def write_file(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def create_picture(colour="red", size=(8, 8), kind="PNG", **options):
    output = io.BytesIO()
    Image.new("RGB", size, colour).save(output, kind, **options)
    return output.getvalue()


def create_sound(length=80):
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(length))
    return output.getvalue()


def write_archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return path


def write_xlsx(path: Path, sheets, shared="") -> Path:
    """Write a workbook to `path`. Each value of `sheets` is a list of rows, or their raw XML."""

    def format_cell(reference, value):
        if isinstance(value, str):
            return f'<c r="{reference}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{reference}"><v>{value}</v></c>'

    def format_rows(rows):
        return "".join(
            f'<row r="{number}">'
            + "".join(
                format_cell(f"{chr(65 + column)}{number}", v)
                for column, v in enumerate(row)
                if v != ""
            )
            + "</row>"
            for number, row in enumerate(rows, 1)
        )

    main = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
    relations = f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">{{}}</Relationships>'
    relation = f'<Relationship Id="r{{}}" Type="{_RELATION}/{{}}" Target="{{}}"/>'
    names = "".join(f'<sheet name="{n}" sheetId="{i}" r:id="r{i}"/>' for i, n in enumerate(sheets))
    members = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": relations.format(relation.format(0, "officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": f'<workbook {main} xmlns:r="{_RELATION}"><sheets>{names}</sheets>'
        "</workbook>",
        "xl/_rels/workbook.xml.rels": relations.format(
            "".join(
                relation.format(i, "worksheet", f"worksheets/{i}.xml") for i in range(len(sheets))
            )
        ),
        "xl/sharedStrings.xml": f"<sst {main}><si><t>{shared}</t></si></sst>",
    }
    for index, rows in enumerate(sheets.values()):
        data = rows if isinstance(rows, str) else format_rows(rows)
        members[f"xl/worksheets/{index}.xml"] = (
            f"<worksheet {main}><sheetData>{data}</sheetData></worksheet>"
        )
    return write_archive(path, members)


def write_ods(path: Path, rows, repeats=1) -> Path:
    """Write `rows` to `path`, padded to the full sheet size as LibreOffice does."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    padding = '<table:table-cell table:number-columns-repeated="1000"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = "".join(row.format(repeats, "".join(map(cell.format, r)) + padding) for r in rows)
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet">{body}{row.format(1_000_000, padding)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return write_archive(
        path, {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def write_apkg(
    path: Path, notes, fields=("Front", "Back"), media=None, newest=True, decks=None, reviews=()
) -> Path:
    """Write an Anki package to `path`.

    Each of `reviews` is (1-based note number, time in milliseconds, rating, type, ease).
    """
    media, decks = media or {}, decks or ["Deck"] * len(notes)
    deck_ids = {name: index for index, name in enumerate(dict.fromkeys(decks), 1)}
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "CREATE TABLE col (models, decks); CREATE TABLE notes (id INTEGER PRIMARY KEY, mid, "
            "flds); CREATE TABLE cards (id, nid, did, odid, ord, type); CREATE TABLE revlog (cid, "
            "id, ease, type, factor); CREATE TABLE fields (ntid, ord, name); CREATE TABLE decks "
            "(id, name)"
        )
        for key, (note, deck) in enumerate(zip(notes, decks, strict=True), 1):
            database.execute("INSERT INTO notes VALUES (?, 1, ?)", (key, "\x1f".join(note)))
            database.execute(
                "INSERT INTO cards VALUES (?, ?, ?, 0, 0, 2)", (key, key, deck_ids[deck])
            )
        database.executemany("INSERT INTO revlog VALUES (?, ?, ?, ?, ?)", reviews)
        if newest:
            database.execute("INSERT INTO col VALUES ('', '')")
            database.executemany("INSERT INTO fields VALUES (1, ?, ?)", enumerate(fields))
            named = [(key, name.replace("::", "\x1f")) for name, key in deck_ids.items()]
            database.executemany("INSERT INTO decks VALUES (?, ?)", named)
        else:
            models = json.dumps({1: {"flds": [{"name": name} for name in fields]}})
            named = json.dumps({key: {"name": name} for name, key in deck_ids.items()})
            database.execute("INSERT INTO col VALUES (?, ?)", (models, named))
        database.commit()
        collection = database.serialize()
    members = {str(index): data for index, data in enumerate(media.values())}
    if not newest:
        index = json.dumps(dict(enumerate(media)))
        return write_archive(path, {"collection.anki2": collection, "media": index, **members})
    names = [name.encode() for name in media]
    index = b"".join(bytes([10, len(name) + 2, 10, len(name)]) + name for name in names)
    members |= {"collection.anki21b": collection, "media": index}
    packed = {name: zstd.compress(data) for name, data in members.items()}
    return write_archive(path, {"meta": b"\x08\x03", "collection.anki2": b"decoy", **packed})
