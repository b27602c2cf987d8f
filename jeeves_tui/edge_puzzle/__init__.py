"""The edge-matching puzzle: square pieces with four coloured sides, laid so that every shared border matches."""
