"""Hold what a page shows against the real thing. Each check raises Fault if they differ."""

import math
import operator
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import cache

from pages import Fault

NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
GAP = re.compile(r"\.\.\.|(/\*|//|#) \.\.\.( \*/)?")
ROUNDING = 1e-8


def filled_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def lines_fit(shown: list[str], real: list[str], same: Callable[[str, str], bool]) -> bool:
    """A gap in `shown` stands for any number of lines."""

    @cache
    def fit(i: int, j: int) -> bool:
        if i == len(shown):
            return j == len(real)
        if GAP.fullmatch(shown[i]):
            return any(fit(i + 1, rest) for rest in range(j, len(real) + 1))
        return j < len(real) and same(shown[i], real[j]) and fit(i + 1, j + 1)

    return fit(0, 0)


def line_agrees(shown: str, real: str, is_timed: bool) -> bool:
    parts = re.split(rf"(\.\.\.|{NUMBER})", shown)
    pattern = ""
    numbers: list[str | None] = []
    for at, part in enumerate(parts):
        if at % 2 == 0:
            pattern += re.escape(part)
        elif part == "...":
            pattern += ".*"
        else:
            pattern += f"({NUMBER})"
            is_result = re.search(r"\w=\S*$", "".join(parts[:at]))
            numbers.append(None if is_timed and "." in part and not is_result else part)
    found = re.fullmatch(pattern, real)
    return found is not None and all(
        number is None or numbers_agree(number, other)
        for number, other in zip(numbers, found.groups(), strict=True)
    )


def numbers_agree(shown: str, real: str) -> bool:
    if shown.isdigit() and real.isdigit():
        return shown == real
    return math.isclose(float(shown), float(real), rel_tol=ROUNDING)


def check_output(shown: str, real: str, is_timed: bool) -> None:
    if not lines_fit(
        filled_lines(shown), filled_lines(real), lambda a, b: line_agrees(a, b, is_timed)
    ):
        raise Fault(f"the page shows\n{shown}\nbut the output is\n{real}")


def check_excerpt(shown: str, source: str) -> None:
    wanted, real = filled_lines(shown), filled_lines(source)
    if not lines_fit(["...", *wanted, "..."], real, operator.eq):
        lacking = [line for line in wanted if line not in real and not GAP.fullmatch(line)]
        raise Fault(
            f"the file has no line\n{lacking[0]}" if lacking else "the file has more between them"
        )


def key_paths(value: object, above: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, member in value.items():
            yield f"{above}{key}"
            yield from key_paths(member, f"{above}{key}.")
    elif isinstance(value, list):
        for item in value:
            yield from key_paths(item, above)


def check_keys(shown: object, real: object) -> None:
    """Of the top-level keys, the page may show only some."""
    ours = set(key_paths(shown))
    theirs = {path for path in key_paths(real) if path.split(".")[0] in ours}
    if ours != theirs:
        raise Fault(f"only the page or the file has {', '.join(sorted(ours ^ theirs))}")


def png_rows(png: bytes) -> bytes:
    packed = b""
    at = 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            packed += png[at + 8 : at + 8 + size]
        at += size + 12
    return zlib.decompress(packed)


def check_picture(shown: bytes, real: bytes) -> None:
    """Rounding differs between processors, and may tip a few pixels into the next colour."""
    ours, theirs = png_rows(shown), png_rows(real)
    if len(ours) != len(theirs) or sum(map(operator.ne, ours, theirs)) > len(ours) / 1000:
        raise Fault("the page shows another picture than its example draws")
