import csv
import re
import shlex
from pathlib import Path

import pytest
from PIL import Image

from bdr_workbench.cli import main
from bdr_workbench.cli.arguments import COMMANDS
from bdr_workbench.export import figures

MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")


def examples(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL))


@pytest.fixture(autouse=True)
def beside_iris(iris_file, monkeypatch):
    monkeypatch.chdir(iris_file.parent)
    monkeypatch.setattr(figures, "FRAMES", 5)


def test_the_manuals_commands_run_and_cover_every_command():
    commands = [shlex.split(line)[1:] for line in examples("sh").splitlines()]
    for words in commands:
        assert main(words) == 0
        assert "-o" not in words or Path(words[-1]).stat().st_size
    assert {words[0] for words in commands} == set(COMMANDS)
    rows = list(csv.DictReader(Path("decided.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["decision"], rows[70]["decision"]) == (150, "setosa", "reject")


def test_the_manuals_python_runs(capsys):
    exec(examples("python"), {})
    assert "versicolor" in capsys.readouterr().out
    assert Image.open("risk.png").width == 1920


def test_options_overrule_a_preset():
    words = "plot iris.csv --preset slide --width 12.7 --dpi 100 -o a.png"
    assert main(words.split()) == 0
    assert Image.open("a.png").size == (500, 562)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("plot iris.csv -o a.gif", "--sweep"),
        ("plot iris.csv --sweep setosa -o a.png", ".gif"),
        ("plot iris.csv --sweep rose -o a.gif", "setosa"),
        ("plot iris.csv --sweep setosa --between 0 2 -o a.gif", "between 0 and 1"),
        ("plot iris.csv --width 1 -o a.png", "Width"),
        ("report iris.csv -o a.pdf", ".html"),
        ("predict iris.csv --on iris.csv -o iris.csv", "being read"),
        ("predict iris.csv --loss loss.csv --on iris.csv -o loss.csv", "being read"),
    ],
)
def test_a_faulty_export_is_refused_and_changes_no_file(words, cause, write, tmp_path, capsys):
    write("0,1,1\n1,0,1\n1,1,0", "loss.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
