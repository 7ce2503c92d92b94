"""The command line: a thin door to the model layer. Only the window imports Qt."""

import sys
from collections.abc import Sequence

from bdr_workbench.cli.arguments import COMMANDS, command_parser, window_parser
from bdr_workbench.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if words and words[0] in COMMANDS:
            options = command_parser(words[0]).parse_intermixed_args(words[1:])
            from bdr_workbench.cli.commands import run

            return run(words[0], options)
        files = window_parser().parse_args(words).files
        from bdr_workbench.ui.application import run_window

        return run_window(files)
    except InputError as error:
        print(f"bdr-workbench: {error}", file=sys.stderr)
    except MemoryError:
        print("bdr-workbench: There is not enough memory. Use less data.", file=sys.stderr)
    return 2
