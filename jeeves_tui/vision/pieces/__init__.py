"""Find the loose pieces in a photo, trace their outlines, and read their corners and sides."""
