"""Pictures in half blocks, two pixels to a cell: the reels' symbols and the banner's letters."""

from collections.abc import Sequence

SYMBOLS = {
    "7": ("#####", "#..##", "..##.", ".##..", ".##..", ".##.."),
    "$": (".####", "#.#..", ".###.", "..#.#", "####.", "..#.."),
    "♦": ("..#..", ".###.", "#####", "#####", ".###.", "..#.."),
    "♠": ("..#..", ".###.", "#####", "#####", "..#..", ".###."),
}

_LETTERS = {
    "A": (".##.", "#..#", "####", "#..#", "#..#"),
    "E": ("####", "#...", "###.", "#...", "####"),
    "I": ("###", ".#.", ".#.", ".#.", "###"),
    "L": ("#...", "#...", "#...", "#...", "####"),
    "N": ("#...#", "##..#", "#.#.#", "#..##", "#...#"),
    "O": (".##.", "#..#", "#..#", "#..#", ".##."),
    "S": (".###", "#...", ".##.", "...#", "###."),
    "T": ("#####", "..#..", "..#..", "..#..", "..#.."),
    "U": ("#..#", "#..#", "#..#", "#..#", ".##."),
    "W": ("#...#", "#...#", "#.#.#", "#.#.#", ".#.#."),
    "Y": ("#...#", ".#.#.", "..#..", "..#..", "..#.."),
    " ": ("..",) * 5,
}
_HALVES = {("#", "#"): "█", ("#", "."): "▀", (".", "#"): "▄", (".", "."): " "}


def half_blocks(pixels: Sequence[str]) -> list[str]:
    pairs = zip(pixels[::2], pixels[1::2], strict=True)
    return ["".join(_HALVES[pair] for pair in zip(upper, lower, strict=True)) for upper, lower in pairs]


def banner(text: str) -> list[str]:
    rows = [".".join(_LETTERS[letter][row] for letter in text) for row in range(5)]
    return half_blocks(["." * len(rows[0]), *rows])
