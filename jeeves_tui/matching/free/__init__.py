"""Match pieces that are not cut in rows and columns: by their print at any angle, and by contact along outlines.

Lengths are in widths: the side of a square with the area of the puzzle's mean piece. A place is a complex number,
across and down from the top left of the picture. A spin is a complex factor that turns, and may scale, a piece.
"""
