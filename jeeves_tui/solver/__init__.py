"""Evidence and facts to chances. Reads no pixels."""
