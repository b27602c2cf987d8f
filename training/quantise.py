"""Round the piece finder to eight bits: python -m training.quantise FINDER.onnx OUT.onnx"""

import argparse
from pathlib import Path

import numpy as np
from onnxruntime.quantization import CalibrationDataReader, CalibrationMethod, QuantType, quantize_static

from training.scenes import CROP, paint_scenes, photographed

SCENES = 250  # that show how large each layer's values get
COVERED = 99.999  # percent of those values: covering the rest too would make every step coarser


class Scenes(CalibrationDataReader):
    def __init__(self) -> None:
        rng = np.random.default_rng(0)
        photos = (photographed(rng, scene)[:CROP, :CROP, :3] for scene in paint_scenes(0, SCENES))
        self._inputs = ({"pixels": np.sqrt(photo).transpose(2, 0, 1)[None] * 2 - 1} for photo in photos)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._inputs, None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("finder", type=Path)
    parser.add_argument("out", type=Path)
    given = parser.parse_args()
    quantize_static(
        given.finder,
        given.out,
        Scenes(),
        op_types_to_quantize=["Conv", "Relu"],
        per_channel=True,
        activation_type=QuantType.QUInt8,
        calibrate_method=CalibrationMethod.Percentile,
        extra_options={"CalibPercentile": COVERED},
    )
