"""The same piece in another photo."""
