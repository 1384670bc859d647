"""Programs whose lines are read as they come, so that they can be timed from outside."""

import shlex
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jobs import Command, Cores, Failure, pinned


class Conversation:
    def __init__(self, command: Command, cores: Cores, folder: Path) -> None:
        self.name = shlex.join(map(str, command))
        self.path = folder
        with open(folder / "err", "w") as err:
            self.child = subprocess.Popen(
                pinned(command, cores),
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=err,
                text=True,
            )

    def say(self, line: str) -> None:
        with suppress(BrokenPipeError):  # `listen` then tells why
            print(line, file=self.child.stdin, flush=True)

    def listen(self) -> str:
        if self.child.stdout and (line := self.child.stdout.readline()):
            return str(line)
        raise self.failure("ended early")

    def finish(self) -> None:
        if self.child.wait() != 0:
            raise self.failure("failed")

    def failure(self, what: str) -> Failure:
        status = self.child.wait()
        errors = (self.path / "err").read_text(errors="replace").rstrip()
        return Failure(f"{self.name} {what}, with status {status}:\n{errors}")


@contextmanager
def conversation(command: Command, cores: Cores, **links: Path) -> Iterator[Conversation]:
    """The program runs in a folder of its own with these links, and is stopped afterwards."""
    with tempfile.TemporaryDirectory() as folder:
        for name, target in links.items():
            Path(folder, name).symlink_to(target)
        talk = Conversation(command, cores, Path(folder))
        try:
            yield talk
        finally:
            talk.child.terminate()
            talk.child.communicate()
