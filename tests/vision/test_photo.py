import struct

import cv2
import numpy as np
import pytest
from PIL import Image

from jeeves_tui.errors import PhotoError
from jeeves_tui.vision import photo
from jeeves_tui.vision.photo import check_photo, read_photo
from tests.profiles import CMYK_PROFILE, P3_PROFILE, as_cmyk, as_p3

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:::PIL.Image")

COLOURS = [[(220, 40, 40), (40, 190, 70), (50, 60, 210)], [(240, 200, 40), (30, 170, 190), (120, 110, 100)]]
PIXELS = np.array(COLOURS, np.uint8).repeat(32, 0).repeat(32, 1)
PICTURE = Image.fromarray(PIXELS)
GREY = np.asarray(PICTURE.convert("L"))
FORMATS = {
    "JPEG": {"format": "JPEG", "quality": 95},
    "progressive": {"format": "JPEG", "quality": 95, "progressive": True},
    "multi-picture": {"format": "MPO", "quality": 95, "save_all": True, "append_images": [Image.new("RGB", (8, 8))]},
    "PNG": {"format": "PNG"},
    "WebP": {"format": "WEBP", "quality": 95},
    "TIFF": {"format": "TIFF"},
    "packed TIFF": {"format": "TIFF", "compression": "tiff_lzw"},
    "HEIC": {"format": "HEIF", "quality": 90},
}
# How the sensor saw the picture, for each EXIF orientation from 1.
STORED = [PIXELS, PIXELS[:, ::-1], PIXELS[::-1, ::-1], PIXELS[::-1]]
STORED += [pixels.swapaxes(0, 1) for pixels in STORED]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    """Saves under a name that says nothing true of the format. Each picture takes several bands."""
    monkeypatch.setattr(photo, "BAND", 1000)

    def save(picture, kind, **options):
        picture.copy().save(tmp_path / "photo.GIF", **FORMATS[kind], **options)
        return tmp_path / "photo.GIF"

    return save


def shows(path, pixels=PIXELS):
    """Compared in the middle of each patch, where lossy formats are true."""
    read = read_photo(path)
    return read.shape == PIXELS.shape and np.abs(read.astype(int) - np.atleast_3d(pixels))[16::32, 16::32].max() <= 4


def tags(*entries):
    packed = b"".join(struct.pack(">HHI4s", *entry) for entry in entries)
    return b"Exif\0\0MM\0*\0\0\0\x08" + struct.pack(">H", len(entries)) + packed + bytes(4)


def turned(orientation):
    return 0x0112, 3, 1, struct.pack(">H", orientation)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_orientation_comes_upright(saved, kind):
    for orientation, pixels in enumerate(STORED, 1):
        assert shows(saved(Image.fromarray(pixels), kind, exif=tags(turned(orientation)))), orientation


@pytest.mark.parametrize("kind", FORMATS)
def test_display_p3_comes_as_srgb(saved, kind):
    assert shows(saved(as_p3(PIXELS), kind, icc_profile=P3_PROFILE))


def test_a_heic_may_name_display_p3_without_a_profile(saved):
    assert not shows(saved(as_p3(PIXELS), "HEIC"))
    named = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6, "full_range_flag": 1}
    assert shows(saved(as_p3(PIXELS), "HEIC", **named))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
def test_cmyk_with_and_without_a_profile(saved, kind):
    assert shows(saved(PICTURE.convert("CMYK"), kind))
    assert shows(saved(as_cmyk(PIXELS), kind, icc_profile=CMYK_PROFILE))
    assert shows(saved(PICTURE.convert("CMYK"), kind, icc_profile=P3_PROFILE))


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_palettes_greys_and_16_bits(saved, tmp_path, kind):
    assert shows(saved(PICTURE.quantize(), kind))
    assert shows(saved(as_p3(PIXELS).quantize(), kind, icc_profile=P3_PROFILE))
    for grey in (PICTURE.convert("L"), PICTURE.convert("LA"), Image.fromarray(GREY.astype(np.uint16) * 256)):
        assert shows(saved(grey, kind), GREY)
    (tmp_path / "deep").write_bytes(cv2.imencode(f".{kind}", PIXELS[..., ::-1].astype(np.uint16) * 256)[1])
    assert shows(tmp_path / "deep")


@pytest.mark.parametrize("kind", ["PNG", "WebP", "TIFF", "HEIC"])
def test_what_is_transparent_is_white(saved, kind):
    solid = np.where(GREY[0, 0] == GREY, 0, 255).astype(np.uint8)
    assert shows(saved(Image.fromarray(np.dstack([PIXELS, solid])), kind), np.where(solid[..., None], PIXELS, 255))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WebP", "HEIC"])
def test_damaged_tags_and_profiles_do_not_spoil_a_photo(saved, kind):
    for profile in (b"junk" * 50, P3_PROFILE[:200]):
        assert shows(saved(PICTURE, kind, icc_profile=profile))
    for exif in (b"Exif\0\0" + b"junk" * 9, tags(turned(1))[:10], tags(turned(1))[:-9], tags(turned(9))):
        assert shows(saved(PICTURE, kind, exif=exif))
    words_for_a_number = 0x011A, 2, 3, b"72"
    assert shows(saved(Image.fromarray(STORED[5]), kind, exif=tags(turned(6), words_for_a_number)))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_photo_that_is_cut_short_is_never_half_read(saved, kind):
    path = saved(Image.fromarray(np.random.default_rng(0).integers(0, 256, PIXELS.shape, np.uint8)), kind)
    content = path.read_bytes()
    for share in (0, 0.01, 0.1, 0.5, 0.8):
        path.write_bytes(content[: int(share * len(content))])
        with pytest.raises(PhotoError, match="cut short"):
            read_photo(path)


@pytest.mark.parametrize("side", [14_500, 60_000])
def test_too_many_pixels_are_refused_by_the_header(saved, side):
    path = saved(PICTURE, "JPEG")
    path.write_bytes(path.read_bytes().replace(struct.pack(">HH", 64, 96), struct.pack(">HH", side, side), 1))
    for read in (check_photo, read_photo):
        with pytest.raises(PhotoError, match="210 megapixels"):
            read(path)


def test_postscript_is_not_a_picture(tmp_path):
    PICTURE.save(tmp_path / "a.jpg", "EPS")
    with pytest.raises(PhotoError, match="not a picture"):
        read_photo(tmp_path / "a.jpg")


@pytest.mark.parametrize(("name", "tags"), [("a.dng", {50706: b"\1\4\0\0"}), ("a.tif", {254: 1, 330: 8})])
def test_a_raw_photo_is_not_read_as_its_thumbnail(tmp_path, name, tags):
    Image.new("RGB", (160, 120)).save(tmp_path / name, "TIFF", tiffinfo=tags)
    with pytest.raises(PhotoError, match=r"RAW.*JPEG"):
        read_photo(tmp_path / name)
