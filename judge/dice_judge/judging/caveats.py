"""The notes that say on what terms a verdict was reached."""

from __future__ import annotations

from ..problem.suite import Suite
from .playing import Play
from .trial import Trial

# A class's summary finds the notes by these first words.
OUT_OF_TIME = "Time ran out: "
SLOW_START = "A whole program in this language starts slowly, "
UNSANITIZED = "The sanitizers could not check "
WITH_TUPLES = "Judged with tuples, "


def caveats(play: Play, suite: Suite) -> list[str]:
    notes = _of_trial(play.visible, suite.visible_part)
    if play.hidden:
        notes += [f"{note} This is about the hidden groups." for note in _of_trial(play.hidden, suite.hidden_part)]
    return notes


def _of_trial(trial: Trial, whole_suite: Suite) -> list[str]:
    notes = []
    if len(trial.suite.cases) < len(whole_suite.cases):
        share = f"{len(trial.suite.generated):,} of the {len(whole_suite.generated):,} generated cases"
        notes.append(f"{SLOW_START}so it is judged on the case files and on {share}.")
    if trial.cases_left:
        notes.append(f"After repeated costly failures, {trial.cases_left:,} cases were not run. They count as failed.")
    if trial.excused:
        notes.append(_out_of_time(trial))
    if trial.unsanitized:
        notes.append(f"{UNSANITIZED}{trial.unsanitized:,} cases within the limits. They count as they ran without.")
    if trial.first_try:
        notes.append(_with_tuples(trial.first_try))
    return notes


def _out_of_time(trial: Trial) -> str:
    played = sum(index >= len(trial.suite.written) for index in trial.outcomes)
    budget = f"{trial.caller.program.limits.total_seconds:g} s (limits.total_seconds)"
    return (
        f"{OUT_OF_TIME}it used more than {budget}, so the verdict and the score rest on the case files and on "
        f"{played:,} of the {len(trial.suite.generated):,} generated cases."
    )


def _with_tuples(with_lists: Trial) -> str:
    index = with_lists.first_failure
    assert index is not None
    failure = f"it gets {with_lists.verdict} on the case {with_lists.suite.cases[index].id}"
    return (
        f"{WITH_TUPLES}as TopCoder passed arrays. With lists {failure}. "
        "`tuples: false` in problem.yaml allows only lists."
    )
