"""Finds .NET or Mono, runs its compiler on a submission's files, and says how to start what it made."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path

from ....model import FaultKind, JudgeError
from ....problem.signatures.signature import Signature
from ....records import record
from ...building.build import Build, Toolchain, ToolRun, installation
from ...building.compile_errors import NOT_AVAILABLE, THIS_LINE, Compiler, Hint, Hints, compile_together
from ...building.likely_bugs import ASSIGNS, EMPTY_BODY, NEVER_RUNS, SELF_ASSIGNED, SELF_COMPARED, Rule, Warnings
from ...language import Launch, file_beside
from ...reading.source import Source, without_line_directives
from ...sandbox.view import interpreter

_DOTNET_ENVIRONMENT = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_EnableWriteXorExecute": "0",  # That would need memfd_create.
    "DOTNET_gcConcurrent": "0",
    "DOTNET_gcServer": "0",
    "DOTNET_TieredPGO": "0",
    "DOTNET_TC_BackgroundWorkerTimeoutMs": "0",
    "DOTNET_GCHeapHardLimit": "0x40000000",
    "DOTNET_GCRegionRange": "0x1000000000",  # With the small default, one huge array crashes the runtime.
}
_MONO_ENVIRONMENT = {"MONO_DISABLE_SHARED_AREA": "1", "MONO_DEBUG": "no-gdb-backtrace"}
# `dotnet new console` makes these visible without a `using` line.
_IMPLICIT_USINGS = ("System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading")

MAIN_METHOD = r"\bstatic\b[\w\s<>]{1,40}\bMain\s*\("
_ASSEMBLY = "submission.dll"
_FLAGS = ("-nologo", "-optimize+", "-unsafe", "-codepage:65001", "-define:ONLINE_JUDGE")
# Warnings about unused names are many, and would crowd the errors out of what is kept of the output.
_WARNING_FLAGS = ("-warn:3", "-nowarn:105,168,169,219,414,618,8321,8632")
WARNINGS = Warnings(
    r"^(?P<file>\S+\.cs)\((?P<line>\d+),\d+\): warning (?P<text>.*)",
    [
        Rule("CS0665", ASSIGNS),
        Rule("CS0642", EMPTY_BODY),
        Rule("CS1717", SELF_ASSIGNED),
        Rule("CS1718", SELF_COMPARED),
        Rule("CS0162", NEVER_RUNS, unless=r"^break;"),
    ],
)
# .NET records which of the compiler's methods it had to JIT for the driver, and later JITs them on another core.
_JIT_PROFILE = "DOTNET_MultiCoreJitProfile"
_KEEP_JIT_PROFILE = "DOTNET_MultiCoreJitNoProfileGather"
_TOP_LEVEL_STATEMENTS = "CS8805"  # This error says that they need an executable.
_ERROR = r"^(?P<file>\S+\.cs)\((?P<line>\d+),\d+\): error (?P<text>.*)"
_USINGS = f"Check the spelling and the `using` lines. {NOT_AVAILABLE}"
# A type and a library that are not found draw the same error, so a mend must go by the line.
_HINTS: Hints = {
    r"CS0246(?:: .*? name [`'](\w+))?": Hint(_USINGS, FaultKind.UNKNOWN_NAME),
    "CS0234": Hint(_USINGS, FaultKind.MISSING_IMPORT),
    r"CS0103: .*? name [`'](\w+)": Hint(THIS_LINE, FaultKind.UNKNOWN_NAME),
}
_DOTNET = ".NET"


@record
class Runtime:
    compiler_flags: Sequence[str]
    environment: Mapping[str, str]
    host_flags: Sequence[str] = ()
    settings: str = ""  # An executable needs this text beside it, as NAME.runtimeconfig.json.
    beside_submission: Mapping[str, str] = field(default_factory=dict)  # This holds source files by their names.
    host_library: Path | None = None  # Another program can start .NET through this.
    hints: Mapping[str, str] = field(default_factory=dict)


def find() -> Toolchain | None:
    """Its programs are the host and the compiler and, for .NET alone, a file of the framework."""
    return _find_dotnet() or _find_mono()


def runtime_of(toolchain: Toolchain, megabytes: int) -> Runtime:
    if toolchain.variant == _DOTNET:
        return _dotnet(Path(toolchain.programs[2]).parent, megabytes)
    return _mono(megabytes)


def _find_dotnet() -> Toolchain | None:
    """The one on PATH may be a wrapper script, with no SDK beside it."""
    for found in (shutil.which("dotnet"), shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT", ""))):
        if found and (toolchain := _sdk_around(Path(found).resolve())):
            return toolchain
    return None


def _sdk_around(dotnet: Path) -> Toolchain | None:
    home = dotnet.parent
    compiler = _newest(home, "sdk/*/Roslyn/bincore/csc.dll")
    framework_file = _newest(home, "shared/Microsoft.NETCore.App/*/System.Runtime.dll")
    if not compiler or not framework_file:
        return None
    paths = [dotnet, home / "host", home / "sdk", home / "shared"]
    if home.parent.name == "lib" and home.parent != Path("/usr/lib"):
        paths += home.parent.glob("lib*.so*")  # conda keeps the libraries that .NET needs there.
    programs = (str(dotnet), str(compiler), str(framework_file))
    return Toolchain(programs, tuple(map(str, paths)), _DOTNET_ENVIRONMENT, variant=_DOTNET)


def _newest(folder: Path, pattern: str) -> Path | None:
    def version(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", str(path))]

    return max(folder.glob(pattern), key=version, default=None)


def _dotnet(framework: Path, megabytes: int) -> Runtime:
    assemblies = sorted(path.name for path in framework.glob("System*.dll") if "Native" not in path.name)
    options = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": framework.name}}}
    return Runtime(
        compiler_flags=["-debug:embedded", f"-lib:{framework}", f"-r:{','.join(assemblies)}"],
        environment={"DOTNET_GCHeapHardLimit": hex((megabytes + 16) * 2**20), "DOTNET_GCgen0size": "0x400000"},
        host_library=_newest(framework.parents[2], "host/fxr/*/libhostfxr.so"),
        settings=json.dumps(options),
        beside_submission={"usings.cs": "".join(f"global using {name};\n" for name in _IMPLICIT_USINGS)},
    )


def _find_mono() -> Toolchain | None:
    found = shutil.which("mono")
    if not found:
        return None
    mono = Path(found).resolve()
    prefix = mono.parents[1]
    compiler = prefix / "lib/mono/4.5/mcs.exe"
    if not compiler.exists():
        return None
    paths = (*installation(mono), "/etc/mono", str(prefix / "etc/mono"))
    return Toolchain((str(mono), str(compiler)), paths, _MONO_ENVIRONMENT)


def _mono(megabytes: int) -> Runtime:
    return Runtime(
        compiler_flags=["-debug", "-r:System.Numerics"],
        environment={"MONO_GC_PARAMS": f"max-heap-size={megabytes + 32}m"},
        host_flags=["--debug", "--optimize=-branch"],
        hints={"CS1525|CS1644|CS8025|CS1519": "Correct this line. Mono knows only C# 7."},
    )


def compile_class(build: Build, signature: Signature) -> Launch:
    runtime = runtime_of(build.toolchain, build.limits.megabytes)
    driver = _prebuilt_driver(build, runtime)
    output = build.make(lambda: _compile_all(build, runtime, driver, build.helpers, "library"))
    assembly = str(build.folder / _ASSEMBLY)
    command = [build.toolchain.programs[0], *runtime.host_flags, str(driver / "Driver.exe"), assembly]
    return Launch(command, [driver], runtime.environment, compiler_output=output)


def compile_program(build: Build) -> Launch:
    runtime = runtime_of(build.toolchain, build.limits.megabytes)
    helpers = [helper for helper in build.helpers if not helper.has(MAIN_METHOD)]
    driver = _prebuilt_driver(build, runtime)
    output = _compile_all(build, runtime, driver, helpers, "exe")
    assembly = str(build.folder / _ASSEMBLY)
    build.write("submission.runtimeconfig.json", runtime.settings)
    command = [build.toolchain.programs[0], *runtime.host_flags, assembly]
    watched = [*command[:-1], str(driver / "Driver.exe"), assembly]
    if build.sandbox.level == "landlock":
        if runtime.host_library is None:
            raise JudgeError("Mono cannot run a whole program under Landlock: install bubblewrap, or the .NET SDK")
        host = build.write("in_thread.py", file_beside(__file__, "in_thread.py"))
        command = [interpreter(), "-I", "-S", "-B", host, str(runtime.host_library), *command]
    return Launch(command, [driver], runtime.environment, watched, output)


def _prebuilt_driver(build: Build, runtime: Runtime) -> Path:
    sources = {name: file_beside(__file__, name) for name in ("Driver.cs", "Shape.cs", "Stopper.cs")}
    files = {**sources, "Driver.runtimeconfig.json": runtime.settings}
    recording = _with_environment(build, {_JIT_PROFILE: "compiler"})
    return recording.prebuilt("csharp-driver", files, [*_compiler(build, runtime), "-out:Driver.exe", *sources])


def _with_environment(build: Build, added: dict[str, str]) -> Build:
    toolchain = replace(build.toolchain, environment={**build.toolchain.environment, **added})
    return replace(build, toolchain=toolchain)


def _compiler(build: Build, runtime: Runtime) -> list[str]:
    return [*build.toolchain.programs[:2], *_FLAGS, *_WARNING_FLAGS, *runtime.compiler_flags]


def _compile_all(build: Build, runtime: Runtime, driver: Path, helpers: Sequence[Source], kind: str) -> str:
    paths = {}
    for number, source in enumerate([build.source, *helpers]):
        paths[source] = build.write_source(f"{number}.submitted.cs", without_line_directives(source))
    extras = [build.write(name, text) for name, text in runtime.beside_submission.items()]
    replaying = _with_environment(build, {_JIT_PROFILE: str(driver / "compiler"), _KEEP_JIT_PROFILE: "1"})

    def run(chosen: Sequence[Source]) -> ToolRun:
        files = [paths[source] for source in (build.source, *chosen)]
        command = [*_compiler(build, runtime), f"-out:{_ASSEMBLY}", *files, *extras]
        if build.is_debug:
            command.append("-optimize-")
        result = replaying.run_tool([*command, f"-target:{kind}"], [driver])
        if not result.succeeded and _TOP_LEVEL_STATEMENTS in result.output:
            return replaying.run_tool([*command, "-target:exe"], [driver])
        return result

    return compile_together(build, helpers, Compiler(run, _ERROR, {**_HINTS, **runtime.hints}))
