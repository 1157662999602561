"""Writes code in a submission's language: declarations, calls, and the reading and printing of a whole program."""

from __future__ import annotations

import re
import string
import textwrap
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import field, replace

from ...model import Args, JudgeError
from ...problem.signatures.signature import DOCTEST, Field, Param, Signature
from ...problem.signatures.text_format import InputLine, lines_of, may_hold_space, takes_a_line_each, word_type
from ...problem.types import INT, Array, Char, Notation, String, Text, ValueType
from ...records import record

_DERIVED = ("Count", "Length", "Row", "At")  # A program names further variables after an array, with these endings.


@record
class Template:
    """Source text with `$names` to fill in. The code keeps its line in `inputLine`, and counts with `at`."""

    frame: str  # This is the whole file, with $solution and, on a line of its own, $body.
    notation: Notation
    read_line: str  # This expression gives the next line.
    split: str  # This statement puts $line in `inputLine`, and its words in `inputWords`.
    word_count: str
    parse: Mapping[str, str]  # For each type, this turns $word into a value.
    letter: str  # This gives the char at $index of the line.
    scalar: str  # This declares $name of $type, with $value.
    array: str  # This does so with $count elements of the type $item, each with $value.
    call: str  # This declares `answer` of $type, from $arguments and either $function or $new$callee.
    print_scalar: str  # These two print $value and then $separator. The second does so for each `item` of $array.
    print_array: str
    show: Mapping[str, str] = field(default_factory=dict)  # For a type that needs it, this makes $value printable.
    # These serve arrays of arrays. The first declares $name with $count rows, each of which $body declares as $row.
    rows: str | None = None
    each_row: str | None = None  # This does $body for each $row of $array.
    end_row: str = ""  # This ends the line, where `print_array` does not.
    as_length: str = "$name"  # This turns the int $name into a length.
    length_type: str = INT.name
    array_argument: str = "$name"
    call_for_array: str | None = None  # This is `call`, where a function cannot return an array.

    @property
    def own_names(self) -> set[str]:
        """Those that `main` uses. A variable of the same name would hide them."""
        main = re.split(r"\b(?:def|int|void|function|func|fn) [Mm]ain\b", self.frame)[-1]
        patterns = [value for name, value in vars(self).items() if isinstance(value, str) and name != "frame"]
        code = [main, *patterns, *self.parse.values(), *self.show.values(), *self.notation.type_names.values()]
        return {"answer", "at", "inputLine", "inputWords", *re.findall(r"(?<![\w.$\\{%])[A-Za-z_]\w*", " ".join(code))}


def with_legal_names(signature: Signature, reserved: str, template: Template | None = None) -> Signature:
    """A parameter gets an underscore if the language reserves its name, or a program from the template needs it."""
    taken = set(reserved.split())
    if template:
        taken |= {*template.own_names, *signature.target.names}
        arrays = ["answer", *(param.name for param in signature.params if isinstance(param.type, Array))]
        derived = rf"(?:{'|'.join(arrays)})_*(?:{'|'.join(_DERIVED)})+"
        taken |= {name for name in signature.names if re.fullmatch(derived, name)}
    params: dict[Param, Param] = {}
    for param in signature.params:
        others = {*signature.names, *(renamed.name for renamed in params.values())} - {param.name}
        params[param] = replace(param, name=_unlike(param.name, taken | others))
    lines = tuple(tuple(item._replace(param=params[item.param]) for item in line) for line in signature.input)
    changes = tuple(renamed.name for param, renamed in params.items() if param.name in signature.changes)
    return replace(signature, params=tuple(params.values()), input=lines, changes=changes)


def _unlike(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def whole_program(template: Template, reserved: str, signature: Signature, solution: str) -> str:
    """`solution` defines the class or, in a language without a driver, a function."""
    renamed = with_legal_names(signature, reserved, template)
    variables = dict(zip(signature.names, renamed.names, strict=True))
    statements = [
        *_InputCode(template, variables).of(renamed),
        _calling(template, renamed),
        _printing(template, renamed.returns, "answer"),
    ]
    return _with_body(template.frame, statements, solution=solution.rstrip())


def _with_body(pattern: str | None, statements: list[str], **words: str) -> str:
    if pattern is None:
        raise JudgeError("the judge cannot write the reading and printing of nested arrays in this language")
    indent = pattern.partition("$body")[0].rpartition("\n")[2]
    body = textwrap.indent("\n".join(filter(None, statements)), indent).lstrip()
    return _filled(pattern, body=body, **words)


def _filled(pattern: str, **words: str) -> str:
    return string.Template(pattern).substitute(words)


class _InputCode:
    def __init__(self, template: Template, variables: Mapping[str, str]) -> None:
        self._template = template
        self._variables = variables  # A formula knows each by the name in problem.yaml.
        self._lengths: dict[str, str] = {}  # For each array whose length has been read, this has the variable.
        self._arrays: set[str] = set()  # These have been read.
        self._ints: set[str] = set()  # So have these.

    def of(self, signature: Signature) -> Iterator[str]:
        for line in lines_of(signature):
            if takes_a_line_each(line[0]):
                param = line[0].param
                yield self._a_line_each(param, self._known_length(param))
            else:
                yield _filled(self._template.split, line=self._template.read_line)
                yield from self._line(line)

    def _a_line_each(self, param: Param, count: str) -> str:
        template = self._template
        assert isinstance(param.type, Array)
        row = Param(f"{param.name}Row", param.type.item)
        if not isinstance(row.type, Array):
            return self._array(param, count, template.read_line)
        body = [_filled(template.split, line=template.read_line)]
        if takes_a_line_each(Field(row)):
            body += [*self._line((Field(row, is_length=True),)), self._a_line_each(row, self._known_length(row))]
        elif may_hold_space(row.type):
            raise JudgeError(f"the judge cannot write the reading of {param.name} unless its alphabet has no space")
        else:
            value = _filled(template.parse[row.type.item.name], word="inputWords[at]")
            body.append(self._array(row, template.word_count, value))
        self._arrays.add(param.name)
        names = {"name": param.name, "row": row.name, "index": f"{param.name}At"}
        types = {
            "type": self._spelt(param.type),
            "item": self._spelt(word_type(row.type)),
            "brackets": "[]" * row.type.depth,
        }
        return _with_body(template.rows, body, count=count, **names, **types)

    def _line(self, line: InputLine) -> Iterator[str]:
        before: list[str] = []  # These counts add up to the index of the next word.
        for field_ in line:
            param = field_.param
            if field_.is_length or not isinstance(param.type, Array):
                if self._is_needed(field_):
                    yield self._scalar(field_, self._value(field_, before, is_alone=len(line) == 1))
                before.append("1")
                continue
            if param.name in self._lengths or field_ != line[-1] or isinstance(param.type.item, Text):
                count = self._known_length(param)
            else:
                count = " - ".join([self._template.word_count, *before])
            yield self._array(param, count, self._value(field_, [*before, "at"], is_alone=len(line) == 1))
            before.append(count)

    def _is_needed(self, field_: Field) -> bool:
        """Some compilers reject a variable that is never used."""
        param = field_.param
        return not field_.is_length or (isinstance(param.type, Array) and param.name not in self._arrays)

    def _value(self, field_: Field, before: list[str], is_alone: bool) -> str:
        """Text that has its line to itself may hold spaces."""
        template = self._template
        type_ = word_type(field_.param.type)
        counts = [count for count in before if count != "1"]
        if "1" in before or not counts:
            counts.append(str(before.count("1")))
        word = f"inputWords[{' + '.join(counts)}]"
        if field_.is_length:
            return _filled(template.parse[template.length_type], word=word)
        if is_alone and isinstance(type_, String):
            word = "inputLine"
        if is_alone and isinstance(type_, Char):
            return _filled(template.letter, index="2 * at" if before else "0")
        return _filled(template.parse[type_.name], word=word)

    def _scalar(self, field_: Field, value: str) -> str:
        param = field_.param
        if not field_.is_length:
            if param.type.name == INT.name:
                self._ints.add(param.name)
            return _filled(self._template.scalar, type=self._spelt(param.type), name=param.name, value=value)
        self._lengths[param.name] = f"{param.name}Length"
        return _filled(self._template.scalar, type=self._template.length_type, name=f"{param.name}Length", value=value)

    def _array(self, param: Param, count: str, value: str) -> str:
        self._arrays.add(param.name)
        types = {"type": self._spelt(param.type), "item": self._spelt(word_type(param.type))}
        return _filled(self._template.array, name=param.name, count=count, value=value, **types)

    def _known_length(self, param: Param) -> str:
        if param.name in self._lengths:
            return self._lengths[param.name]
        texts = {self._variables.get(formula.text, "") for formula in param.type.levels[0].formulas or ()}
        if len(texts) == 1 and texts <= self._ints:
            return _filled(self._template.as_length, name=texts.pop())
        raise JudgeError(f"the judge cannot write the reading of {param.name} unless `input` has its len() first")

    def _spelt(self, type_: ValueType) -> str:
        return type_.spelling(self._template.notation)


def _calling(template: Template, signature: Signature) -> str:
    arguments = []
    for param in signature.params:
        argument = template.array_argument if isinstance(param.type, Array) else "$name"
        arguments.append(_filled(argument, name=param.name))
    returns = signature.returns
    target = signature.target
    callee = {"function": target.names[-1], "callee": target.callee, "new": "" if target.is_function else "new "}
    pattern = template.call_for_array if isinstance(returns, Array) and template.call_for_array else template.call
    types = {"type": returns.spelling(template.notation), "item": word_type(returns).spelling(template.notation)}
    return _filled(pattern, arguments=", ".join(arguments), **callee, **types)


def _printing(template: Template, type_: ValueType, name: str) -> str:
    if isinstance(type_, Array) and type_.depth > 1:
        row = f"{name}Row"
        body = [_printing(template, type_.item, row), template.end_row if _is_line_of_words(type_.item) else ""]
        return _with_body(template.each_row, body, row=row, array=name)
    item = word_type(type_)
    is_array = isinstance(type_, Array)
    value = _filled(template.show.get(item.name, "$value"), value="item" if is_array else name)
    is_on_one_line = _is_line_of_words(type_) and (name != "answer" or not isinstance(item, Text))
    separator = '" "' if is_on_one_line else '"\\n"'
    pattern = template.print_array if is_array else template.print_scalar
    return _filled(pattern, value=value, separator=separator, item=item.spelling(template.notation), array=name)


def _is_line_of_words(type_: ValueType) -> bool:
    return isinstance(type_, Array) and type_.depth == 1


def declaration(signature: Signature, notation: Notation, by_reference: str = "") -> str:
    """`by_reference` follows the type of a parameter that is changed."""
    parameters = []
    for param in signature.params:
        mark = by_reference if param.name in signature.changes else ""
        parameters.append(f"{param.type.spelling(notation)}{mark} {param.name}")
    return f"{signature.returns.spelling(notation)} {signature.target.method}({', '.join(parameters)})"


def comment(signature: Signature, exceptions: Callable[[str], Sequence[str]], *more: str) -> list[str]:
    """The lines that stand before a function in the C family. A doctest is left out, since it is Python."""
    lines = re.sub(rf"{DOCTEST}\n*", "", signature.about).strip().splitlines()
    lines += [f"For {name}, throw {exceptions(name)[0]}." for name in signature.raises]
    # A backslash could continue the comment in C++, and start an escape in Java.
    return [f"// {line}".replace("\\", "\u29f5").rstrip() for line in (*lines, *more)]


def members(functions: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    """The lines of several functions, with a blank one between them."""
    return textwrap.indent("\n\n".join(map("\n".join, functions)), indent).split("\n")


def analogues(table: Mapping[str, str], name: str) -> list[str]:
    """For Java and C#. A student's own class may also bear the name of Python's exception, in either style."""
    return [*table.get(name, "").split(), re.sub(r"(Error|Exception)?$", "Exception", name, count=1), name]


def call(signature: Signature, args: Args, notation: Notation) -> str:
    """Without the word `new`."""
    literals = [type_.literal(value, notation) for type_, value in zip(signature.types, args, strict=True)]
    return f"{signature.target.callee}({', '.join(literals)})"


def call_with_new(signature: Signature, args: Args, notation: Notation) -> str:
    text = call(signature, args, notation)
    return text if signature.target.is_function else f"new {text}"
