"""Salted, slow hashes for the instructor's PIN and for picture passwords."""

import hashlib
import hmac
import re
import secrets
import unicodedata

HASH_PATTERN = re.compile(r"scrypt:([0-9a-f]{32}):([0-9a-f]{64})")


def hash_secret(secret: str) -> str:
    """Return `scrypt:SALT:KEY` for `secret`, with a random salt."""
    return _compute_hash(secret, secrets.token_hex(16))


def verify_secret(secret: str, stored_hash: str) -> bool:
    """Return whether `secret` matches `stored_hash`, comparing in constant time."""
    match = HASH_PATTERN.fullmatch(stored_hash)
    return match is not None and hmac.compare_digest(_compute_hash(secret, match[1]), stored_hash)


def _compute_hash(secret: str, salt: str) -> str:
    # NFKC maps an input method's full-width digits to ASCII.
    normalized = unicodedata.normalize("NFKC", secret).strip().encode(errors="replace")
    key = hashlib.scrypt(normalized, salt=bytes.fromhex(salt), n=2**14, r=8, p=1, dklen=32)
    return f"scrypt:{salt}:{key.hex()}"
