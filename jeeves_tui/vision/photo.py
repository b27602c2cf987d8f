"""Read a photo as people see it: upright, in sRGB, eight bits a channel."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from jeeves_tui.errors import PhotoError
from jeeves_tui.vision.srgb import to_srgb

MOST_PIXELS = 210_000_000  # above the 200 megapixels of the largest phone cameras
BAND = 500_000  # pixels converted at a time, so that the steps make no copies of the whole photo
# The last three are how shops show a box. Of Pillow's other formats, some are read by running another program.
FORMATS = ("JPEG", "HEIF", "PNG", "WEBP", "TIFF", "AVIF", "GIF", "BMP")
RAW_SUFFIXES = (".dng", ".arw", ".cr2", ".cr3", ".nef", ".orf", ".raf", ".rw2")
# What Pillow and libheif raise on bytes that make no sense.
DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, struct.error)

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MOST_PIXELS
warnings.filterwarnings("ignore", module=r"PIL\.")  # its remarks on odd tags and large sizes are not for users


def check_photo(path: Path) -> None:
    """Refuse what is no picture, or too large, by its header alone."""
    with _opened(path):
        pass


def read_photo(path: Path) -> np.ndarray:
    """The photo's pixels as (height, width, 3) RGB, after its EXIF orientation."""
    with _opened(path) as image:
        image.load()
        with suppress(*DAMAGE):  # damaged tags do not spoil the pixels
            ImageOps.exif_transpose(image, in_place=True)
        convert, (width, height) = to_srgb(image), image.size
        pixels, rows = np.empty((height, width, 3), np.uint8), max(1, BAND // width)
        for top in range(0, height, rows):
            pixels[top : top + rows] = convert(image.crop((0, top, width, min(top + rows, height))))
        return pixels


def _is_raw(image: TiffImageFile) -> bool:
    """RAW files are TIFFs that open with a thumbnail. A DNG says that it is one, and the others mark the thumbnail."""
    tags = image.tag_v2
    return Tag.DNGVersion in tags or (tags.get(Tag.NewSubfileType) == 1 and Tag.SubIFDs in tags)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    too_large = PhotoError(f"{path} is too large: the limit is {MOST_PIXELS // 1_000_000} megapixels.")
    raw = PhotoError(f"{path} is a RAW photo, which Jeeves cannot read. Export it as a JPEG, or take it with RAW off.")
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            if isinstance(image, TiffImageFile) and _is_raw(image):
                raise raw
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        if path.suffix.lower() in RAW_SUFFIXES:
            raise raw from None
        kinds = "JPEG, PNG, HEIC, WebP or TIFF"
        raise PhotoError(f"{path} is not a picture that Jeeves can read ({kinds}), or is cut short.") from None
    except DAMAGE as error:
        if refusal := getattr(error, "strerror", None):
            raise PhotoError(f"Cannot read {path}: {refusal}.") from None
        detail = " ".join(str(error).split()).rstrip(".")
        raise PhotoError(f"Cannot read {path}: it is cut short or damaged ({detail}).") from None
