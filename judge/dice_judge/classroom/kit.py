"""The student's copy of a problem: the statement, the stubs, and the visible cases with their answers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ..decoding import file_text
from ..execution.languages import languages
from ..execution.program import stub_for
from ..files import read_bounded
from ..judging.setup import Setup
from ..model import FORMAT, Group, JudgeError
from ..problem.base import GENERATED, Case, family_of
from ..problem.case_files import case_fields
from ..problem.checker import Comparison
from ..problem.homework import FUNCTIONS, OF_THE_WHOLE, Homework
from ..problem.loading import signature_parts
from ..problem.on_files.file_problem import FileProblem, entries_of, files_in, path_of, require_unicode
from ..problem.on_files.kattis import LACKS_VALIDATOR, flags_for, metadata_for
from ..problem.on_files.kattis.data import SAMPLE
from ..problem.on_files.pairing import ANSWER, INPUT, OUTPUT
from ..problem.on_files.tokens import TokenChecker, TokenRule
from ..problem.signature_problem import SignatureProblem
from ..problem.signatures.signature import METHODS, SOLUTION, Signature
from ..problem.yaml_nodes import MAX_BYTES, MAX_NODES, Node, dumped, node_count
from ..text import counted
from .kit_cases import cases_for_kit

MAX_STATEMENT_BYTES = 32 * 2**20
_START = "format: 1\ncases:\n"
_NODES_IN_START = 5
_WIDE = 2**30
_README = """\
# {name}

Start from a file in `stubs/`. With dice-judge installed, run this here:

    dice-judge run stubs/{stub} --problem . --no-bench

`problem.yaml` has the types and the constraints, and `cases/` the cases with their answers.
"""
_README_OF_PACKAGE = """\
# {name}

Write a program that reads standard input and prints the answer. With dice-judge installed, run this here:

    dice-judge run FILE --problem . --no-bench

`problem.yaml` has the limits, and `data/sample/` the cases with their answers.
"""
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")
_GRADED_ON_MORE = "\nYour work may be graded on other cases too, so the score here need not be your grade.\n"
_UNKNOWN = (
    "\nThis problem has several right answers, and one is stored for each case. Errors and time-outs show here, "
    "but another answer gets no verdict.\n"
)


@dataclass
class Kit:
    files: dict[str, str | bytes] = field(default_factory=dict)
    test_files: dict[str, bytes] = field(default_factory=dict)  # Each name has the path of the file to copy.
    notes: list[str] = field(default_factory=list)  # These tell the instructor what it lacks.


def make_kit(setup: Setup) -> Kit:
    if isinstance(setup.problem, FileProblem):
        return _package(setup, setup.problem)
    for option, value in setup.replaced_terms.items():
        raise JudgeError(f"--{option} {value} is for test files; a kit with a signature takes what problem.yaml says")
    return _with_signature(setup)


def _package(setup: Setup, problem: FileProblem) -> Kit:
    """A Kattis package that has only samples. A checker stays behind, since it may hold a solution."""
    if problem.is_interactive:
        raise JudgeError(f"{problem.folder}: an interactive problem has no kit, since its interactor must stay behind")
    kit = Kit()
    checker = problem.checker if isinstance(problem.checker, TokenChecker) else TokenChecker(lacks_validator=True)
    # Of the files that stand in for a sample's own, the format vouches only for a `.out`.
    is_undecided = checker.is_undecided or any(path_of(name).suffix != OUTPUT for name in problem.downloads.values())

    def settings_for(rule: TokenRule) -> str:
        flags = [*flags_for(rule), LACKS_VALIDATOR] if is_undecided else flags_for(rule)
        return yaml.safe_dump({"output_validator_args": flags})

    cases, _, kit.notes = cases_for_kit(setup)
    if not cases:
        raise JudgeError(f"{problem.folder}: it has no samples, and a kit must hold no secret data")
    folder = "data" if all(case.id.startswith(f"{SAMPLE}/") for case in cases) else f"data/{SAMPLE}"
    for case in cases:
        name = f"{folder}/{case.id}"
        for ending, own in ((INPUT, case.request), (ANSWER, case.answer)):
            kit.test_files[name + ending] = problem.downloads.get(own, own)
            if path_of(kit.test_files[name + ending]).is_relative_to(
                problem.folder.absolute()
            ):  # Or the judge made it.
                _refuse_link_out(path_of(kit.test_files[name + ending]), problem.folder)
        require_unicode(case)
        rule = checker.rule_for(case)
        if flags_for(rule) != flags_for(checker.rule):
            kit.files[f"{name}.yaml"] = settings_for(rule)
    kit.files[f"data/{SAMPLE}/test_group.yaml"] = settings_for(checker.rule)
    kit.files["problem.yaml"] = yaml.safe_dump(metadata_for(problem), sort_keys=False)
    attachments = problem.folder / "attachments"
    _add_statement(kit, problem.folder, files_in(attachments, problem.names) if attachments.is_dir() else ())
    readme = _README_OF_PACKAGE.format(name=problem.name)
    kit.files["README.md"] = readme + _GRADED_ON_MORE + (_UNKNOWN if is_undecided else "")
    if is_undecided:
        kit.notes.append("It lacks the checker, so at home an answer other than the stored one gets no verdict.")
    return kit


def _with_signature(setup: Setup) -> Kit:
    kit = Kit()
    problem = setup.problem
    is_program = setup.target.is_program
    parts = signature_parts(problem, "`kit`")
    entries = []
    for part, its_setup in zip(parts, setup.parts, strict=True):
        visible = cases_for_kit(its_setup)
        kit.notes += visible.notes
        written = [case for case in visible.written if family_of(case.group) != GENERATED]
        generated = [case for case in visible.written if family_of(case.group) == GENERATED] + visible.generated
        groups = _add_cases(kit, part.layout.cases, part.signature, written)
        groups |= _add_cases(kit, part.layout.stored, part.signature, generated)
        if not groups:
            advice = f"add a group to {part.target.name} that is not hidden"
            raise JudgeError(f"{problem.folder}: no visible case fits in a kit; {advice}")
        entries.append(
            _problem_fields(
                part, [one for one in its_setup.load_suite().groups.values() if one.name in groups], is_program
            )
        )
    fields = _with_several(problem, entries) if isinstance(problem, Homework) else entries[0]
    kit.files["problem.yaml"] = yaml.serialize(_as_yaml(fields, depth=0), Dumper=yaml.BaseDumper, width=_WIDE)
    _add_statement(kit, problem.folder)
    stubs = _add_stubs(kit, problem.name, parts, is_program)

    kit.files |= {f"stubs/{name}": data for name, data in parts[0].signature.supplied}
    python_first = sorted(stubs, key=lambda name: not name.endswith(".py"))
    readme = _README.format(name=problem.name, stub=next(iter(python_first), "FILE")) + _GRADED_ON_MORE
    if any(part.checker.has_own_rule for part in parts):
        readme += _UNKNOWN
        kit.notes.append("It lacks the hook `accepts`, so at home an answer other than the stored one gets no verdict.")
    kit.files["README.md"] = readme
    return kit


def _with_several(problem: Homework, entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Each function gets its own copy of the keys that they shared."""
    shared = {key: entries[0][key] for key in OF_THE_WHOLE if key in entries[0]}
    for entry, weight in zip(entries, problem.weights, strict=True):
        for key in ("format", *shared):
            del entry[key]
        entry["weight"] = repr(weight).removesuffix(".0")
    return {"format": str(FORMAT), "name": problem.name, **shared, FUNCTIONS: entries}


def _add_cases(kit: Kit, folder: str, signature: Signature, cases: list[Case]) -> set[str]:
    """Returns the groups that got a file."""
    written = set()
    for group in dict.fromkeys(case.group for case in cases):
        own = [case for case in cases if case.group == group]
        entries = _entries_that_fit(signature, own)
        if entries:
            kit.files[f"{folder}/{group}.yaml"] = _START + "".join(entries)
            written.add(group)
        if len(entries) < len(own):
            kit.notes.append(
                f"Left out {counted(len(own) - len(entries), 'case')} of {group}, to fit a case file's limits."
            )
    return written


def _entries_that_fit(signature: Signature, cases: Iterable[Case]) -> list[str]:
    """Each is plain ASCII, which no editor or detector of encodings can mistake."""
    entries = []
    bytes_left = MAX_BYTES - len(_START)
    nodes_left = MAX_NODES - _NODES_IN_START
    for case in cases:
        numbers = case.request.count(b" ") + case.answer.count(b" ")
        if numbers > bytes_left:  # This spares the writing of one that cannot fit.
            continue
        fields = case_fields(signature, case)
        entry = dumped([fields])
        nodes = node_count(fields)
        if len(entry) <= bytes_left and nodes <= nodes_left:
            entries.append(entry)
            bytes_left -= len(entry)
            nodes_left -= nodes
    return entries


def _problem_fields(problem: SignatureProblem, groups: Sequence[Group], is_program: bool) -> dict[str, Any]:
    """The comments stay behind, since they may speak of hidden cases."""
    fields: dict[str, Any] = _plain(problem.root)
    declared = fields.pop("groups", {})
    fields[GENERATED] = "0"
    if is_program:
        fields["program"] = "true"
    if problem.checker.has_own_rule:
        fields["compare"] = Comparison.UNKNOWN.value
    if problem.spec.has_floor:
        fields["score"] = "achieved"
    fields.pop("grow", None)
    has_weights = any(group.weight for group in groups)
    fields["groups"] = {}
    for group in groups:
        weight = repr(group.weight).removesuffix(".0") if has_weights else "1"
        options = declared.get(group.name)
        if isinstance(options, dict):
            fields["groups"][group.name] = {
                **{key: options[key] for key in options if key != GENERATED},
                "weight": weight,
            }
        else:
            fields["groups"][group.name] = weight
    return fields


def _plain(node: Node) -> Any:
    if isinstance(node.content, dict):
        return {key: _plain(value) for key, value in node.content.items()}
    return list(map(_plain, node.content)) if isinstance(node.content, list) else node.content


def _as_yaml(value: Any, depth: int) -> yaml.Node:
    """Every scalar is text, so the usual dumper would put quotes around each number."""
    is_flow = depth > 1
    if isinstance(value, dict):
        depths = {
            key: -1 if key in (FUNCTIONS, METHODS) and not depth else depth + 1 for key in value
        }  # Each is like a problem.
        pairs = [(_as_yaml(key, depth), _as_yaml(item, depths[key])) for key, item in value.items()]
        return yaml.MappingNode("tag:yaml.org,2002:map", pairs, flow_style=is_flow)
    if isinstance(value, list):
        items = [_as_yaml(item, depth + 1) for item in value]
        return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=is_flow)
    return yaml.ScalarNode("tag:yaml.org,2002:str", value)


def _statement_in(folder: Path) -> list[Path]:
    """A package's statement comes with the pictures that it names. A write-up of the solution may lie beside it."""
    paths = [path for path in entries_of(folder) if path.is_file() and path.stem.lower() == "statement"]
    for statements in filter(Path.is_dir, (folder / "statement", folder / "problem_statement")):
        texts = [path for path in entries_of(statements) if path.name.startswith("problem.") and path.is_file()]
        sources = [file_text(read_bounded(path, MAX_STATEMENT_BYTES)) for path in texts if path.suffix != ".pdf"]
        named = set(re.findall(r"[{(/]([\w-]+)", "".join(sources)))
        pictures = [path for path in files_in(statements) if path.suffix.lower() in _PICTURES and path.stem in named]
        paths += texts + pictures
    return paths


def _add_statement(kit: Kit, folder: Path, attachments: Sequence[Path] = ()) -> None:
    paths = _statement_in(folder)
    for path in (*paths, *attachments):
        _refuse_link_out(path, folder)
        data = read_bounded(path, MAX_STATEMENT_BYTES)
        if len(data) > MAX_STATEMENT_BYTES:
            raise JudgeError(f"{path}: larger than the limit of {MAX_STATEMENT_BYTES // 2**20} MiB")
        kit.files[path.relative_to(folder).as_posix()] = data
    if not paths:
        kit.notes.append("It has no statement, since the problem has no file such as statement.md or statement.pdf.")


def _refuse_link_out(path: Path, folder: Path) -> None:
    """A problem from elsewhere could otherwise put any of the instructor's files into the kit."""
    if not path.resolve().is_relative_to(folder.resolve()):
        raise JudgeError(f"{path}: a link leads out of the problem, to {path.resolve()}; put a copy in its place")


def _add_stubs(kit: Kit, name: str, parts: Sequence[SignatureProblem], is_program: bool) -> list[str]:
    """Returns their names."""
    stubs = {}
    lacking: dict[str, list[str]] = {}  # Each obstacle has the languages that it keeps out.
    for language in languages().values():
        allowed = [part for part in parts if language.name in (part.limits.languages or [language.name])]
        try:
            text = stub_for(language, [part.signature for part in allowed], is_program) if allowed else ""
        except JudgeError as error:
            obstacle = str(error).removeprefix(f"{language.title} cannot express this problem: ")
            lacking.setdefault(obstacle, []).append(language.title)
            continue
        # javac wants a public class in a file of its own name.
        stem = SOLUTION if re.search(rf"\bpublic class {SOLUTION}\b", text) else name
        if text:
            stubs[f"{stem}{language.suffixes[0]}"] = text
    kit.notes += [f"It has no stub in {', '.join(titles)}: {obstacle}." for obstacle, titles in lacking.items()]
    kit.files |= {f"stubs/{file}": text for file, text in stubs.items()}
    return list(stubs)
