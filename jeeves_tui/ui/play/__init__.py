"""The parts of the puzzle screen."""
