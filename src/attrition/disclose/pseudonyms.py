"""Names that say nothing of the real ones to anyone without the key."""

import hashlib
import hmac
import json
import secrets

# With no vowels or digits, a pseudonym never reads as a word or a number.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_LENGTH = 12


class Pseudonyms:
    """A name depends on the key, the column and the value alone, so new values shift no others."""

    def __init__(self, key: str | None) -> None:
        self._secret = _stretched(key) if key else secrets.token_bytes(32)
        self.real_names: dict[str, str] = {}

    def of(self, column: str, value: str) -> str:
        digest = hmac.digest(self._secret, json.dumps([column, value]).encode(), "sha256")
        name = f"{column}-" + "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_LENGTH])
        self.real_names[name] = value
        return name


def _stretched(key: str) -> bytes:
    """Slow, because a reader who knows one name can test guesses at the key."""
    password = key.encode(errors="surrogateescape")
    return hashlib.scrypt(password, salt=b"attrition", n=2**16, r=8, p=1, maxmem=2**27, dklen=32)
