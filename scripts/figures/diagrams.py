"""The diagrams that explain layouts and the segmented reduce."""

from itertools import accumulate, groupby
from typing import NamedTuple

from .svg import INK, ON_TINT, TINTS, Picture

CELL = 28


def cell(picture: Picture, x: float, y: float, label: str, tint: int, rounding: float = 2) -> None:
    picture.box(x + 1, y, CELL - 2, CELL - 2, TINTS[tint], rx=rounding)
    picture.text(x + CELL / 2, y + CELL / 2 - 1, label, "middle", fill=ON_TINT)


def layouts() -> Picture:
    threads, items = 4, 3
    picture = Picture("Blocked and striped layouts of 12 items over 4 threads", 760, 232)
    held = {
        "co::blocked": [[rank * items + i for i in range(items)] for rank in range(threads)],
        "co::striped": [[rank + i * threads for i in range(items)] for rank in range(threads)],
    }
    for left, (name, by_rank) in zip((0, 400), held.items(), strict=True):
        picture.heading(left, 10, f"co::items<T, {items}, {name}>")
        picture.text(left, 34, "The group's sequence, coloured by thread")
        for i in range(items):
            picture.text(left + 110 + (i + 0.5) * (CELL + 6) - 3, 98, f"x[{i}]", "middle")
        for rank, positions in enumerate(by_rank):
            y = 110 + rank * (CELL + 2)
            picture.text(left + 100, y + CELL / 2 - 1, f"rank {rank} holds", "end")
            for i, position in enumerate(positions):
                cell(picture, left + position * CELL, 48, str(position), rank)
                cell(picture, left + 110 + i * (CELL + 6), y, str(position), rank)
    return picture


class Step(NamedTuple):
    segment: int
    item: int | None  # None is the segment's end


def tile_split() -> Picture:
    """Follows kernel/chunks.hpp. That moves a cut which falls just before an end, so the example has none."""
    segments = [[5, 1], [], [2], [7, 3, 1, 4, 1, 5, 2, 6, 2, 3, 5], [8], [4, 2, 3]]
    blocks, tile_items, block_pitch = 3, 4, 256
    steps = [Step(number, item) for number, items in enumerate(segments) for item in [*items, None]]
    length = len(steps) // blocks

    picture = Picture("How a segmented sum divides 18 items in 6 segments over 3 blocks", 760, 442)
    offsets = ", ".join(map(str, accumulate(map(len, segments), initial=0)))
    picture.heading(0, 10, f"The values, coloured by segment. The offsets are {offsets}.")
    for place, step in enumerate(step for step in steps if step.item is not None):
        cell(picture, place * CELL, 26, str(step.item), step.segment)
    picture.heading(
        0, 82, "1. Each item is a step, and so is each segment's end (round). Blocks take equal chunks of steps."
    )
    picture.heading(0, 176, f"2. A block streams the items of its chunk in tiles, here of {tile_items}.")
    picture.heading(
        0, 252, "3. It writes the segments that lie wholly in its chunk, and leaves a partial sum for any other."
    )
    picture.heading(0, 392, "4. The last block to finish joins the partial sums, in order.")

    parts = []
    for block in range(blocks):
        left, chunk = block * block_pitch, steps[block * length : (block + 1) * length]
        picture.text(left + length * CELL / 2, 106, f"block {block}", "middle")
        for place, (segment, item) in enumerate(chunk):
            label, rounding = (f"s{segment}", CELL / 2) if item is None else (str(item), 2)
            cell(picture, left + place * CELL, 120, label, segment, rounding)

        for place, step in enumerate(step for step in chunk if step.item is not None):
            x = left + 3 + place * CELL + place // tile_items * 8
            if place % tile_items == 0:
                picture.box(x - 2, 193, tile_items * CELL + 4, CELL + 4, "none", stroke=INK, rx=4)
            cell(picture, x, 196, str(step.item), step.segment)

        for row, (segment, own) in enumerate(groupby(chunk, lambda step: step.segment)):
            items = [step.item for step in own if step.item is not None]
            is_whole = items == segments[segment]
            if not is_whole:
                parts.append((segment, sum(items)))
            result(
                picture, left, 268 + row * 26, segment, f"{f'out[{segment}]' if is_whole else 'partial'} = {sum(items)}"
            )

    (joined,) = {segment for segment, _ in parts}
    terms = " + ".join(str(total) for _, total in parts)
    result(picture, 0, 408, joined, f"out[{joined}] = {terms} = {sum(segments[joined])}", width=190)
    return picture


def result(picture: Picture, x: float, y: float, segment: int, words: str, width: float = 96) -> None:
    picture.box(x + 1, y, width, 23, TINTS[segment], rx=2)
    picture.text(x + 9, y + 11.5, words, fill=ON_TINT)
