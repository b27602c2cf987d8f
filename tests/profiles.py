"""Small ICC profiles, and sRGB pixels as a device with each would have stored them."""

import itertools
import struct

import numpy as np
from PIL import Image

# Each space's red, green and blue as XYZ under D50, one a row.
SRGB = np.array([(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)])
P3 = np.array([(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)])


def _numbers(*values):
    return b"".join(struct.pack(">i", round(value * 65536)) for value in values)


def _profile(kind, space, tags):
    table, data, start = b"", b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(content))
        data += content
    head = struct.pack(">I4xI4s4s4s12x4s28x", start + len(data), 0x02400000, kind, space, b"XYZ ", b"acsp")
    return (head + _numbers(0.9642, 1, 0.8249)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def _light(pixels):
    return np.where(pixels < 10.3, pixels / 255 / 12.92, ((pixels / 255 + 0.055) / 1.055) ** 2.4)


def _p3():
    curve = b"para\0\0\0\0\0\3\0\0" + _numbers(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    inks = {name: b"XYZ \0\0\0\0" + _numbers(*row) for name, row in zip((b"rXYZ", b"gXYZ", b"bXYZ"), P3, strict=True)}
    return _profile(b"mntr", b"RGB ", inks | dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), curve))


def _cmyk():
    """A press with its cyan and yellow swapped, so that nothing looks right without the profile."""
    inks = np.array(list(itertools.product((0, 1), repeat=4)))
    corners = np.rint((1 - inks[:, 2::-1]) * (1 - inks[:, 3:]) @ SRGB * 32768).astype(">u2").tobytes()
    head = b"mft2\0\0\0\0\4\3\2\0" + _numbers(*np.eye(3).flat) + struct.pack(">HH", 256, 2)
    gain = np.rint(65535 * (1 - _light(255 - np.arange(256)))).astype(">u2").tobytes()
    straight = struct.pack(">HH", 0, 65535)
    return _profile(b"prtr", b"CMYK", {b"A2B0": head + 4 * gain + corners + 3 * straight})


P3_PROFILE, CMYK_PROFILE = _p3(), _cmyk()


def as_p3(pixels):
    light = (_light(pixels) @ SRGB @ np.linalg.inv(P3)).clip(0, 1)
    levels = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray(np.rint(255 * levels).astype(np.uint8))


def as_cmyk(pixels):
    return Image.fromarray(pixels[..., ::-1]).convert("CMYK")
