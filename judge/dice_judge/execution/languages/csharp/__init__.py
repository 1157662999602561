"""C# on the .NET SDK if it is installed, and else on Mono, which rejects syntax newer than C# 7."""

from __future__ import annotations

import json
import os
import re
import shutil
from functools import partial
from pathlib import Path

from ....problem.values import Signature, is_array
from ...advice import ONE_FILE, compiler_error
from ...language import Language, Launch, Toolchain, Workshop, installation, packaged
from ...literals import new_call, parameters, zero
from ...source import QUOTED, SLASH_COMMENTS

_DOTNET = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_EnableWriteXorExecute": "0",  # it needs memfd_create
    "DOTNET_gcConcurrent": "0",
    "DOTNET_gcServer": "0",
    "DOTNET_TieredPGO": "0",
    "DOTNET_TC_BackgroundWorkerTimeoutMs": "0",
    "DOTNET_GCHeapHardLimit": "0x40000000",
    "DOTNET_GCRegionRange": "0x1000000000",  # with the small default, one huge array crashes the runtime
}
# What `dotnet new console` makes visible without a `using` line.
_IMPLICIT = ("System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading")
_ERROR = r"^submission\.cs\((?P<line>\d+),\d+\): error (?P<text>.*)"
_HINTS = {"CS0246|CS0234": f"Check the spelling and the `using` lines. {ONE_FILE}"}


def _newest(folder: Path, pattern: str) -> Path | None:
    return max(folder.glob(pattern), key=lambda path: list(map(int, re.findall(r"\d+", str(path)))), default=None)


def _find() -> Toolchain | None:
    if found := shutil.which("dotnet") or shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT", "")):
        dotnet = Path(found).resolve()
        compiler = _newest(dotnet.parent, "sdk/*/Roslyn/bincore/csc.dll")
        runtime = _newest(dotnet.parent, "shared/Microsoft.NETCore.App/*/System.Runtime.dll")
        if compiler and runtime:
            beside = dotnet.parents[1]  # conda keeps its libraries there
            paths = (str(dotnet), *(str(dotnet.parent / name) for name in ("host", "sdk", "shared")))
            libraries = map(str, beside.glob("lib*.so*")) if beside.name == "lib" and beside != Path("/usr/lib") else ()
            return Toolchain(tuple(map(str, (dotnet, compiler, runtime))), (*paths, *libraries), _DOTNET)
    if found := shutil.which("mono"):
        mono = Path(found).resolve()
        if (mcs := mono.parents[1] / "lib/mono/4.5/mcs.exe").exists():
            paths = (*installation(str(mono)), "/etc/mono", str(mono.parents[1] / "etc/mono"))
            environment = {"MONO_DISABLE_SHARED_AREA": "1", "MONO_DEBUG": "no-gdb-backtrace"}
            return Toolchain((str(mono), str(mcs)), paths, environment)
    return None


def _build(shop: Workshop) -> Launch:
    host, compiler, *runtime = shop.toolchain.programs
    command = [host, compiler, "-nologo", "-optimize+", "-warn:0", "-unsafe", "-codepage:65001"]
    driver_files = {"Driver.cs": packaged(__file__, "Driver.cs")}
    own_files = {"submission.cs": shop.source.replace(r"^[ \t]*#[ \t]*line\b.*", lambda _: "").text}
    megabytes = shop.limits.megabytes + 16
    if runtime:
        framework = Path(runtime[0]).parent
        assemblies = sorted(path for path in framework.glob("System*.dll") if "Native" not in path.name)
        command += ["-debug:embedded", f"-lib:{framework}", f"-r:{','.join(path.name for path in assemblies)}"]
        options = {"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": framework.name}}}
        driver_files["Driver.runtimeconfig.json"] = json.dumps(options)
        own_files["usings.cs"] = "".join(f"global using {name};\n" for name in _IMPLICIT)
        start, environment = (
            [host],
            {"DOTNET_GCHeapHardLimit": hex(megabytes * 2**20), "DOTNET_GCgen0size": "0x400000"},
        )
    else:
        command += ["-debug", "-r:System.Numerics"]
        start, environment = (
            [host, "--debug", "--optimize=-branch"],
            {"MONO_GC_PARAMS": f"max-heap-size={megabytes + 16}m"},
        )
    driver = shop.prebuilt("csharp-driver", driver_files, [*command, "-out:Driver.exe", "Driver.cs"])
    for name, text in own_files.items():
        (shop.folder / name).write_text(text, "utf-8")
    command += ["-out:submission.dll", *own_files]
    output = shop.run([*command, "-target:library"])
    if output and "CS8805" in output:  # statements at the top level
        output = shop.run([*command, "-target:exe"])
    if output is not None:
        mono = {} if runtime else {"CS1525|CS1644|CS8025|CS1519": "Correct this line. Mono knows only C# 7."}
        raise compiler_error(output, _ERROR, _HINTS | mono)
    return Launch([*start, str(driver / "Driver.exe"), str(shop.folder / "submission.dll")], [driver], environment)


def _spell(type_: str) -> str:
    return type_.replace("String", "string").replace("boolean", "bool")


def _stub(signature: Signature) -> str:
    returns = _spell(signature.returns)
    return (
        f"public class {signature.cls}\n{{\n"
        f"    public {returns} {signature.method}({parameters(signature, _spell)})\n    {{\n"
        f"        return {f'new {returns} {{}}' if is_array(returns) else zero(signature.returns)};\n"
        "    }\n}\n"
    )


LANGUAGE = Language(
    name="csharp",
    title="C#",
    suffixes=(".cs",),
    install="install the .NET SDK, 6 or later, or else Mono (apt install mono-mcs)",
    syntax=SLASH_COMMENTS + r'|@\$?"(?:[^"]|"")*"?|("{3,9}).*?(?:\2|\Z)|' + QUOTED,
    find=_find,
    build=_build,
    stub=_stub,
    call=partial(new_call, spell=_spell),
    spare_megabytes=160,
    spare_seconds=0.3,
    stack_overflow=rb"Stack ?[Oo]verflow",
    timing_pairs=24,  # on .NET the same code varies by a tenth from one process to the next
    timing_environment={"DOTNET_TieredCompilation": "0"},
)
