"""Allow for the camera's slant, which makes the near pieces in a photo larger than the far ones."""

import numpy as np

SIZE_SPREAD = 0.06  # log of a side: how much one puzzle's pieces differ, so that an odd one counts for little
LEVEL = 0.2  # pieces that the belief in a level camera counts for


def usual_sizes(spots: np.ndarray, sizes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The size of an average piece at the `wanted` spots, from those seen. Spots run from -1 to 1 across the photo."""
    terms, logs = np.c_[np.ones(len(spots)), spots], np.log(sizes)
    plane = np.array([np.median(logs), 0, 0])
    for _ in range(3):
        trusted = terms.T / (1 + ((logs - terms @ plane) / SIZE_SPREAD) ** 2)
        plane = np.linalg.solve(trusted @ terms + np.diag([0, LEVEL, LEVEL]), trusted @ logs)
    return np.exp(plane[0] + wanted @ plane[1:])
