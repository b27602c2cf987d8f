"""Read a photo as people see it: upright, in sRGB, eight bits a channel."""

import io
import warnings
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from jeeves_tui.errors import PhotoError

MOST_PIXELS = 120_000_000  # above the 108 megapixels of the largest common phone photos

pillow_heif.register_heif_opener()
# MOST_PIXELS is the limit, and Pillow would warn on standard error below it.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def read_photo(path: Path) -> np.ndarray:
    """The photo's pixels as (height, width, 3) RGB, after its EXIF orientation."""
    too_large = PhotoError(f"{path} is too large: the limit is {MOST_PIXELS // 1_000_000} megapixels.")
    try:
        with Image.open(path) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(_as_srgb(image))
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise PhotoError(f"{path} is not a picture that Jeeves can read (JPEG, PNG, HEIC, WebP or TIFF).") from None
    except (OSError, ValueError, SyntaxError, EOFError, ImageCms.PyCMSError) as error:
        cause = " ".join(str(getattr(error, "strerror", None) or error).split())
        raise PhotoError(f"Cannot read {path}: {cause}.") from None


def _as_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")
