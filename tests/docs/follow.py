"""Follow the examples of the given pages, and check their links. docs/testing.md has the marks."""

import os
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pages
from reader import Reader


@dataclass
class Outcome:
    passed: int = 0
    skipped: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def follow(page: Path) -> Outcome:
    outcome = Outcome(faults=list(pages.broken_links(page)))
    with tempfile.TemporaryDirectory() as scratch:
        reader = Reader(page, Path(scratch), Path(os.environ.get("BUILD", "build")).resolve())
        for example in pages.examples(page.read_text("utf-8")):
            place = f"{page}:{example.line}"
            try:
                reader.follow(example)
            except (pages.Fault, OSError, ValueError) as fault:
                outcome.faults.append(f"{place}: {fault}")
                continue
            if example.mark[0] == "skip":
                outcome.skipped.append(f"{place}: {' '.join(example.mark[1:])}")
            else:
                outcome.passed += 1
    return outcome


def main(paths: list[Path]) -> int:
    os.umask(0o022)  # Yoke loads no plugin that others could change.
    passed = failed = skipped = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for page, outcome in zip(paths, pool.map(follow, paths), strict=True):
            print(f"{'FAIL' if outcome.faults else 'ok':5} {page}", flush=True)
            for text in outcome.faults + [f"skipped: {why}" for why in outcome.skipped]:
                print(textwrap.indent(text, "      "))
            passed += outcome.passed
            failed += len(outcome.faults)
            skipped += len(outcome.skipped)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main([Path(name) for name in sys.argv[1:]]))
