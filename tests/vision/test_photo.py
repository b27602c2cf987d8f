import numpy as np
import pytest
from PIL import Image

from jeeves_tui.errors import PhotoError
from jeeves_tui.vision import photo
from jeeves_tui.vision.photo import read_photo

PIXELS = np.random.default_rng(0).integers(0, 256, (6, 9, 3), np.uint8)


def test_a_photo_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(PIXELS)).save(tmp_path / "a.png", exif=exif)
    assert (read_photo(tmp_path / "a.png") == PIXELS).all()


def test_a_truncated_photo_is_refused(tmp_path):
    path = tmp_path / "a.jpg"
    Image.fromarray(PIXELS).resize((300, 200)).save(path)
    path.write_bytes(path.read_bytes()[:-900])
    with pytest.raises(PhotoError, match="truncated"):
        read_photo(path)


def test_too_many_pixels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(photo, "MOST_PIXELS", 50)
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    with pytest.raises(PhotoError, match="too large"):
        read_photo(tmp_path / "a.png")
