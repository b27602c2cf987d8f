"""Things to evidence: how well each piece matches each cell, and each side the others. Knows nothing of moves."""
