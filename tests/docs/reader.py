"""Do what a page says, as its reader would: in one folder and one shell, from top to bottom."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import likeness
from pages import Example, Fault

CHECKOUT = Path(__file__).resolve().parents[2]
SECONDS_A_COMMAND = 300
# A command in a console block, with its continued lines, and then its output.
PROMPTED = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


class Reader:
    def __init__(self, page: Path, scratch: Path, build: Path) -> None:
        self.page = page
        self.scratch = scratch
        folder = scratch / "yoke"
        shutil.copytree(CHECKOUT / "examples", folder / "examples")
        (folder / "api").symlink_to(CHECKOUT / "api")
        (folder / "build").symlink_to(build)
        self.variables = os.environ | {
            "PWD": str(folder),
            "CHECKOUT": str(CHECKOUT),
            "YOKE_CACHE_DIR": str(scratch / "cache"),
        }

    def follow(self, example: Example) -> None:
        match example.mark:
            case ["run", *options]:
                self.run(example, options)
            case ["file", name]:
                self.write(name, "w", example.text)
            case ["append", name]:
                self.write(name, "a", example.text)
            case ["config", *files]:
                self.load(example.text, files or [str(CHECKOUT / "examples/airfoil/case.cfg")])
            case ["from", name]:
                likeness.check_excerpt(example.text, (CHECKOUT / name).read_text("utf-8"))
            case ["keys", name]:
                real = json.loads(self.path(name).read_bytes())
                likeness.check_keys(json.loads(example.text), real)
            case ["picture", name]:
                shown = self.page.parent / example.text
                likeness.check_picture(shown.read_bytes(), self.path(name).read_bytes())
            case ["skip", _, *_]:
                pass
            case ["stray"]:
                raise Fault("this mark is not right above a block, or this block has no end")
            case _:
                raise Fault("a block needs a mark that says how to test it; see docs/testing.md")

    def path(self, name: str) -> Path:
        return Path(self.variables["PWD"], name)

    def write(self, name: str, mode: str, text: str) -> None:
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        with self.path(name).open(mode, encoding="utf-8") as file:
            file.write(text)

    def load(self, config: str, files: list[str]) -> None:
        self.write("fragment.cfg", "w", config)
        self.shell(shlex.join(["yoke", "plan", *files, "fragment.cfg"]), 0)

    def run(self, example: Example, options: list[str]) -> None:
        known = re.fullmatch(r"(timed)? ?(?:status=(\d+))?", " ".join(options))
        if not known:
            raise Fault("`run` takes `timed`, and then `status=N`")
        last_status = int(known[2] or 0)
        if example.language != "console":
            self.shell(example.text, last_status)
            return
        if not example.text.startswith("$ "):
            raise Fault("a console block starts with `$ ` and a command")
        turns = PROMPTED.findall(example.text)
        for number, (command, shown) in enumerate(turns, 1):
            output = self.shell(command, last_status if number == len(turns) else 0)
            likeness.check_output(shown, output, is_timed=bool(known[1]))

    def shell(self, commands: str, status: int) -> str:
        """Each call is a new shell, which takes the variables and the folder of the last."""
        left = self.scratch / "variables"
        keep = shlex.quote(f"env -0 >{shlex.quote(str(left))}")
        # `timeout` ends the whole process group.
        words = ["timeout", str(SECONDS_A_COMMAND), "bash", "-aeo", "pipefail", "-c"]
        done = subprocess.run(
            [*words, f"trap {keep} EXIT; {commands}"],
            cwd=self.variables["PWD"],
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        if done.returncode != status:
            raise Fault(f"status {done.returncode}, not {status}, from\n{commands}\n{done.stdout}")
        pairs = os.fsdecode(left.read_bytes()).split("\0")[:-1]
        self.variables = dict(pair.split("=", 1) for pair in pairs)
        return done.stdout
