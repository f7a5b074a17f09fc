"""The manual's examples give what they show, and its options, settings and links exist."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import toy
import typer

import crosswise
from crosswise.cli import build_app
from crosswise.training.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "models/README.md"])
}
COMMANDS = typer.main.get_command(build_app()).commands


def pages_with(text):
    return [page for page in PAGES if text in PAGES[page]]


def options_of(command):
    return {name for option in COMMANDS[command].params for name in option.opts + option.secondary_opts}


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", PAGES[page], re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def without_alignment(output):
    return [line.split() for line in output.removeprefix("\ufeff").splitlines()]


@pytest.mark.parametrize("page", pages_with(">>> "))
def test_python_examples_give_what_they_show(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", pages_with("```console"))
def test_console_examples_give_what_they_show(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    function = f'crosswise() {{ {shlex.quote(sys.executable)} -m crosswise "$@"; }}; '
    blocks = "".join(re.findall(r"^```console\n(.*?)^```", PAGES[page], re.M | re.S))
    examples = [example.partition("\n") for example in re.split(r"^\$ ", blocks, flags=re.M)[1:]]
    assert examples
    for command, _, shown in examples:
        printed = subprocess.check_output(function + command, shell=True, cwd=tmp_path, encoding="utf-8")
        assert without_alignment(printed) == without_alignment(shown), command


@pytest.mark.parametrize("page", ["docs/training.md", "docs/distillation.md"])
def test_training_examples_run_in_order_at_a_toy_size(page, corpora, tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(corpora, "corpora")
    files = {f"raw/{era}/work.txt": toy.sentences(era, 50) for era in toy.WORDS}
    files = {name: [line.replace(" ", "") for line in lines] for name, lines in files.items()}
    files |= {"my.txt": toy.sentences("ancient", 20), "erya.txt": ["公伐", "公聘"]}
    for name, lines in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("\n".join(lines), "utf-8")
    smaller = {
        "build-dict": [],
        "train": ["--device", "cpu", "--epochs", "1"],
        "pretrain": ["--device", "cpu", "--steps", "1", "--batch-characters", "200"],
    }
    shown = re.findall(rf"^(?:echo|crosswise (?:{'|'.join(smaller)})) .*", PAGES[page], re.M)
    assert shown
    for line in shown:
        if line.startswith("echo"):
            subprocess.check_call(line, shell=True)
            continue
        _, command, *given = shlex.split(line)
        local_bert = ["--pretrained", tiny_bert] if command == "pretrain" or "bert" in given else []
        COMMANDS[command].main([*given, *smaller[command], *local_bert], standalone_mode=False)
        assert any(Path(given[given.index("-o") + 1]).iterdir()), line


def test_the_names_of_jieba_that_are_listed_exist():
    rows = re.findall(r"^\| `crosswise\.?(\w*)` \| (.*)", PAGES["docs/jieba.md"], re.M)
    assert rows
    for name, listed in rows:
        module = getattr(crosswise, name) if name else crosswise
        assert [own for own in re.findall(r"`(\w+)`", listed) if not hasattr(module, own)] == []


def test_the_commands_that_are_shown_have_those_options():
    shown = [
        (page, command, option)
        for page, text in PAGES.items()
        for command, rest in re.findall(rf"\bcrosswise ({'|'.join(COMMANDS)}) ([^|`#\n]*)", text)
        for option in re.findall(r"(?<=[ \[])--?[a-z][a-z-]*", f" {rest}")
    ]
    assert shown
    assert [
        (page, command, option) for page, command, option in shown if option not in options_of(command)
    ] == []


def test_every_command_and_training_setting_is_in_the_manual():
    assert [command for command in COMMANDS if f"`{command}`" not in PAGES["docs/command-line.md"]] == []
    text = PAGES["docs/training.md"] + PAGES["docs/distillation.md"]
    only_in_files = [name for name in Settings.__struct_fields__ if f"--{name}" not in options_of("train")]
    assert [name for name in only_in_files if f"| `{name}`" not in text and f", `{name}`" not in text] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = ((ROOT / page).parent / link if link else ROOT / page).resolve()
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target.relative_to(ROOT.resolve()).as_posix()), anchor
