"""Read a photo as people see it: upright, in sRGB and eight bits a channel, whatever camera took it."""

import io
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import TiffImageFile

from jeeves_tui.errors import PhotoError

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


DISPLAY_P3 = 12  # its number in ITU-T H.273, by which a HEIC can name its colours in place of a profile
P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]])  # in linear light
GREYS = ("1", "L", "LA", "I", "F")

# The curve that sRGB and Display P3 share, between 8-bit levels and 16-bit light.
_LEVELS = np.arange(256) / 255
_LIGHT = np.rint(65535 * np.where(_LEVELS < 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4))
_TO_LIGHT = _LIGHT.astype(np.uint16)
_TO_LEVEL = np.rint(np.interp(np.arange(65536), _LIGHT, np.arange(256))).astype(np.uint8)
PNG_EFFORT = 1  # zlib's level: more takes several times as long, and saves little on a photo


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
        raise PhotoError(f"Cannot read {path}: it is cut short or damaged.") from None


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


def as_png(pixels: np.ndarray, **options: object) -> bytes:
    content = io.BytesIO()
    Image.fromarray(pixels).save(content, "PNG", compress_level=PNG_EFFORT, **options)
    return content.getvalue()
