"""`python -m jeeves_tui` is the `jeeves` command."""

from jeeves_tui.cli import main

main()
