import cv2
import numpy as np
import pytest
from scipy import ndimage

from jeeves_tui.vision.outline import smoothed
from jeeves_tui.vision.pixels import components, quickly_resized, resized


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 1])
def test_components_are_measured_as_opencv_measures_them(share):
    mask = np.random.default_rng(0).random((40, 55)) < share
    labels, measures = components(mask)
    _, theirs, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=4)
    stats[:, 2:4] += stats[:, :2]
    assert np.array_equal(labels, theirs)
    assert np.array_equal(measures[1:], stats[1:])


@pytest.mark.parametrize("scale", [0.3, 0.53, 0.9, 1.4])
def test_a_quick_resize_moves_nothing(scale):
    photo = cv2.resize(np.random.default_rng(0).integers(0, 256, (15, 20, 3), np.uint8), (200, 150))
    assert np.abs(quickly_resized(photo, scale).astype(int) - resized(photo, scale)).mean() < 1


@pytest.mark.parametrize(("closed", "mode"), [(True, "wrap"), (False, "nearest")])
@pytest.mark.parametrize("shape", [(4,), (50,), (3, 2, 30)])
@pytest.mark.parametrize("imaginary", [0, 1j])
def test_curves_are_smoothed_as_scipy_smooths_them(closed, mode, shape, imaginary):
    rng = np.random.default_rng(0)
    curves = rng.random(shape) + imaginary * rng.random(shape)
    assert smoothed(curves, 1.5, closed) == pytest.approx(ndimage.gaussian_filter1d(curves, 1.5, mode=mode))
