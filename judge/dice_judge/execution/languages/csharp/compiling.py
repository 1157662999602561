"""Runs the C# compiler on a submission's files, and says how to start what it made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ....model import JudgeError
from ...advice import NOT_AVAILABLE
from ...build import Build, ToolRun
from ...language import Launch, file_beside
from ...sandbox.view import interpreter
from ...source.recognising import Source
from ...source.rewriting import without_line_directives
from ...together import Compiler, compile_together
from .runtimes import Runtime, runtime_of

MAIN_METHOD = r"\bstatic\b[\w\s<>]{1,40}\bMain\s*\("
_ASSEMBLY = "submission.dll"
_FLAGS = ("-nologo", "-optimize+", "-warn:0", "-unsafe", "-codepage:65001", "-define:ONLINE_JUDGE")
# .NET records which of the compiler's methods it had to JIT for the driver, and later JITs them on another core.
_JIT_PROFILE = "DOTNET_MultiCoreJitProfile"
_KEEP_JIT_PROFILE = "DOTNET_MultiCoreJitNoProfileGather"
_TOP_LEVEL_STATEMENTS = "CS8805"  # This error says that they need an executable.
_ERROR = r"^(?P<file>\S+\.cs)\((?P<line>\d+),\d+\): error (?P<text>.*)"
_HINTS = {"CS0246|CS0234": f"Check the spelling and the `using` lines. {NOT_AVAILABLE}"}


def compile_class(build: Build) -> Launch:
    runtime = runtime_of(build.toolchain, build.limits.megabytes)
    driver = _prebuilt_driver(build, runtime)
    build.make(lambda: _compile_all(build, runtime, driver, build.helpers, "library"))
    assembly = str(build.folder / _ASSEMBLY)
    command = [build.toolchain.programs[0], *runtime.host_flags, str(driver / "Driver.exe"), assembly]
    return Launch(command, [driver], runtime.environment)


def compile_program(build: Build) -> Launch:
    runtime = runtime_of(build.toolchain, build.limits.megabytes)
    helpers = [helper for helper in build.helpers if not helper.has(MAIN_METHOD)]
    driver = _prebuilt_driver(build, runtime)
    _compile_all(build, runtime, driver, helpers, "exe")
    assembly = str(build.folder / _ASSEMBLY)
    build.write("submission.runtimeconfig.json", runtime.settings)
    command = [build.toolchain.programs[0], *runtime.host_flags, assembly]
    watched = [*command[:-1], str(driver / "Driver.exe"), assembly]
    if build.sandbox.level == "landlock":
        if runtime.host_library is None:
            raise JudgeError("Mono cannot run a whole program under Landlock: install bubblewrap, or the .NET SDK")
        host = build.write("in_thread.py", file_beside(__file__, "in_thread.py"))
        command = [interpreter(), "-I", "-S", "-B", host, str(runtime.host_library), *command]
    return Launch(command, [driver], runtime.environment, watched)


def _prebuilt_driver(build: Build, runtime: Runtime) -> Path:
    sources = {name: file_beside(__file__, name) for name in ("Driver.cs", "Stopper.cs")}
    files = {**sources, "Driver.runtimeconfig.json": runtime.settings}
    recording = _with_environment(build, {_JIT_PROFILE: "compiler"})
    return recording.prebuilt("csharp-driver", files, [*_compiler(build, runtime), "-out:Driver.exe", *sources])


def _with_environment(build: Build, added: dict[str, str]) -> Build:
    toolchain = replace(build.toolchain, environment={**build.toolchain.environment, **added})
    return replace(build, toolchain=toolchain)


def _compiler(build: Build, runtime: Runtime) -> list[str]:
    return [*build.toolchain.programs[:2], *_FLAGS, *runtime.compiler_flags]


def _compile_all(build: Build, runtime: Runtime, driver: Path, helpers: Sequence[Source], kind: str) -> None:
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

    compile_together(build, helpers, Compiler(run, _ERROR, {**_HINTS, **runtime.hints}))
