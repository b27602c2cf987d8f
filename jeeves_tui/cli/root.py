"""Every command under one name, and how a mistake in any of them is told."""

from collections.abc import Sequence

import typer

from jeeves_tui.cli import app, count, edges, moves, phone, sessionless, sessions
from jeeves_tui.cli.terminal import warn
from jeeves_tui.errors import FileTakenError, JeevesError

MISTAKE = 2  # the exit status for anything that the user can put right

jeeves = typer.Typer(
    add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]}
)
jeeves.callback(invoke_without_command=True)(app.resume)
for group in (app, sessions, moves, phone, sessionless, count):
    jeeves.add_typer(group.commands)
jeeves.add_typer(edges.commands, name="edges")


def dispatch(arguments: Sequence[str] | None) -> int:
    try:
        return typer.main.get_command(jeeves).main(arguments, "jeeves", standalone_mode=False) or 0
    except FileTakenError as error:
        warn([f"{error} Give another name, or add --force to replace it."])
    except JeevesError as error:
        warn([str(error)])
    except typer.TyperException as error:
        warn([" ".join(error.format_message().split())])
    return MISTAKE
