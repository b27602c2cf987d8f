"""Run the piece finder's network. `training/` makes it."""

import os
import threading
from importlib import resources
from typing import Any

import cv2
import numpy as np

STRIDE = 16  # pixels: the network halves the picture four times
THREADS = min(max((os.cpu_count() or 1) // 2, 1), 4)  # for one photo, as two are read at a time

_LEVELS = (np.sqrt(np.arange(256) / 255) * 2 - 1).astype(np.float32)
_threads = threading.local()  # a network keeps its working memory, which so ends with the thread that read the photos


def _loaded() -> Any:
    # Jeeves sends nothing anywhere. Some builds heed only the variable, read on import, and some only the call.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # or idle threads keep cores busy
    options.enable_mem_pattern = False  # it would set aside new memory for each size of picture
    weights = (resources.files("jeeves_tui.vision") / "finder.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


def logits(image: np.ndarray) -> np.ndarray:
    """(3, height, width) log odds of face, core and built, for an RGB image."""
    if not hasattr(_threads, "network"):
        _threads.network = _loaded()
    height, width = image.shape[:2]
    padded = cv2.copyMakeBorder(image, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_REPLICATE)
    pixels = cv2.LUT(np.concatenate(cv2.split(padded)), _LEVELS).reshape(1, 3, *padded.shape[:2])
    return _threads.network.run(None, {"pixels": pixels})[0][0, :, :height, :width]
