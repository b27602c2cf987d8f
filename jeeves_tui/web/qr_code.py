"""The page's address as a QR code, in half blocks."""

from itertools import zip_longest

import segno
from rich.text import Text

QUIET = 4  # light modules round the code, as the standard asks
INKS = "#ffffff", "#000000"  # dark on light whatever the theme, since some cameras read no other


def qr_code(url: str) -> Text:
    """The longest address takes 37 columns and 19 lines. Plain cells are spaces, as a font's blocks may leave gaps."""
    rows = list(segno.make_qr(url, error="L").matrix_iter(border=QUIET))
    lines = [
        Text.assemble(
            *(
                (" " if upper == lower else "▀", f"{INKS[upper]} on {INKS[lower]}")
                for upper, lower in zip_longest(*pair, fillvalue=0)
            )
        )
        for pair in zip_longest(rows[::2], rows[1::2], fillvalue=())
    ]
    return Text("\n", no_wrap=True).join(lines)
