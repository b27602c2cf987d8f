"""The `jeeves` command. Commands import what they need when they run, so that `--help` is instant."""

import gc
import io
import sys
from collections.abc import Sequence
from typing import NoReturn

import typer

from jeeves_tui.cli import app, board, corrections, count, edges, moves, sessionless, sessions, shelf
from jeeves_tui.cli.terminal import warn
from jeeves_tui.errors import FileTakenError, JeevesError

MISTAKE = 2  # the exit status for anything that the user can put right
FEW_COLLECTIONS = 100_000  # objects between them: imports and outlines make a great many, and no garbage

jeeves = typer.Typer(
    add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)
jeeves.callback(invoke_without_command=True)(app.resume)
for group in (app, sessions, shelf, moves, board, corrections, sessionless, count):
    jeeves.add_typer(group.commands)
jeeves.add_typer(edges.commands, name="edges")


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    try:
        return typer.main.get_command(jeeves).main(arguments, "jeeves", standalone_mode=False) or 0
    except FileTakenError as error:
        warn([f"{error} Give another name, or add --force to replace it."])
    except JeevesError as error:
        warn([str(error)])
    except typer.TyperException as error:
        warn([" ".join(error.format_message().split())])
    return MISTAKE


def main() -> NoReturn:
    gc.set_threshold(FEW_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a session's name may be in a script that the terminal lacks
    sys.exit(run())
