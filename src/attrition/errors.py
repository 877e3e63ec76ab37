"""Mistakes a user can mend, and how they are worded."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A mistake in the settings or the data. The message names the cause and the fix."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence suggesting the nearest known name, or nothing if none is near."""
    nearest = get_close_matches(name, list(known), n=1)
    return f" Did you mean {nearest[0]}?" if nearest else ""
