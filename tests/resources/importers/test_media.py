import io
import struct
import zlib

import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from resources.importers.errors import ImportErrorCode, ImportWarningCode, InvalidMediaError
from resources.importers.media.pictures import sanitize_picture
from resources.importers.reading import read_words
from tests.support.import_samples import (
    create_picture,
    create_sound,
    get_error_code,
    get_pairs,
    write_file,
)

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">{}</svg>'


def get_warning_code(data):
    with pytest.raises(InvalidMediaError) as error_info:
        sanitize_picture(data)
    return error_info.value.code


def test_picture_directory_is_imported(tmp_path):
    names = [
        "el_perro.jpg",
        "el perro (2).PNG",
        "gato - cat.png",
        "Food/10 pan.png",
        "Food/2 té.png",
        "oso/IMG_0042.jpg",
    ]
    for shade, name in enumerate(names):
        write_file(tmp_path / name, create_picture((shade * 40, 0, 0)))
    write_file(tmp_path / "El Perro.wav", create_sound())
    for name in ("notes.doc", "broken.png", ".DS_Store", "._gato.png", "lobo.mp3"):
        write_file(tmp_path / name, "junk")
    word_list = read_words([tmp_path])
    assert [(w.text, w.meaning, w.lesson, len(w.pictures)) for w in word_list.words] == [
        ("el perro", "", "", 2),
        ("té", "", "Food", 1),
        ("pan", "", "Food", 1),
        ("gato", "cat", "", 1),
        ("oso", "", "", 1),
    ]
    assert word_list.words[0].recording
    assert {(warning.text, warning.code) for warning in word_list.warnings} == {
        ("notes.doc", ImportWarningCode.OTHER_FILE),
        ("lobo.mp3", ImportWarningCode.OTHER_FILE),
        ("broken.png", ImportWarningCode.BAD_PICTURE),
        ("broken", ImportWarningCode.NO_MEANING),
    }


def test_multiple_paths_are_accepted_only_for_media(tmp_path):
    paths = [
        write_file(tmp_path / f"{name}.png", create_picture(name))
        for name in ("red", "blue", "green")
    ]
    assert get_pairs(read_words(paths[:2])) == [("blue", ""), ("red", "")]
    error_code = get_error_code(tmp_path / "a.csv", lambda first: read_words([*first, paths[0]]))
    assert error_code is ImportErrorCode.SEVERAL_FILES


def test_photo_is_rotated_resized_and_stripped_of_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Where I live"
    sanitized = sanitize_picture(create_picture(size=(3000, 1500), kind="JPEG", exif=exif))
    assert Image.open(io.BytesIO(sanitized)).size == (512, 1024)
    assert b"Where I live" not in sanitized


@pytest.mark.parametrize("image_format", ["PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"])
def test_every_format_is_converted_idempotently_to_png_or_jpeg(image_format):
    sanitized = sanitize_picture(create_picture(kind=image_format))
    assert Image.open(io.BytesIO(sanitized)).format in ("PNG", "JPEG")
    assert sanitize_picture(sanitized) == sanitized


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_oversized_picture_is_rejected_by_header(side):
    data = create_picture()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    huge = data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    assert get_warning_code(huge) is ImportWarningCode.LARGE_MEDIA


def test_svg_external_references_are_removed():
    body = (
        '<image x:href="secret.png"/><style>@import "secret.css";</style><script>secret</script>'
        '<filter><feImage href="secret.png"/></filter><use href="secret.svg#a"/>'
        '<rect id="a" width="5" height="5" style="fill:url(secret.svg#b)"/><use x:href="#a"/>'
    )
    sanitized = sanitize_picture(
        ('<?xml-stylesheet href="secret.css"?>' + SVG.format(body)).encode()
    )
    assert b"secret" not in sanitized
    assert b'<rect id="a" width="5" height="5" /><use xlink:href="#a" />' in sanitized
    assert sanitize_picture(sanitized) == sanitized


def test_svg_with_exponential_or_cyclic_references_is_rejected():
    layers = "".join(f'<g id="g{n + 1}">' + f'<use href="#g{n}"/>' * 10 + "</g>" for n in range(9))
    assert (
        get_warning_code(SVG.format('<rect id="g0"/>' + layers).encode())
        is ImportWarningCode.LARGE_MEDIA
    )
    loop = '<g id="a"><rect/><use href="#a"/></g>'
    assert get_warning_code(SVG.format(loop).encode()) is ImportWarningCode.BAD_PICTURE


@pytest.mark.parametrize("prefix", [b"", b"ID3\3\0\0\0\0\0\0"])
def test_playlist_is_rejected_as_sound(tmp_path, prefix):
    write_file(tmp_path / "a.png", create_picture())
    write_file(tmp_path / "a.mp3", prefix + b"#EXTM3U\nsecret.mp3")
    assert [warning.code for warning in read_words([tmp_path]).warnings] == [
        ImportWarningCode.BAD_SOUND
    ]


def encode_image(image, image_format, **options):
    image.save(output := io.BytesIO(), image_format, **options)
    return output.getvalue()


def test_text_metadata_is_removed_from_small_pictures():
    image, notes = Image.new("RGB", (8, 8)), PngInfo()
    notes.add_text("Author", "Wilhelmina")
    for data in (
        encode_image(image, "PNG", pnginfo=notes),
        encode_image(image, "JPEG", comment="Wilhelmina"),
    ):
        assert b"Wilhelmina" in data and b"Wilhelmina" not in (sanitized := sanitize_picture(data))
        assert sanitize_picture(sanitized) == sanitized


@pytest.mark.parametrize(
    ("image_format", "mode"), [("PNG", "I;16"), ("TIFF", "I;16"), ("TIFF", "I;16B")]
)
def test_16_bit_greyscale_values_are_scaled(image_format, mode):
    scan = encode_image(Image.frombytes(mode, (1100, 8), b"\x64" * 2 * 1100 * 8), image_format)
    assert Image.open(io.BytesIO(sanitize_picture(scan))).convert("L").getextrema() == (100, 100)
