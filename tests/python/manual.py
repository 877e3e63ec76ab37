"""The README, the changelog and the pages under docs/, as tests read them."""

import re
import shlex
from pathlib import Path

PROJECT = Path(__file__).parents[2]
README = PROJECT / "README.md"
GETTING_STARTED = PROJECT / "docs/getting-started.md"
DOCS = sorted(PROJECT.glob("docs/*.md"))
PAGES = [README, PROJECT / "CHANGELOG.md", *DOCS]

_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    found = _BLOCK.findall(page.read_text("utf-8"))
    return [text for marked, text in found if marked == language]


def prose(page):
    return _BLOCK.sub("", page.read_text("utf-8"))


def commands(page):
    """The words that follow `attrition` in each of the page's commands."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("attrition ")]


def sections(page):
    """The text under each heading, by the anchor that GitHub gives it."""
    _, *parts = re.split(r"^#+ (.*)$", prose(page), flags=re.MULTILINE)
    anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in parts[::2]]
    return dict(zip(anchors, parts[1::2], strict=True))


def links(text):
    """Each link or picture within the project, as its path and its anchor."""
    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', text)
    return [target.partition("#")[::2] for target in targets if "://" not in target]
