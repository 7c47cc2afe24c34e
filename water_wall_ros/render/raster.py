"""Compiled painting. A pixel is a uint32, 0xAARRGGBB, with the colour already multiplied by the alpha."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.fluid.compiling import inlined
from water_wall_ros.render.compiling import kernel

Pixels = NDArray[np.uint32]

# The level of a pixel that is out of a stencil's reach.
FAR = 255


class Stencil(NamedTuple):
    """The pixels near some lines."""

    indices: NDArray[np.uint32]  # into the flattened frame
    levels: NDArray[np.uint8]  # the distance to the nearest line, from 0 on it to FAR


class Layer(NamedTuple):
    """Some pixels to lay over a frame."""

    indices: NDArray[np.uint32]
    colours: Pixels


def pack(colour: NDArray[Any], alpha: NDArray[Any]) -> Pixels:
    """Makes pixels of (..., 3) red, green and blue from 0 to 255, and (...) alpha from 0 to 1."""
    channels = np.empty((*alpha.shape, 4), np.uint8)
    channels[..., 3] = np.clip(alpha, 0, 1) * 255 + 0.5
    channels[..., 2::-1] = np.clip(colour, 0, 255) * (channels[..., 3:] / np.float32(255))
    return channels.view(np.uint32)[..., 0]


@inlined
def _dim(pixel: Any, share: Any) -> Any:
    """Multiplies all four channels by `share` / 256, two at a time."""
    even = np.uint32((pixel & 0x00FF00FF) * share) >> 8 & 0x00FF00FF
    odd = np.uint32((pixel >> 8 & 0x00FF00FF) * share) & 0xFF00FF00
    return np.uint32(even | odd)


@inlined
def _over(top: Any, bottom: Any) -> Any:
    return np.uint32(top + _dim(bottom, np.uint32(256 - (top >> 24)))) | np.uint32(0xFF000000)


def trace(segments: NDArray[np.float64], reach: float, scratch: NDArray[np.uint8]) -> Stencil:
    """Finds the pixels within `reach` of (n, 4) segments. `scratch` is a frame of FAR, and is left so."""
    top, bottom, left, right, count = _mark(segments, reach, scratch)
    stencil = Stencil(np.empty(count, np.uint32), np.empty(count, np.uint8))
    _collect(scratch, top, bottom, left, right, *stencil)
    return stencil


@kernel
def _mark(segments: NDArray[np.float64], reach: float, scratch: NDArray[np.uint8]) -> tuple[int, ...]:
    """Writes the levels, and returns their bounds and their number."""
    height, width = scratch.shape
    top, bottom, left, right, count = height, 0, width, 0, 0
    for index in range(len(segments)):
        x0, y0, x1, y1 = segments[index, 0], segments[index, 1], segments[index, 2], segments[index, 3]
        first_row, end_row = _covered(y0, y1, reach, height)
        first, end = _covered(x0, x1, reach, width)
        if first_row >= end_row or first >= end:
            continue
        top, bottom, left, right = (
            min(top, first_row),
            max(bottom, end_row),
            min(left, first),
            max(right, end),
        )
        dx, dy = np.float32(x1 - x0), np.float32(y1 - y0)
        inverse, gain = np.float32(1.0 / max(float(dx * dx + dy * dy), 1e-6)), np.float32(FAR / reach)
        for row in range(first_row, end_row):
            levels = scratch[row, first:end]
            start, y = np.float32(first + 0.5 - x0), np.float32(row + 0.5 - y0)
            for column in range(len(levels)):
                x = start + np.float32(np.int32(column))
                along = min(max((x * dx + y * dy) * inverse, np.float32(0)), np.float32(1))
                off_x, off_y = x - along * dx, y - along * dy
                level = math.sqrt(off_x * off_x + off_y * off_y) * gain
                levels[column] = np.int32(min(level, np.float32(levels[column])))
    for row in range(top, bottom):
        levels = scratch[row, left:right]
        for column in range(len(levels)):
            count += levels[column] < FAR
    return top, bottom, left, right, count


@inlined
def _covered(a: float, b: float, reach: float, size: int) -> tuple[int, int]:
    return int(min(max(min(a, b) - reach, 0.0), size)), int(min(max(max(a, b) + reach + 1.0, 0.0), size))


@kernel
def _collect(
    scratch: NDArray[np.uint8],
    top: int,
    bottom: int,
    left: int,
    right: int,
    indices: Pixels,
    levels: NDArray[np.uint8],
) -> None:
    count = 0
    for row in range(top, bottom):
        line = scratch[row, left:right]
        for column in range(len(line)):
            if line[column] < FAR:
                indices[count], levels[count] = row * scratch.shape[1] + left + column, line[column]
                line[column] = FAR
                count += 1


@kernel
def paint_stencil(
    frame: Pixels, indices: Pixels, levels: NDArray[np.uint8], brush: Pixels, opacity: float
) -> None:
    """Paints onto a flattened frame. `brush` holds a pixel for each level."""
    share = np.uint32(opacity * 256)
    for item in range(len(indices)):
        colour = brush[levels[item]] if share == 256 else _dim(brush[levels[item]], share)
        frame[indices[item]] = _over(colour, frame[indices[item]])


@kernel
def paint_layer(frame: Pixels, indices: Pixels, colours: Pixels) -> None:
    for item in range(len(indices)):
        frame[indices[item]] = _over(colours[item], frame[indices[item]])


@kernel
def paint_sprites(
    frame: Pixels, sprite: Pixels, poses: NDArray[np.float64], fades: NDArray[np.float64]
) -> None:
    """Paints a sprite at each of (n, 3, 2) `poses`: where its centre, right edge and top edge are to go."""
    height, width = sprite.shape
    for index in range(len(poses)):
        x, y = poses[index, 0, 0], poses[index, 0, 1]
        right_x, right_y = poses[index, 1, 0] - x, poses[index, 1, 1] - y
        down_x, down_y = x - poses[index, 2, 0], y - poses[index, 2, 1]
        area, share = right_x * down_y - right_y * down_x, int(fades[index] * 256)
        if abs(2 * right_x - width) + abs(2 * down_y - height) + abs(right_y) + abs(down_x) < 0.01:
            stamp(frame, sprite, math.floor(x - right_x + 0.5), math.floor(y - down_y + 0.5), share)
        elif abs(area) > 0.05:
            first_row, end_row = _covered(y, y, abs(right_y) + abs(down_y), frame.shape[0])
            first, end = _covered(x, x, abs(right_x) + abs(down_x), frame.shape[1])
            to_u, to_v = width / 2 / area, height / 2 / area
            for row in range(first_row, end_row):
                for column in range(first, end):
                    dx, dy = column + 0.5 - x, row + 0.5 - y
                    u = (dx * down_y - dy * down_x) * to_u + (width - 1) / 2
                    v = (dy * right_x - dx * right_y) * to_v + (height - 1) / 2
                    if 0.0 <= u < width - 1 and 0.0 <= v < height - 1:
                        i, j = np.uint32(v), np.uint32(u)
                        upper = _mix(sprite[i, j], sprite[i, j + 1], u - j)
                        lower = _mix(sprite[i + 1, j], sprite[i + 1, j + 1], u - j)
                        frame[row, column] = _over(_dim(_mix(upper, lower, v - i), share), frame[row, column])


@inlined
def _mix(a: Any, b: Any, fraction: float) -> Any:
    share = np.uint32(fraction * 256)
    return np.uint32(_dim(a, np.uint32(256 - share)) + _dim(b, share))


@kernel
def stamp(frame: Pixels, sprite: Pixels, left: int, top: int, share: int) -> None:
    """Paints pixel for pixel, which keeps text and QR codes sharp, at an opacity of `share` / 256."""
    first, end = max(left, 0), min(left + sprite.shape[1], frame.shape[1])
    if first < end:
        for row in range(max(top, 0), min(top + sprite.shape[0], frame.shape[0])):
            source, target = sprite[row - top, first - left : end - left], frame[row, first:end]
            for column in range(len(target)):
                target[column] = _over(_dim(source[column], np.uint32(share)), target[column])
