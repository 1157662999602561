"""The runner's states, seen from a real program that reports on its own process."""

from contextlib import ExitStack, closing

import pytest

from dice_judge.execution.adapters.adapter import Reset
from dice_judge.execution.running.replies import Kind
from dice_judge.execution.running.runner import Runner
from dice_judge.execution.running.session import Session
from dice_judge.model import CompileError
from support import probe_program

# The answer is the number of calls that this process has seen, unless the argument asks for something else.
COUNTER = """
import mmap, os, sys
vars(sys).setdefault("shared", mmap.mmap(-1, 1))
class Probe:
    def call(self, a):
        sys.calls = getattr(sys, "calls", 0) + 1
        if a[0] == 1 and sys.calls > 1: raise MemoryError
        if a[0] == 2: raise MemoryError
        if a[0] == 3: raise ValueError
        if a[0] == 4 and sys.calls > 1: os.write(4, b"junk ")
        if a[0] == 5: return int(isinstance(a, tuple))
        if a[0] == 6:
            sys.shared[0] += 1
            return sys.shared[0]
        return sys.calls
"""
COUNT, DIE_IF_USED, DIE, RAISE, JUNK_IF_USED, IS_TUPLE, COUNT_WITH_FORKS = (b"1 %d" % number for number in range(7))


@pytest.fixture
def runner_of():
    """Without `forks`, the runner treats the program as it does those in Java, and starts processes instead."""
    with ExitStack() as stack:

        def start(source=COUNTER, forks=True):
            program = stack.enter_context(probe_program(source))
            program.adapter.forks = forks
            return stack.enter_context(closing(Runner(program))), program

        yield start


def seen(replies):
    return [(int(reply.payload) if reply.kind is Kind.VALUE else reply.kind, reply.fresh) for reply in replies]


def test_only_the_first_call_in_a_process_is_fresh_under_the_cheap_reset(runner_of):
    runner, _ = runner_of()
    assert seen(runner.run([COUNT, RAISE, COUNT], Reset.CHEAP)) == [(1, True), (Kind.ERROR, False), (3, False)]
    assert seen(runner.run([], Reset.STRICT)) == []
    assert seen(runner.run([COUNT], Reset.CHEAP)) == [(4, False)]


@pytest.mark.parametrize("reset", [Reset.STRICT, Reset.PROCESS])
def test_forks_come_from_one_process_that_has_made_no_call(runner_of, reset):
    runner, _ = runner_of()
    assert seen(runner.run([COUNT_WITH_FORKS], Reset.CHEAP)) == [(1, True)]
    assert seen(runner.run([COUNT, COUNT, COUNT_WITH_FORKS], reset)) == [(1, True)] * 3
    assert seen(runner.run([COUNT_WITH_FORKS], reset)) == [(2, True)]
    assert seen(runner.run([COUNT_WITH_FORKS], Reset.CHEAP)) == [(3, False)]  # A fork may have left something.


def test_without_forks_only_a_new_process_is_fresh(runner_of):
    runner, _ = runner_of(forks=False)
    assert seen(runner.run([COUNT_WITH_FORKS] * 2, Reset.STRICT)) == [(1, True), (2, False)]
    assert seen(runner.run([COUNT_WITH_FORKS] * 2, Reset.PROCESS)) == [(1, True), (1, True)]
    assert seen(runner.run([COUNT, RAISE], Reset.PROCESS)) == [(1, True), (Kind.ERROR, True)]


def test_a_costly_failure_in_a_used_process_is_tried_again_and_forks_take_over(runner_of):
    runner, _ = runner_of()
    assert seen(runner.run([COUNT, DIE_IF_USED, COUNT], Reset.CHEAP)) == [(1, True)] * 3


def test_without_forks_a_new_process_takes_over(runner_of):
    runner, _ = runner_of(forks=False)
    assert seen(runner.run([COUNT, DIE_IF_USED, COUNT], Reset.CHEAP)) == [(1, True), (1, True), (2, False)]


def test_a_costly_failure_in_a_clean_process_counts_and_costs_one_call(runner_of):
    runner, _ = runner_of()
    assert seen(runner.run([DIE, COUNT, COUNT], Reset.CHEAP)) == [(Kind.MEMORY, True), (1, True), (2, False)]


def test_a_write_to_the_channel_gets_no_second_try(runner_of):
    runner, _ = runner_of()
    assert seen(runner.run([COUNT, JUNK_IF_USED], Reset.CHEAP)) == [(1, True), (Kind.PROTOCOL, True)]


def test_replies_that_were_left_unread_never_answer_later_requests(runner_of):
    runner, _ = runner_of()
    assert seen([next(runner.run([COUNT, RAISE, RAISE], Reset.CHEAP))]) == [(1, True)]
    assert seen(runner.run([COUNT], Reset.CHEAP)) == [(1, True)]


def test_the_array_form_reaches_the_driver(runner_of):
    runner, _ = runner_of()
    assert seen(runner.run([IS_TUPLE], Reset.STRICT)) == [(0, True)]
    assert seen(runner.run([IS_TUPLE], Reset.STRICT, array_form=1)) == [(1, True)]


def test_a_file_that_never_loads_is_a_compile_error_and_one_that_stops_loading_crashes(runner_of):
    runner, program = runner_of()
    assert seen(runner.run([COUNT], Reset.CHEAP)) == [(1, True)]
    runner.close()
    program.build.write("submission", "raise KeyError")
    (reply,) = runner.run([COUNT], Reset.CHEAP)
    assert (reply.kind, reply.fresh, b"loaded once, but not again" in reply.payload) == (Kind.CRASH, True, True)
    with closing(Runner(program)) as another, pytest.raises(CompileError, match="KeyError"):
        list(another.run([COUNT], Reset.CHEAP))


@pytest.mark.parametrize(("forged", "kind"), [("M", Kind.MEMORY), ("E 0 x", Kind.CRASH), ("= 1", Kind.PROTOCOL)])
def test_any_other_end_of_loading_is_a_costly_reply_to_each_call(runner_of, forged, kind):
    forge = f"import os, sys\nos.write(4, sys._getframe(4).f_locals['tag'] + b' {forged}\\n')\nos._exit(0)"
    runner, _ = runner_of(forge)
    assert seen(runner.run([COUNT, COUNT], Reset.CHEAP)) == [(kind, True)] * 2


def test_a_renewed_session_has_a_new_process():
    with probe_program(COUNTER) as program, closing(Session(program)) as session:
        answers = []
        for _ in range(2):
            assert session.await_load().kind is Kind.LOADED
            session.ask_to_call([COUNT_WITH_FORKS] * 2, Reset.NONE, 0)
            answers += [session.receive().payload, session.receive().payload]
            session.renew()
    assert answers == [b"1", b"2", b"1", b"2"]
