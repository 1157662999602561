"""A Kattis problem package, in the legacy format or that of 2025-09. What the judge cannot do is refused by name."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ....decoding import file_text
from ....files import read_bounded
from ....model import JudgeError
from ....text import suggest
from ...base import MEGABYTES, SECONDS, Limits
from ...types import DOUBLE, INT
from ...yaml_nodes import MAX_BYTES, Node
from ..file_problem import ANY_NAME, SECRET, FileProblem, TimeRule, entries_of, files_in, refuse_unread_settings
from ..tokens import Spacing, TokenChecker, TokenRule
from .data import read_data
from .jury import read_jury
from .settings import LANGUAGES, NAME, Settings, given_in, known_in, number, unsupported, words_of, yaml_at

_LEGACY = ("legacy", "legacy-icpc")
_CURRENT = ("2025-09", "2025-09-draft", "2023-07", "2023-07-draft", "draft")
_OUR_KEYS = {"format", "class", "function", "params"}
# These are the keys of every version of the format.
_KEYS = (
    "problem_format_version type name uuid version author credits source source_url license rights_owner embargo_until "
    "limits keywords languages libraries allow_file_writing constants validation validator_flags grading scoring"
)
_LIMIT_KEYS = (
    "time_limit time_multipliers time_multiplier time_safety_margin time_resolution memory output code "
    "compilation_time compilation_memory validation_time validation_memory validation_output validation_passes"
)
_SETTINGS_FILES = ("problem.yaml", "domjudge-problem.ini", ".timelimit")
_USUAL_MEGABYTES = 2048  # The format calls this the typical default.
_INTERACTIVE = "interactive"
_UNSUPPORTED_KINDS = {
    "multi-pass": "multi-pass problems",
    "submit-answer": "submit-answer problems",
    "score": "scores from a validator",
}
_UNSUPPORTED_FOLDERS = {"include": "included files", "static_validator": "static validators"}
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}
_CASE_SENSITIVE = "case_sensitive"
_SPACE_SENSITIVE = "space_change_sensitive"
# A kit has these three flags besides the format's own.
_LINE_SENSITIVE = "line_sensitive"
_EXACT_WHOLE_NUMBERS = "exact_whole_numbers"
LACKS_VALIDATOR = "lacks_validator"


def is_package(folder: Path) -> bool:
    """For a folder that has a package's `data` or statement."""
    if not (folder / "problem.yaml").exists():
        return any((folder / "data" / group).is_dir() for group in ("sample", "secret"))
    return _OUR_KEYS.isdisjoint(yaml_at(folder / "problem.yaml").mapping("the problem"))


def read_package(folder: Path) -> FileProblem:
    root = yaml_at(folder / "problem.yaml")
    is_legacy = _is_legacy(given_in(root, "the problem").get("problem_format_version"))
    fields = known_in(root, "the problem", _KEYS)
    if not (folder / "problem.yaml").exists():
        refuse_unread_settings(folder, read=_SETTINGS_FILES)
    # A kit has no secret data, and its cases keep the names that they had in a plain folder.
    names = NAME if (folder / "data" / SECRET).exists() else ANY_NAME
    ini = _domjudge_settings(folder / "domjudge-problem.ini")
    _refuse_the_unsupported(folder, fields, ini)
    constants = _constants(fields.get("constants"))
    data = read_data(folder, is_legacy, "scoring" in words_of(fields.get("type")), constants, names)

    problem = FileProblem(folder, data.suite)
    problem.constants = constants
    problem.names = names
    problem.downloads = data.downloads
    problem.points = data.points
    problem.validators = _validators(folder, fields.get("validation"))
    problem.has_interactive_validator = any(_INTERACTIVE in words_of(fields.get(key)) for key in ("type", "validation"))
    if problem.is_interactive and len(problem.validators) != 1:
        raise root.error("an interactive problem needs exactly one output validator")
    flags = words_of(fields.get("validator_flags"))
    problem.usual_arguments = [*flags, *data.usual_arguments]
    problem.own_arguments = {request: [*flags, *own] for request, own in data.arguments.items()}
    if not problem.validators:
        problem.checker = _default_validator(problem)
    problem.jury = read_jury(folder / "submissions", is_legacy)

    limits = known_in(fields.get("limits"), "limits", _LIMIT_KEYS)
    seconds = limits.get("time_limit") or ini.get("timelimit") or _text_at(folder / ".timelimit")
    problem.limits = _limits(problem.limits, limits, seconds, fields.get("languages"))
    time_rule = _time_rule(limits, is_legacy)
    problem.time_rule = None if seconds else time_rule
    present = filter(Path.exists, map(folder.joinpath, (*_SETTINGS_FILES, "output_validator", "output_validators")))
    problem.settings = [*(file for path in present for file in files_in(path, names)), *data.settings]
    return problem


def _is_legacy(node: Node | None) -> bool:
    version = node.text("problem_format_version") if node else _LEGACY[0]
    if node and version not in (*_LEGACY, *_CURRENT):
        raise unsupported(node, f"format versions other than {_LEGACY[0]} and {_CURRENT[0]}")
    return version in _LEGACY


def _refuse_the_unsupported(folder: Path, fields: Settings, ini: Settings) -> None:
    for key, known in (
        ("type", ("pass-fail", "scoring", _INTERACTIVE)),
        ("validation", ("default", "custom", _INTERACTIVE)),
    ):
        for word in words_of(fields.get(key)):
            if word in _UNSUPPORTED_KINDS:
                raise unsupported(fields[key], _UNSUPPORTED_KINDS[word])
            if word not in known:
                raise fields[key].error(f"{key} must be {' or '.join(known)}, not `{word}`")
    for key in ("grading", "scoring"):
        objective = known_in(fields.get(key), key, "objective show_test_data_groups").get("objective")
        if objective and objective.content != "max":
            raise unsupported(objective, "scores that are to be minimised")
    for key in ("special_run", "special_compare"):
        if key in ini:
            raise unsupported(ini[key], f"DOMjudge's {key} scripts")
    for name, what in _UNSUPPORTED_FOLDERS.items():
        if (folder / name).is_dir() and entries_of(folder / name, NAME):
            raise unsupported(folder / name, what)


def _text_at(path: Path) -> Node | None:
    return Node(str(path), 1, file_text(read_bounded(path, MAX_BYTES)).strip()) if path.exists() else None


def _domjudge_settings(path: Path) -> Settings:
    file = _text_at(path)
    if file is None:
        return {}
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=(";",))
    try:
        parser.read_string(f"[DEFAULT]\n{file.content}")
    except configparser.Error as error:
        raise JudgeError(f"{path}: each line must be `key = value`") from error
    values = {key: value.strip("'\"") for section in parser.values() for key, value in section.items()}
    for key in values.keys() - {"timelimit"}:
        if suggest(key, ["timelimit"]):
            raise JudgeError(f"{path}: unknown key `{key}`; did you mean `timelimit`?")
    return {key: replace(file, content=value) for key, value in values.items() if value}


def _constants(node: Node | None) -> dict[str, str]:
    """Each is under what stands between the braces."""
    constants = {}
    for name, field in given_in(node, "constants").items():
        variants = field.content if isinstance(field.content, dict) else {"value": field}
        for variant, value in variants.items():
            constants[f"{name}.{variant}"] = value.text(name)
        constants[name] = constants.get(f"{name}.value", "")
    return constants


def _validators(folder: Path, validation: Node | None) -> list[Path]:
    programs = []
    if (folder / "output_validator").is_dir():
        programs.append(folder / "output_validator")
    elif (folder / "output_validators").is_dir():
        programs += [path for path in entries_of(folder / "output_validators", NAME) if not _only_goes_along(path)]
    is_custom = "custom" in words_of(validation)
    if validation and is_custom and not programs:
        raise validation.error("validation is custom, but output_validators/ holds no program")
    if programs and not is_custom and (validation or programs[0].parent != folder):
        raise JudgeError(
            f"{programs[0]}: it needs a problem.yaml that says `validation: custom`; add that, or remove this"
        )
    for program in programs:
        for script in (*program.glob("**/build"), *program.glob("**/run")):
            if script.is_file():
                raise unsupported(script, "validators with build or run scripts")
    return programs


def _only_goes_along(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in (".h", ".hpp", ".md", ".txt")


def _default_validator(problem: FileProblem) -> TokenChecker:
    distinct = {tuple(arguments) for arguments in (problem.usual_arguments, *problem.own_arguments.values())}
    rules = {arguments: _rule(problem.folder, arguments) for arguments in distinct}
    own_rules = {request: rules[tuple(arguments)] for request, arguments in problem.own_arguments.items()}
    lacks_validator = any(LACKS_VALIDATOR in arguments for arguments in distinct)
    return TokenChecker(rules[tuple(problem.usual_arguments)], own_rules, lacks_validator)


def _rule(folder: Path, arguments: Sequence[str]) -> TokenRule:
    tolerances = {}
    words = iter(arguments)
    for word in words:
        if word in _TOLERANCES:
            tolerance = DOUBLE.from_text(next(words, ""))
            if tolerance is None or not tolerance >= 0:
                raise JudgeError(f"{folder}: the validator's flag {word} needs a number after it, of 0 or more")
            tolerances.update(dict.fromkeys(_TOLERANCES[word], tolerance))
        elif word not in (_CASE_SENSITIVE, _SPACE_SENSITIVE, _LINE_SENSITIVE, _EXACT_WHOLE_NUMBERS, LACKS_VALIDATOR):
            raise JudgeError(f"{folder}: the default validator has no flag `{word}`")
    spacing = Spacing.LINES if _LINE_SENSITIVE in arguments else Spacing.WORDS
    return TokenRule(
        ignores_case=_CASE_SENSITIVE not in arguments,
        spacing=Spacing.EXACT if _SPACE_SENSITIVE in arguments else spacing,
        absolute=tolerances.get("absolute"),
        relative=tolerances.get("relative"),
        has_kattis_tolerance=_EXACT_WHOLE_NUMBERS not in arguments,
    )


def flags_for(rule: TokenRule) -> list[str]:
    """Those that give this rule."""
    switches = {
        _CASE_SENSITIVE: not rule.ignores_case,
        _SPACE_SENSITIVE: rule.spacing is Spacing.EXACT,
        _LINE_SENSITIVE: rule.spacing is Spacing.LINES,
        _EXACT_WHOLE_NUMBERS: rule.has_tolerance and not rule.has_kattis_tolerance,
    }
    flags = [flag for flag, is_set in switches.items() if is_set]
    for name, tolerance in (("absolute", rule.absolute), ("relative", rule.relative)):
        if tolerance is not None:
            flags += [f"float_{name}_tolerance", repr(tolerance)]
    return flags


def metadata_for(problem: FileProblem) -> dict[str, object]:
    """A problem.yaml that gives these limits."""
    limits = problem.limits
    stated = {"time_limit": limits.seconds, "memory": limits.megabytes, "output": limits.output_megabytes}
    if limits.source_bytes:
        stated["code"] = limits.source_bytes // 1024
    metadata: dict[str, object] = {"problem_format_version": _CURRENT[0], "name": problem.name, "limits": stated}
    if limits.languages:
        metadata["languages"] = [code for code, name in LANGUAGES.items() if name in limits.languages]
    return metadata


def _limits(usual: Limits, stated: Settings, seconds: Node | None, languages: Node | None) -> Limits:
    def whole(key: str, lowest: int, highest: int) -> int | None:
        return INT.between(lowest, highest).parse_legal(stated[key], key) if key in stated else None

    codes = words_of(languages)
    allowed = [LANGUAGES[code] for code in codes if code in LANGUAGES]
    if languages and not allowed and codes != ["all"]:
        raise unsupported(languages, f"the languages {', '.join(codes)}")
    return Limits(
        seconds=number(seconds, "the time limit", usual.seconds, *SECONDS),
        megabytes=whole("memory", *MEGABYTES) or _USUAL_MEGABYTES,
        output_megabytes=whole("output", 1, MEGABYTES[1]) or usual.output_megabytes,
        output_covers_errors=True,
        source_bytes=1024 * (whole("code", 1, 2**20) or 0) or None,
        languages=allowed or None,
    )


def _time_rule(limits: Settings, is_legacy: bool) -> TimeRule:
    multipliers = known_in(limits.get("time_multipliers"), "time_multipliers", "ac_to_time_limit time_limit_to_tle")
    multiplier = multipliers.get("ac_to_time_limit") or limits.get("time_multiplier")
    step = number(limits.get("time_resolution"), "time_resolution", 1, 0.001, SECONDS[1])
    return TimeRule(number(multiplier, "the time multiplier", 5 if is_legacy else 2, 1, 1000), step)
