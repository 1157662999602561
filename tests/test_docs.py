"""The manual's links lead somewhere, and its tutorials print what they show."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import COMMAND, ROOT, edit, write

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```\n", re.DOTALL | re.MULTILINE)


def prose_of(page):
    return FENCED.sub("", page.read_text())


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchors_of(target).count(anchor) == 1, f"{name}#{anchor}"


def test_the_source_names_only_pages_that_exist():
    files = [path for folder in ("judge", "solution", "benchmarks") for path in (ROOT / folder).rglob("*.*")]
    texts = [path.read_text() for path in files if path.is_file() and path.suffix != ".pyc"]
    named = {name for text in texts for name in re.findall(r"docs/[\w/-]+\.md", text)}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/tutorials/*.md")), ids=lambda page: page.stem)
@pytest.mark.sampled
def test_a_tutorial_prints_what_it_shows(page, tmp_path):
    """Does as the prose says, and runs each `console` block. A `sh` block is the set-up, which the copy stands for."""
    folder = shutil.copytree(ROOT / "examples", tmp_path / "dice-tutorial")
    pieces = FENCED.split(page.read_text())
    assert "console" in pieces[1::3]
    for prose, kind, block in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        prose = " ".join(prose.split())
        for old, new, name in re.findall(r"Change `(.*?)` to `(.*?)` in `(.*?)`", prose):
            edit(folder / name, old, new)
        if saved := re.search(r" as `([^`]+)`:$", prose):
            write(folder, {saved[1]: block})
        elif added := re.search(r"add this to `([^`]+)`:$", prose):
            write(folder, {added[1]: (folder / added[1]).read_text() + block})
        elif kind == "console":
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                command, _, shown = step.partition("\n")
                assert_prints(command, shown, folder)
        else:
            assert kind == "sh", f"nothing says what to do with {block}"


def assert_prints(command, shown, folder):
    path = f"{Path(COMMAND[0]).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        command, shell=True, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert result.returncode == (1 if shown.startswith("WA") else 0), result.stdout + result.stderr
    lines = [r"(.*\n)*" if line == "..." else re.escape(f"{line}\n") for line in on_any_machine(shown).splitlines()]
    assert re.fullmatch("".join(lines), on_any_machine(result.stdout)), f"$ {command}\n{result.stdout}"


def on_any_machine(output):
    output = re.sub(r"isolation \w+", "isolation", output)
    output = re.sub(r"\d+\.\d{3} s .*", "the time and the memory", output)
    return re.sub(r".*the time of the baseline.*", "the benchmark", output)
