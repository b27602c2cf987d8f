"""Train the piece finder: python -m training.train WORK_FOLDER OUT.onnx [--steps N] [--start WEIGHTS.pt]"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.scenes import SIZE, paint_scenes, photographed

WIDTHS = (16, 32, 48, 80)  # channels at 1/2, 1/4, 1/8 and 1/16 size: about 5,500 multiplications a pixel
BATCH, CROP = 12, 160
BUNDLE = 250  # scenes painted at a time
STEPS_A_BUNDLE = 400  # new scenes keep arriving, so that none is learnt by heart


def _layer(before: int, after: int, stride: int = 1, spread: int = 1) -> nn.Module:
    # An even kernel keeps a halved map centred on the pixels that it stands for.
    kernel = 4 if stride == 2 else 3
    convolution = nn.Conv2d(before, after, kernel, stride, spread, spread, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(after), nn.ReLU(inplace=True))


class Finder(nn.Module):
    """A small U-Net from RGB to the logits of face, core and built."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(zip((3, *WIDTHS), WIDTHS, strict=False))
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, stride=2), _layer(b, b)) for a, b in steps)
        self.wide = nn.ModuleList(_layer(WIDTHS[-1], WIDTHS[-1], spread=spread) for spread in (2, 2))
        self.up = nn.ModuleList(nn.ConvTranspose2d(b, a, 2, 2) for a, b in steps[:0:-1])
        self.blend = nn.ModuleList(_layer(a, a) for a, _ in steps[:0:-1])
        self.answer = nn.ConvTranspose2d(WIDTHS[0], 3, 4, 2, 1)

    def forward(self, maps: Tensor) -> Tensor:
        passed = []
        for down in self.down:
            maps = down(maps)
            passed.append(maps)
        for wide in self.wide:
            maps = maps + wide(maps)
        for up, blend, earlier in zip(self.up, self.blend, passed[-2::-1], strict=True):
            maps = blend(up(maps) + earlier)
        return self.answer(maps)


def _bundle(work: Path, seed: int) -> np.ndarray:
    path = work / f"scenes-{seed}.npy"
    if not path.exists():
        np.save(path, paint_scenes(seed, BUNDLE))
    return np.load(path, mmap_mode="r")


def _batch(rng: np.random.Generator, bundles: list[np.ndarray]) -> tuple[Tensor, Tensor]:
    crops = []
    for top, left in rng.integers(SIZE - CROP + 1, size=(BATCH, 2)):
        scene = bundles[rng.integers(len(bundles))][rng.integers(BUNDLE)]
        crops.append(photographed(rng, scene[top : top + CROP, left : left + CROP]))
    both = torch.from_numpy(np.array(crops)).permute(0, 3, 1, 2)
    # The square root opens up dark pieces on dark tables. vision/pieces/network.py does the same.
    pixels = both[:, :3].sqrt() * 2 - 1
    return pixels.contiguous(memory_format=torch.channels_last), both[:, 3:].contiguous()


def _loss(logits: Tensor, truth: Tensor) -> Tensor:
    # BuiltSides and the seams between touching pieces are few pixels, and decide whether a piece is found.
    rim = (truth[:, :1] - truth[:, 1:2] - truth[:, 2:]).clamp(0, 1)
    weight = (1 + 3 * functional.avg_pool2d(rim, 3, 1, 1)) * torch.tensor([1, 1, 0.4]).view(3, 1, 1)
    return functional.binary_cross_entropy_with_logits(logits.contiguous(), truth, weight)


def export(finder: Finder, out: Path) -> None:
    example = (torch.zeros(1, 3, CROP, CROP),)
    names = {"input_names": ["pixels"], "output_names": ["maps"]}
    sizes = {name: {2: "height", 3: "width"} for name in ("pixels", "maps")}
    torch.onnx.export(finder.eval(), example, out, opset_version=13, dynamo=False, dynamic_axes=sizes, **names)


def train(work: Path, out: Path, steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    finder = Finder().to(memory_format=torch.channels_last)
    if start:
        finder.load_state_dict(torch.load(start))
    optimiser = torch.optim.AdamW(finder.parameters(), weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.04)
    bundles = [_bundle(work, seed) for seed in range(3)]
    recent = 0.0
    for step in range(1, steps + 1):
        pixels, truth = _batch(rng, bundles)
        with torch.autocast("cpu", torch.bfloat16):
            logits = finder.train()(pixels)
        loss = _loss(logits.float(), truth)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(finder.parameters(), 1)
        optimiser.step()
        schedule.step()
        recent += loss.item() / STEPS_A_BUNDLE
        if step % STEPS_A_BUNDLE == 0 or step == steps:
            print(f"step {step} of {steps}: loss {recent:.4f}", flush=True)
            recent = 0.0
            torch.save(finder.state_dict(), work / "finder.pt")
            export(finder, out)
            bundles.append(_bundle(work, len(bundles)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=12_000)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    given = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    given.work.mkdir(parents=True, exist_ok=True)
    train(given.work, given.out, given.steps, given.start)
