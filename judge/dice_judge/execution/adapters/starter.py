"""Stands in for a driver inside the sandbox: starts a whole program once for each request, and says how it went.

docs/architecture.md describes the protocol. The program gets neither of the judge's two channels.
"""

import os
import select
import sys
from time import perf_counter_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import BinaryIO

    # This takes the program's three standard descriptors and its arguments, and returns its id.
    Start = Callable[[list[int], list[str]], int]

REQUESTS = 3
REPLIES = 4
FAR_MORE_THAN_AN_ANSWER = max(8 * 2**20, 4 * int(os.environ["DICE_JUDGE_MAX_ITEMS"]))
MAX_PRINTED = int(os.environ.get("DICE_JUDGE_MAX_PRINTED", FAR_MORE_THAN_AN_ANSWER))  # This many bytes may be piped.
FILE_COUNTS = "DICE_JUDGE_FILE_COUNTS" in os.environ  # Those that go to the output file then count as well.
BYTES_AT_ONCE = 2**16
KEPT_ERRORS = 4096  # This much is kept of each end of standard error.
RESET_SIGNALS = (13, 25)  # Python ignores SIGPIPE and SIGXFSZ, and a program would inherit that.
WAIT_SECONDS = 0.02
OUTPUT_FILE = "dice_judge_output"  # execution/adapters/on_files.py knows this name too.
NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_APPEND
PIPE = os.environ.get("DICE_JUDGE_PIPE")  # In a dialogue, the program prints into this named pipe.
COPY_OF_INPUT = os.environ.get("DICE_JUDGE_COPY_OF_INPUT")  # running/watching.py may ask for a file of this name.


def spawn(command: "list[str]", descriptors: "list[int]") -> int:
    actions = [(os.POSIX_SPAWN_DUP2, fd, number) for number, fd in enumerate(descriptors)]
    return os.posix_spawn(command[0], command, ENVIRONMENT, file_actions=actions, setsigdef=RESET_SIGNALS)


def input_file(pieces: "Iterator[str]") -> int:
    """It is a real file, which a program may map or seek in, but it has no name."""
    fd = os.open("input", os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600)
    os.unlink("input")
    for piece in pieces:
        os.write(fd, bytes.fromhex(piece))
    os.lseek(fd, 0, os.SEEK_SET)
    return fd


def empty_folder() -> None:
    for entry in list(os.scandir()):
        if entry.is_dir(follow_symlinks=False):
            import shutil

            shutil.rmtree(entry.name, ignore_errors=True)
        else:
            os.unlink(entry.name)


def has_ended(pid: int) -> bool:
    return hasattr(os, "waitid") and bool(os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT))


def read_all(pid: int, pipes: "list[int]") -> "tuple[list[bytearray], int]":
    """What came through each pipe, and how many bytes in all. Of the first, standard error, only the ends are kept.

    It stops once that is too much. A child of the program may keep the pipes open.
    """
    printed = {fd: bytearray() for fd in pipes}
    open_pipes = list(pipes)
    is_over = False
    count = 0
    while open_pipes and count <= MAX_PRINTED:
        ready, _, _ = select.select(open_pipes, [], [], 0 if is_over else WAIT_SECONDS)
        if not ready:
            if is_over:
                break
            is_over = has_ended(pid)
        for fd in ready:
            data = os.read(fd, BYTES_AT_ONCE)
            printed[fd] += data
            count += len(data)
            if not data:
                open_pipes.remove(fd)
        del printed[pipes[0]][KEPT_ERRORS:-KEPT_ERRORS]
    return list(printed.values()), count


def pieces_of_line(first: bytes, requests: "BinaryIO") -> "Iterator[str]":
    """Each but the last has an even length."""
    piece = first
    while piece and not piece.endswith(b"\n"):
        yield (piece + requests.read(len(piece) % 2)).decode()
        piece = requests.readline(BYTES_AT_ONCE)
    yield piece.decode()


def run(start: "Start", first: bytes, requests: "BinaryIO") -> "Iterator[str]":
    """`first` starts the request. Both it and the reply go in pieces, since our memory counts against the program."""
    empty_folder()
    errors, its_errors = os.pipe()
    pipes = [errors]
    request = pieces_of_line(first.removeprefix(b"@"), requests)
    if first.startswith(b"@"):
        path, *arguments = map(os.fsdecode, bytes.fromhex("".join(request)).split(b"\0"))
        its_input = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # A named pipe may have no writer yet, or any more.
        os.set_blocking(its_input, True)
        its_output = os.open(PIPE, os.O_WRONLY) if PIPE else os.open(OUTPUT_FILE, NEW_FILE, 0o600)
    else:
        arguments = []
        its_input = input_file(request)
        output, its_output = os.pipe()
        pipes.append(output)
    if COPY_OF_INPUT:
        with open(COPY_OF_INPUT, "xb") as copy:
            copy.write(os.pread(its_input, os.fstat(its_input).st_size, 0))
    started = perf_counter_ns()
    pid = start([its_input, its_output, its_errors], arguments)
    for fd in (its_output, its_errors):
        os.close(fd)
    printed, count = read_all(pid, pipes)
    if count > MAX_PRINTED:
        yield "O"  # The judge ends this process, and the program with it.
        return
    _, status, used = os.wait4(pid, 0)
    elapsed = perf_counter_ns() - started
    position = 0 if PIPE else os.lseek(its_input, 0, os.SEEK_CUR)
    for fd in (its_input, *pipes):
        os.close(fd)
    if FILE_COUNTS and os.path.isfile(OUTPUT_FILE) and count + os.path.getsize(OUTPUT_FILE) > MAX_PRINTED:
        yield "O"
        return
    complaint = printed[0]
    answer = printed[1] if printed[1:] else b""
    # The program inherits this process's peak, so no figure is below about 8 MB.
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = round(1e9 * (used.ru_utime + used.ru_stime))
    yield f"P {os.waitstatus_to_exitcode(status)} {elapsed} {cpu} {peak} {position} "
    for offset in range(0, len(answer), BYTES_AT_ONCE):
        yield answer[offset : offset + BYTES_AT_ONCE].hex()
    yield f" {complaint.hex()}"


def send(text: str) -> None:
    data = text.encode(errors="backslashreplace")
    while data:
        data = data[os.write(REPLIES, data) :]


def serve(command: "list[str]", load: "Callable[[], str]" = lambda: "K", fork: "Start | None" = None) -> None:
    """`fork` is a quicker way to start the program. A benchmark does not use it."""

    def start(descriptors: "list[int]", arguments: "list[str]") -> int:
        return spawn([*command, *arguments], descriptors)

    os.set_inheritable(REQUESTS, False)
    os.set_inheritable(REPLIES, False)
    os.write(REPLIES, b"ready\n")
    requests = os.fdopen(REQUESTS, "rb", closefd=False)  # In a fork, the program may come to own that number.
    while line := requests.readline(BYTES_AT_ONCE):
        tag, mode, *text = line.split(b" ", 2)
        way = start if fork is None or mode.startswith(b"B") else fork
        unsent = f"{tag.decode()} "
        for piece in [load()] if mode.startswith(b"L") else run(way, text[0], requests):
            unsent += piece
            if len(unsent) > BYTES_AT_ONCE:
                send(unsent)
                unsent = ""
        send(f"{unsent}\n")


ENVIRONMENT = dict(os.environ)

if __name__ == "__main__":
    serve(sys.argv[1:])
