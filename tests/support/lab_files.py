"""Sample configuration and roster files, and a mutation fuzzer for them."""

import random

from desktop.config import machine_config

LAB_TOML = f"""# Room 4
data_folder = '~/Keenly/{{user}}'
courses = ["ten-words", "Spanish", "unit 1.keenly"]
class_list = 'class.csv'
full_screen = true
sound = false
camera = true
keep_readings_days = 30
instructor_pin = 'scrypt:{"0" * 32}:{"1" * 64}'
"""
ROSTER_CSV = """Name,Class,Student id,Language
Ana López,5B,20417,es
Bo Li,5B,20418,
Zoë O'Neil,6A,20502,French
"""
_FUZZ_TOKENS = (
    *(b'"', b"'", b",", b";", b"\t", b"\n", b"\r", b"=", b"[", b"]", b"{", b"}", b"#", b"\\"),
    *(b"\0", b"\xff", b"\xef\xbb\xbf", b"~x", b"%X%", b"$", b"-1", b"1e999", b"nan", b"true"),
    *(b"9" * 5000, b"[" * 2000, b"," * 3000, b"PK\x03\x04", "²١\u202e".encode(), b"\\ud800"),
)


def write_machine_config(text=""):
    """Write `text` as the machine-wide lab.toml."""
    machine_config.get_system_config_path().write_text(text, encoding="utf-8")


def generate_mutations(text, count, seed=0):
    """Yield `count` random byte-level mutations of `text`."""
    rng = random.Random(seed)
    for _ in range(count):
        data = bytearray(text.encode())
        for _ in range(rng.randint(1, 4)):
            offset = rng.randrange(len(data) + 1)
            token = rng.choice(
                [b"", rng.choice(_FUZZ_TOKENS), rng.randbytes(2), data[offset : offset + 40] * 2]
            )
            data[offset : offset + rng.choice([0, 1, 12])] = token
        yield bytes(data)
