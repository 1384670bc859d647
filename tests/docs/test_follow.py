"""A page that has drifted must fail."""

import tempfile
import unittest
from pathlib import Path

import likeness
from follow import follow
from pages import Fault
from reader import CHECKOUT


def block(mark: str, text: str, language: str = "console") -> str:
    return f"<!-- test: {mark} -->\n```{language}\n{text}\n```\n"


TRUE = [
    block("run", "$ echo a  1.0000000001 b\na 1.0 ..."),
    block("run", "$ seq 5\n1\n...\n5\n$ echo \\\n  two\ntwo"),
    block("run timed", "$ echo 0.25 s, x=2.5\n0.75 s, x=2.5"),
    block("run status=2", "$ true\n$ exit 2"),
    "<!-- test: setup\nmkdir in; cd in; name=a\n-->\n"
    + block("file a", "one")
    + block("append a", "two")
    + block("run", "$ cat ../in/$name\none\ntwo"),
    block("from tests/docs/pages.py", "import re\n...\nclass Fault(Exception):"),
    block("config", "constants = { steps = 3; };"),
    block("file r", '{"a": [{"b": 1}], "c": 2}') + block("keys r", '{"a": [{"b": 7}]}'),
    "# A `b`, c\n# A `b`, c\n[one](#a-b-c) [two](page.md#a-b-c-1) `[code](none)`\n",
]

FALSE = [
    "```\nno mark\n```\n",
    "<!-- test: run -->\n\nno block\n",
    "```\nno end\n",
    block("skip", "no reason"),
    block("run quickly", "$ true"),
    block("run", "no command"),
    block("run", "false\ntrue", "sh"),
    block("run", "false | cat", "sh"),
    block("run status=2", "$ true"),
    block("run", "$ echo unsaid"),
    block("run", "$ echo 1.00001\n1.0"),
    block("run", "$ echo 10000000001\n10000000000"),
    block("run timed", "$ echo x=1.5,2.5\nx=1.5,2.6"),
    block("run timed", "$ echo 3 calls\n4 calls"),
    block("from tests/docs/pages.py", "import re\nclass Fault(Exception):"),
    block("config", "constants = { steps = 3; }; feilds = {};"),
    block("file r", '{"a": {"b": 1, "new": 2}}') + block("keys r", '{"a": {"b": 1}}'),
    "[gone](other.md)\n",
    "# Here\n[gone](#there)\n",
    '<img src="gone.png">\n',
]


def faults(text: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.md")
        page.write_text(text, "utf-8")
        return follow(page).faults


class Following(unittest.TestCase):
    def test_true_pages_pass(self) -> None:
        for text in TRUE:
            with self.subTest(text):
                self.assertEqual(faults(text), [])

    def test_false_pages_fail(self) -> None:
        for text in FALSE:
            with self.subTest(text):
                self.assertEqual(len(faults(text)), 1)

    def test_another_picture_of_the_same_size_fails(self) -> None:
        heat, cg = (
            (CHECKOUT / "examples" / name / "picture.png").read_bytes() for name in ("heat", "cg")
        )
        likeness.check_picture(heat, heat)
        self.assertRaises(Fault, likeness.check_picture, heat, cg)


if __name__ == "__main__":
    unittest.main()
