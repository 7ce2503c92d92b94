import json

import pytest

from bdr_workbench.cli import main


@pytest.fixture
def answer(capsys):
    """The JSON that a command prints."""

    def run(*words):
        assert main([*map(str, words), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    """The one line that a refused command prints."""

    def run(*words):
        assert main(list(map(str, words))) == 2
        printed = capsys.readouterr()
        assert (printed.out, printed.err.count("\n")) == ("", 1)
        return printed.err

    return run
