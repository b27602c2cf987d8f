"""Drive the setting-up screens, for the journeys that pass through them."""

from jeeves_tui.ui.paths import write_paths
from tests.ui.player import Player


async def new_puzzle(pilot, name, box, photos, grid):
    """From the home screen to the puzzle screen, taking the art as it is found."""
    player = Player(pilot)
    await player.press("n")
    await player.fill(write_paths([box]), "", grid if isinstance(grid, str) else "{}x{}".format(*grid))
    await player.fill(write_paths(list(photos)), name)
    if photos:
        await player.press("enter")  # past the pieces that were found
