"""C# on the .NET SDK if it is installed, and else on Mono, which rejects syntax newer than C# 7."""

from __future__ import annotations

from ...building.stubs import Template
from ...language import Driver, Interruption, Language, WholeProgram
from ...reading.parsing import Grammar
from ...reading.source import QUOTED, SLASH_COMMENTS, Syntax
from .compiling import MAIN_METHOD, WARNINGS, compile_class, compile_program, find
from .writing import NOTATION, call, exceptions, obstacle, stub

_GRAMMAR = Grammar(
    "tree_sitter_c_sharp",
    functions=("method_declaration", "constructor_declaration", "local_function_statement"),
    classes=tuple(f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record")),
    imports=("using_directive",),
    namespaces=("namespace_declaration", "file_scoped_namespace_declaration"),
)
_RESERVED = (
    "abstract as base bool break byte case catch char checked class const continue decimal default delegate do "
    "double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface "
    "internal is lock long namespace new null object operator out override params private protected public readonly "
    "ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint "
    "ulong unchecked unsafe ushort using virtual void volatile while"
)
_VERBATIM_STRING = r'@\$?"(?:[^"]|"")*"?'
_RAW_STRING = r'("{3,9}).*?(?:\2|\Z)'
_FRAME = """\
using System;
using static System.Globalization.CultureInfo;

$solution

static class Program
{
    static void Main()
    {
        var outputText = new System.Text.StringBuilder();
        string inputLine;
        string[] inputWords;
        $body
        Console.Write(outputText);
    }
}
"""
_TEMPLATE = Template(
    frame=_FRAME,
    notation=NOTATION,
    read_line="Console.ReadLine()",
    split="inputLine = $line;\ninputWords = inputLine.Split(new[] {' '}, StringSplitOptions.RemoveEmptyEntries);",
    word_count="inputWords.Length",
    parse={
        "int": "int.Parse($word)",
        "long": "long.Parse($word)",
        "double": "double.Parse($word, InvariantCulture)",
        "boolean": "bool.Parse($word)",
        "char": "$word[0]",
        "String": "$word",
    },
    letter="inputLine[$index]",
    scalar="$type $name = $value;",
    array="$type $name = new $item[$count];\nfor (int at = 0; at < $name.Length; at++) $name[at] = $value;",
    call="$type answer = $new$callee($arguments);",
    print_scalar="outputText.Append($value).Append($separator);",
    print_array="foreach ($item item in $array) outputText.Append($value).Append($separator);",
    rows=(
        "$type $name = new $item[$count]$brackets;\n"
        "for (int $index = 0; $index < $name.Length; $index++)\n{\n    $body\n    $name[$index] = $row;\n}"
    ),
    each_row="foreach (var $row in $array)\n{\n    $body\n}",
    end_row='outputText.Append("\\n");',
    show={"double": '$value.ToString("R", InvariantCulture)', "boolean": '$value ? "true" : "false"'},
)


LANGUAGE = Language(
    name="csharp",
    title="C#",
    suffixes=(".cs",),
    install="install the .NET SDK, 6 or later, or else Mono (apt install mono-mcs)",
    find=find,
    # On .NET about one process in fifty runs the same code a fifth slower, so more pairs are timed.
    driver=Driver(
        compile_class,
        call,
        exceptions=exceptions,
        compiles_once=True,
        obstacle=obstacle,
        timing_environment={"DOTNET_TieredCompilation": "0"},
    ),
    stub=stub,
    syntax=Syntax("|".join((SLASH_COMMENTS, _VERBATIM_STRING, _RAW_STRING, QUOTED)), _GRAMMAR.outline),
    reserved=_RESERVED,
    program=WholeProgram(
        compile_program,
        entry=rf"{MAIN_METHOD}|\bConsole\s*\.\s*(Read|In\b|OpenStandardInput)",
        template=_TEMPLATE,
        message=r"^Unhandled [Ee]xception[.:]\s+(?:\w+\.)*(?P<text>.*)",
        frame=r"\b(?P<file>\d+\.submitted\.cs):(?:line )?(?P<line>\d{1,9})",
        traceback=r"^Unhandled [Ee]xception",
        starts_slowly=True,
    ),
    marks=(r"^using System\b|\bConsole\.", r"\bpublic \w+(\[\])? \w+\(", r"\.Length\b", r"\bforeach ?\("),
    out_of_memory=rb"OutOfMemoryException|\AOut of memory",
    # Stopper.cs needs no signal. In an optimised loop, .NET would name the method's first line, or none.
    warnings=WARNINGS,
    interruption=Interruption(0, {"DICE_JUDGE_STOP_AFTER": "{milliseconds}", "DOTNET_JITMinOpts": "1"}, lags=True),
    blurs_lines=True,
    spare_megabytes=160,
    spare_seconds=0.3,
    stack_overflow=rb"Stack ?[Oo]verflow",
    tries_small_stack=True,
)
