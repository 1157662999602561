"""C# on the .NET SDK if it is installed, and else on Mono, which rejects syntax newer than C# 7."""

from __future__ import annotations

from ....model import Args
from ....problem.signature import Signature
from ....problem.types import Notation
from ...advice import ONE_FILE, compiler_error
from ...build import Build
from ...language import Language, Launch, file_beside
from ...source.recognising import QUOTED, SLASH_COMMENTS
from ...source.rewriting import without_line_directives
from .. import spelling
from .runtimes import find, runtime_of

_NOTATION = Notation({"String": "string", "boolean": "bool"}, array_value="new {type} {{{items}}}")
_VERBATIM_STRING = r'@\$?"(?:[^"]|"")*"?'
_RAW_STRING = r'("{3,9}).*?(?:\2|\Z)'
_FLAGS = ("-nologo", "-optimize+", "-warn:0", "-unsafe", "-codepage:65001", "-define:ONLINE_JUDGE")
_TOP_LEVEL_STATEMENTS = "CS8805"  # This error says that they need an executable.
_ERROR = r"^submission\.cs\((?P<line>\d+),\d+\): error (?P<text>.*)"
_HINTS = {"CS0246|CS0234": f"Check the spelling and the `using` lines. {ONE_FILE}"}


def _compile(build: Build) -> Launch:
    runtime = runtime_of(build.toolchain, build.limits.megabytes)
    host, compiler = build.toolchain.programs[:2]
    compile_command = [host, compiler, *_FLAGS, *runtime.compiler_flags]

    driver_files = {"Driver.cs": file_beside(__file__, "Driver.cs"), **runtime.beside_driver}
    driver = build.prebuilt("csharp-driver", driver_files, [*compile_command, "-out:Driver.exe", "Driver.cs"])

    files = {"submission.cs": without_line_directives(build.source).text, **runtime.beside_submission}
    for name, text in files.items():
        build.write(name, text)
    compile_command += ["-out:submission.dll", *files]
    run = build.run_tool([*compile_command, "-target:library"])
    if not run.succeeded and _TOP_LEVEL_STATEMENTS in run.output:
        run = build.run_tool([*compile_command, "-target:exe"])
    if not run.succeeded:
        raise compiler_error(run.output, _ERROR, {**_HINTS, **runtime.hints})

    command = [host, *runtime.host_flags, str(driver / "Driver.exe"), str(build.folder / "submission.dll")]
    return Launch(command, [driver], runtime.environment)


def _stub(signature: Signature) -> str:
    return (
        f"public class {signature.target.class_name}\n"
        "{\n"
        f"    public {spelling.declaration(signature, _NOTATION)}\n"
        "    {\n"
        f"        return {signature.returns.placeholder(_NOTATION)};\n"
        "    }\n"
        "}\n"
    )


def _call(signature: Signature, args: Args) -> str:
    return "new " + spelling.call(signature, args, _NOTATION)


LANGUAGE = Language(
    name="csharp",
    title="C#",
    suffixes=(".cs",),
    install="install the .NET SDK, 6 or later, or else Mono (apt install mono-mcs)",
    syntax="|".join((SLASH_COMMENTS, _VERBATIM_STRING, _RAW_STRING, QUOTED)),
    find=find,
    compile=_compile,
    stub=_stub,
    call=_call,
    spare_megabytes=160,
    spare_seconds=0.3,
    stack_overflow=rb"Stack ?[Oo]verflow",
    timing_pairs=24,  # On .NET the same code varies by a tenth from one process to the next.
    timing_environment={"DOTNET_TieredCompilation": "0"},
)
