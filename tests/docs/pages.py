"""Read a Markdown page: its examples, its links and its anchors."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A fenced block or a picture, with the comment above it if there is one; or a comment alone.
PIECE = re.compile(
    r"""^[ ]*<!--[ ]test:[ ]setup\n(?P<hidden>.*?)^[ ]*-->$
      | (?:^[ ]*<!--[ ]test:[ ](?P<mark>[^\n]*?)[ ]-->\n)?
        ^[ >]*(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n(?P<text>.*?)^[ >]*(?P=fence)$
      | ^[ ]*<!--[ ]test:[ ](?P<picture>picture[ ][^\n]*?)[ ]-->\n
        (?=<img[ ]src="(?P<image>[^"]*)")
      | (?P<stray><!--\s*test\b|^[ >]*(?:```|~~~))""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
LINK = re.compile(r"""\]\(([^)\s]+)\)|(?:src|href)="([^"]+)"|^\[[^]]+\]: (\S+)""", re.MULTILINE)


class Fault(Exception):
    """The page says something that is not so."""


@dataclass(frozen=True)
class Example:
    line: int
    mark: list[str]
    language: str
    text: str


def examples(page: str) -> Iterator[Example]:
    for piece in PIECE.finditer(page):
        line = page.count("\n", 0, piece.start()) + 1
        if piece["hidden"] is not None:
            yield Example(line, ["run"], "sh", textwrap.dedent(piece["hidden"]))
        elif piece["picture"]:
            yield Example(line, piece["picture"].split(), "", piece["image"])
        elif piece["stray"]:
            yield Example(line, ["stray"], "", "")
        else:
            mark = (piece["mark"] or "").split()
            yield Example(line, mark, piece["language"], textwrap.dedent(piece["text"]))


def prose(page: str) -> str:
    """The page without its examples, but with as many lines."""
    return PIECE.sub(lambda piece: "\n" * piece[0].count("\n"), page)


def anchors(page: str) -> set[str]:
    """As GitHub names headings: a second of the same name ends in -1."""
    found: set[str] = set()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        words = re.sub(r"\]\([^)]*\)", "", heading).lower()
        anchor = name = re.sub(r"[^\w\- ]", "", words).replace(" ", "-")
        repeats = 0
        while anchor in found:
            repeats += 1
            anchor = f"{name}-{repeats}"
        found.add(anchor)
    return found


def broken_links(path: Path) -> Iterator[str]:
    text = re.sub(r"`[^`\n]*`", "", prose(path.read_text("utf-8")))
    for link in LINK.finditer(text):
        address = link[1] or link[2] or link[3]
        if re.match(r"\w+:", address):
            continue
        name, _, anchor = address.partition("#")
        target = path.parent / name if name else path
        line = text.count("\n", 0, link.start()) + 1
        if not target.exists():
            yield f"{path}:{line}: there is no {name}"
        elif anchor and (target.is_dir() or anchor not in anchors(target.read_text("utf-8"))):
            yield f"{path}:{line}: there is no heading for {address}"
