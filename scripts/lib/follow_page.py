"""Does what a page of the docs tells its reader to do, in the current folder, and checks each output.

Usage: follow_page.py PAGE PROGRAM

A `swift` block whose first line is a path becomes that file. A `diff` block changes the file that it names. In a
`console` block, a line after `$` runs in a shell, and a line after a prompt is typed into PROGRAM in a real terminal.
The other lines must appear in the output, in order. In those lines, `…` stands for any text.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BLOCK = re.compile(r"^```(swift|diff|console)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
INPUT = re.compile(r"^(\$|\S*›|Password:) (.*)\n", re.MULTILINE)


class Terminal:
    """The program, in a tmux server of its own."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.socket = folder / "tmux"
        self.home = folder / "home"

    def tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.socket), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p", "-J", "-S", "-").rstrip()

    def start(self) -> None:
        subprocess.run(["swift", "build", "--quiet", "--product", self.program], check=True)
        variables = ["LC_ALL=C.UTF-8", f"{self.program.upper()}_HOME={self.home}"]
        self.tmux("new-session", "-d", "-c", os.getcwd(), "env", *variables, f".build/debug/{self.program}")
        self.wait_for_prompt(after="")

    def wait_for_prompt(self, after: str) -> str:
        """Returns the screen when the program waits for input again, or an empty text if it has ended."""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            screen = self.screen()
            if screen != after and screen.endswith("to leave."):
                after = screen
                self.tmux("send-keys", "Enter")
            elif screen != after and (screen.endswith(("›", "Password:")) or (after and not screen)):
                return screen
            time.sleep(0.05)
        sys.exit(f"No prompt came after:\n{self.screen()}")

    def enter(self, prompt: str, line: str) -> str:
        if not self.screen():
            self.start()
        before = self.screen()
        if not before.endswith("\n" + prompt):
            sys.exit(f"The prompt is not {prompt} in:\n{before}")
        self.tmux("send-keys", "-l", line + "\r")
        return self.wait_for_prompt(after=before)[len(before) :]


def require_output(command: str, expected: str, output: str) -> None:
    rest = " ".join(output.split())
    for piece in filter(str.strip, re.split("[…\n]", expected)):
        _, found, rest = rest.partition(" ".join(piece.split()))
        if not found:
            sys.exit(f"{command} did not print “{piece}” in the expected place. It printed:\n{output}")


def run_console(block: str, terminal: Terminal) -> None:
    parts = INPUT.split(block)[1:]
    for prompt, line, expected in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        print(prompt, line, flush=True)
        if prompt != "$":
            require_output(line, expected, terminal.enter(prompt, line))
        elif line == f"swift run {terminal.program}":
            terminal.start()
        else:
            result = subprocess.run(f"{line} 2>&1", shell=True, capture_output=True, text=True, check=False)
            output = re.sub(r"\x1b\[[0-9;]*m", "", result.stdout)
            if (result.returncode != 0) != ("error:" in expected):
                sys.exit(f"{line} exited with {result.returncode}:\n{output}")
            require_output(line, expected, output)


def write_file(block: str) -> None:
    first, text = block.split("\n", 1)
    path = Path(first.removeprefix("// "))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def apply_diff(block: str) -> None:
    first, *lines = block.splitlines(keepends=True)
    path = Path(first.removeprefix("--- ").strip())
    old, new = ("".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+")
    text = path.read_text(encoding="utf-8")
    if text.count(old) != 1:
        sys.exit(f"{path} does not have these lines exactly once:\n{old}")
    path.write_text(text.replace(old, new), encoding="utf-8")


def main() -> None:
    page, program = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(program, Path(folder))
        try:
            for kind, block in BLOCK.findall(Path(page).read_text(encoding="utf-8")):
                if kind == "console":
                    run_console(block, terminal)
                else:
                    (write_file if kind == "swift" else apply_diff)(block)
        finally:
            terminal.tmux("kill-server")


if __name__ == "__main__":
    main()
