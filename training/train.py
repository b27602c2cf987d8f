"""Train the piece finder: python -m training.train WORK_FOLDER OUT.onnx [--steps N] [--start EARLIER.onnx]

A run that was stopped goes on from its last checkpoint in the work folder.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.scenes import CROP, SIZE, paint_scenes, photographed

WIDTHS = (16, 32, 48, 80)  # channels at 1/2, 1/4, 1/8 and 1/16 size: about 5,500 multiplications a pixel
BATCH = 10
BUNDLE = 250  # scenes painted at a time
FIRST_BUNDLES = 10
STEPS_A_BUNDLE = 600  # new scenes keep arriving, so that none is learnt by heart
RATE = 0.0008  # of a kernel's size, by which one step changes it at most
BIAS_RATE = 0.0005
WARMING = 100  # steps over which the rates rise
MOMENTUM = 0.95
DECAY = 0.02  # of the rate, by which kernels shrink at each step


def _layer(before: int, after: int, stride: int = 1, spread: int = 1) -> nn.Module:
    # An even kernel keeps a halved map centred on the pixels that it stands for.
    convolution = nn.Conv2d(before, after, 4 if stride == 2 else 3, stride, spread, spread)
    nn.init.kaiming_normal_(convolution.weight)
    return nn.Sequential(convolution, nn.ReLU(inplace=True))


class Finder(nn.Module):
    """A small U-Net from RGB to the logits of face, core and built, which have one more pixel all round."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(zip((3, *WIDTHS), WIDTHS, strict=False))
        self.down = nn.ModuleList(nn.Sequential(_layer(a, b, stride=2), _layer(b, b)) for a, b in steps)
        self.wide = nn.ModuleList(_layer(WIDTHS[-1], WIDTHS[-1], spread=spread) for spread in (2, 2))
        self.up = nn.ModuleList(nn.Sequential(nn.ConvTranspose2d(b, a, 2, 2), _layer(a, a)) for a, b in steps[:0:-1])
        # The same as a transposed convolution of 4x4, which OpenCV takes five times as long over.
        self.answer = nn.Sequential(nn.Conv2d(WIDTHS[0], 4 * 3, 2, padding=1), nn.PixelShuffle(2))

    def forward(self, maps: Tensor) -> Tensor:
        passed = []
        for down in self.down:
            maps = down(maps)
            passed.append(maps)
        for wide in self.wide:
            maps = maps + wide(maps)
        for (enlarge, blend), earlier in zip(self.up, passed[-2::-1], strict=True):
            maps = blend(enlarge(maps) + earlier)
        return self.answer(maps)


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal for each kernel. It needs far fewer steps than Adam.

    PyTorch's own takes only matrices, and works in bfloat16, which most processors have to emulate.
    """

    def __init__(self, kernels: list[Tensor]) -> None:
        super().__init__(kernels, {"lr": RATE})
        for kernel in kernels:
            self.state[kernel] = {"momentum": torch.zeros_like(kernel), "size": kernel.detach().norm()}

    @torch.no_grad()
    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for kernel, state in self.state.items():
            way = kernel.grad.lerp(state["momentum"].lerp_(kernel.grad, 1 - MOMENTUM), MOMENTUM).flatten(1)
            way = way / (way.norm() + 1e-12)
            for _ in range(5):  # Newton-Schulz
                square = way @ way.T
                way = 3.4445 * way + (2.0315 * square @ square - 4.775 * square) @ way
            kernel.mul_(1 - DECAY * rate).sub_(way.view(kernel.shape) * (rate * state["size"] / (way.norm() + 1e-12)))


def _bundle(work: Path, seed: int) -> np.ndarray:
    path = work / f"scenes-{seed}.npy"
    if not path.exists():
        np.save(path, paint_scenes(seed, BUNDLE))
    return np.load(path, mmap_mode="r")


def _batch(rng: np.random.Generator, bundles: list[np.ndarray]) -> tuple[Tensor, Tensor]:
    crops = []
    for top, left in rng.integers(SIZE - CROP + 1, size=(BATCH, 2)):
        # The later bundles have been seen less, and are drawn more.
        scene = bundles[int(len(bundles) * rng.random() ** 0.75)][rng.integers(BUNDLE)]
        crops.append(photographed(rng, scene[top : top + CROP, left : left + CROP]))
    both = torch.from_numpy(np.array(crops)).permute(0, 3, 1, 2)
    # The square root opens up dark pieces on dark tables. vision/pieces/network.py does the same.
    pixels = both[:, :3].sqrt() * 2 - 1
    return pixels.contiguous(memory_format=torch.channels_last), both[:, 3:].contiguous()


def _loss(logits: Tensor, truth: Tensor) -> Tensor:
    # Rims and the seams between touching pieces are few pixels, and decide whether a piece is found.
    face, core, built = truth.split(1, 1)
    near = functional.avg_pool2d(torch.cat([(face - core - built).clamp(0, 1), built], 1), 3, 1, 1)
    rim = near[:, :1] + 4 * near[:, 1:] * (1 - near[:, 1:])
    weight = (1 + 3 * rim) * torch.tensor([1, 1, 0.5]).view(3, 1, 1)
    return functional.binary_cross_entropy_with_logits(logits.contiguous(), truth, weight)


def export(finder: Finder, out: Path) -> None:
    """For one size of picture. OpenCV runs it on any other, and version 4 cannot read a network whose size is open."""
    names = {"input_names": ["pixels"], "output_names": ["maps"]}
    torch.onnx.export(finder, (torch.zeros(1, 3, CROP, CROP),), out, opset_version=13, dynamo=False, **names)


def _take_weights(finder: Finder, earlier: Path) -> None:
    graph = onnx.load(earlier).graph
    weights = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    # The layers are made in the order that they run.
    in_order = [weights[name] for node in graph.node if "Conv" in node.op_type for name in node.input[1:]]
    finder.load_state_dict(dict(zip(finder.state_dict(), in_order, strict=True)))


def train(work: Path, out: Path, steps: int, start: Path | None) -> None:
    torch.manual_seed(0)
    finder, checkpoint, done = Finder().to(memory_format=torch.channels_last), work / "checkpoint.pt", 0
    if start:
        _take_weights(finder, start)
    kernels, biases = ([one for one in finder.parameters() if one.ndim == axes] for axes in (4, 1))
    optimisers = {RATE: Muon(kernels), BIAS_RATE: torch.optim.Adam(biases, fused=True)}
    parts = [finder, *optimisers.values()]
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for first in range(done, steps, STEPS_A_BUNDLE):
        rng, losses = np.random.default_rng(first), []
        bundles = [_bundle(work, seed) for seed in range(FIRST_BUNDLES + first // STEPS_A_BUNDLE)]
        for step in range(first + 1, min(first + STEPS_A_BUNDLE, steps) + 1):
            pixels, truth = _batch(rng, bundles)
            loss = _loss(finder(pixels)[..., 1:-1, 1:-1], truth)
            finder.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(finder.parameters(), 1)
            for rate, optimiser in optimisers.items():
                optimiser.param_groups[0]["lr"] = rate * min(step / WARMING, 1 - step / steps)
                optimiser.step()
            losses.append(loss.item())
        print(f"step {step} of {steps}: loss {np.mean(losses):.4f}", flush=True)
        torch.save((step, [part.state_dict() for part in parts]), checkpoint)
        export(finder, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--start", type=Path, help="a network to go on from")
    given = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    given.work.mkdir(parents=True, exist_ok=True)
    train(given.work, given.out, given.steps, given.start)
