"""Bring a photo's colours to sRGB, so that a box and pieces from different cameras can be compared."""

import io
from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image, ImageCms

DISPLAY_P3 = 12  # its number in ITU-T H.273, by which a HEIC can name its colours in place of a profile
P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]])  # in linear light
GREYS = ("1", "L", "LA", "I", "F")

# The curve that sRGB and Display P3 share, between 8-bit levels and 16-bit light.
_LEVELS = np.arange(256) / 255
_LIGHT = np.rint(65535 * np.where(_LEVELS < 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4))
_TO_LIGHT = _LIGHT.astype(np.uint16)
_TO_LEVEL = np.rint(np.interp(np.arange(65536), _LIGHT, np.arange(256))).astype(np.uint8)


def to_srgb(photo: Image.Image) -> Callable[[Image.Image], np.ndarray]:
    """What turns any part of this photo into 8-bit sRGB, with white behind whatever is transparent."""
    deep = photo.mode.startswith("I;16")
    inks = "L" if deep or photo.mode in GREYS else "CMYK" if photo.mode == "CMYK" else "RGB"
    profile = _profile(photo, inks)
    named_p3 = not profile and photo.info.get("nclx_profile", {}).get("color_primaries") == DISPLAY_P3

    def convert(part: Image.Image) -> np.ndarray:
        if deep:
            part = Image.fromarray((np.asarray(part) >> 8).astype(np.uint8))
        if part.has_transparency_data:
            part = Image.alpha_composite(Image.new("RGBA", part.size, "white"), part.convert("RGBA"))
        if profile:
            part = profile.apply(part if part.mode == inks else part.convert(inks))
        pixels = np.asarray(part if part.mode == "RGB" else part.convert("RGB"))
        return _TO_LEVEL[cv2.transform(cv2.LUT(pixels, _TO_LIGHT), P3_TO_SRGB)] if named_p3 else pixels

    return convert


def _profile(photo: Image.Image, inks: str) -> ImageCms.ImageCmsTransform | None:
    """A profile that is damaged, or is for other inks, counts as none, as it does in picture viewers."""
    if content := photo.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            return ImageCms.buildTransform(io.BytesIO(content), ImageCms.createProfile("sRGB"), inks, "RGB")
    return None
