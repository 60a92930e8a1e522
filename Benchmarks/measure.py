"""Ways to run a program and measure it, and to print what was measured."""

import os
import pty
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

Samples = list[float]


def seconds(command: Sequence[str], stdin: bytes = b"") -> float:
    """The time of the whole process. One that fails stops the benchmark."""
    start = time.perf_counter()
    result = subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"{command} failed: {result.stderr.decode()}")
    return time.perf_counter() - start


def seconds_and_megabytes(command: Sequence[str]) -> tuple[float, float]:
    """GNU time gives the peak: a child of Python would start from Python's own."""
    took = seconds(["/usr/bin/time", "-f", "%M", "-o", "peak", *command])
    return took, int(Path("peak").read_text()) / 1024


@contextmanager
def on_terminal(command: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yields the process id and the other end of its terminal."""
    pid, terminal = pty.fork()
    if pid == 0:
        os.execvp(command[0], list(command))
    try:
        yield pid, terminal
    finally:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        os.close(terminal)


def wait_for(terminal: int, *texts: str) -> None:
    """Waits until each text has appeared after the one before."""
    seen = b""
    for text in texts:
        while text.encode() not in seen:
            seen += os.read(terminal, 65536)
        seen = seen.partition(text.encode())[2]


def seconds_to_prompt(command: Sequence[str], prompt: str) -> float:
    start = time.perf_counter()
    with on_terminal(command) as (_, terminal):
        wait_for(terminal, prompt)
        return time.perf_counter() - start


def processor_seconds(pid: int) -> float:
    """What a process and all its threads, ended ones too, have used."""
    return time.clock_gettime(~pid << 3 | 2)


def in_turn(rounds: int, jobs: Mapping[str, Callable[[], float]]) -> dict[str, Samples]:
    """Takes turns, so that a noisy moment hits every side. One round warms up."""
    results: dict[str, Samples] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            results[name].append(job())
    return {name: samples[1:] for name, samples in results.items()}


def show(title: str, results: Mapping[str, Samples], unit: str, scale: float = 1) -> None:
    print(f"\n{title}")
    for name, samples in results.items():
        low, middle, high = (f(samples) * scale for f in (min, statistics.median, max))
        print(f"  {name:<22}{middle:>10.2f} {unit}  ({low:.2f} to {high:.2f})")


def ratio(results: Mapping[str, Samples]) -> float:
    """The first median over the second."""
    first, second, *_ = (statistics.median(samples) for samples in results.values())
    return first / second


def judge(what: str, value: float, *, at_most: float = 0, at_least: float = 0) -> None:
    is_met = value >= at_least if at_least else value <= at_most
    target = f"at least {at_least}" if at_least else f"at most {at_most}"
    print(f"  {what} {value:.3f}, target {target}: {'met' if is_met else 'MISSED'}", flush=True)
