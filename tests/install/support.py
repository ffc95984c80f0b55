"""What the tests of installing share: an empty folder, a .vox, and the check of its picture."""

import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path
from typing import Callable

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("KARST_BUILD", "build")).resolve()
TEN_LINES = CHECKOUT / "examples/ten_lines/main.c"

Pixel = tuple[int, int, int]
Rows = list[list[Pixel]]


def package(pattern: str) -> Path:
    (found,) = (BUILD / "package").glob(pattern)
    return found


def tower_vox() -> bytes:
    """A red cube with a blue one on top of it."""
    def chunk(name: bytes, content: bytes, children: bytes = b"") -> bytes:
        return name + struct.pack("<II", len(content), len(children)) + content + children

    cells = [bytes((x, y, z, 1 + z // 4)) for x in range(4) for y in range(4) for z in range(8)]
    palette = bytes((220, 20, 20, 255, 20, 20, 220, 255)).ljust(1024, b"\0")
    model = chunk(b"SIZE", struct.pack("<III", 4, 4, 8)) + chunk(b"XYZI", struct.pack("<I", 128) + b"".join(cells))
    return b"VOX " + struct.pack("<I", 150) + chunk(b"MAIN", b"", model + chunk(b"RGBA", palette))


def to_pixels(row: bytes, channels: int) -> list[Pixel]:
    return list(zip(row[0::channels], row[1::channels], row[2::channels]))


def read_png(path: Path) -> Rows:
    data = path.read_bytes()
    width, height, depth, kind = struct.unpack_from(">IIBB", data, 16)
    assert data[1:4] == b"PNG" and depth == 8
    channels = {2: 3, 6: 4}[kind]
    at, packed = 8, b""
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12

    predictors: list[Callable[[int, int, int], int]] = [
        lambda left, up, corner: 0, lambda left, up, corner: left, lambda left, up, corner: up,
        lambda left, up, corner: (left + up) // 2,
        lambda left, up, corner: min(left, up, corner, key=lambda near: abs(left + up - corner - near))]
    filtered, stride = zlib.decompress(packed), 1 + width * channels
    rows, above = [], bytearray(channels + stride)
    for y in range(height):
        predict = predictors[filtered[y * stride]]
        row = bytearray(channels) + filtered[y * stride + 1:(y + 1) * stride]
        for i in range(channels, len(row)):
            row[i] = (row[i] + predict(row[i - channels], above[i], above[i - channels])) % 256
        rows.append(to_pixels(bytes(row[channels:]), channels))
        above = row
    return rows


class InEmptyFolder(unittest.TestCase):
    """Each class works in a folder outside the checkout, which holds only tower.vox at first."""

    folder: Path
    environment: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="karst-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        (cls.folder / "tower.vox").write_bytes(tower_vox())
        # What `make` and git hand down is about the checkout.
        cls.environment = {name: value for name, value in os.environ.items()
                           if not name.startswith(("MAKE", "GIT_", "LUA_")) and name != "DESTDIR"}

    @classmethod
    def call(cls, *command: object, status: int = 0, **variables: object) -> str:
        """Runs a command, checks its exit status, and gives all that it printed."""
        words = [str(word) for word in command]
        added = {name: str(value) for name, value in variables.items()}
        done = subprocess.run(words, cwd=cls.folder, env=cls.environment | added, text=True, check=False,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if done.returncode != status:
            raise AssertionError(f"{' '.join(words)} gave {done.returncode}, not {status}:\n{done.stdout}")
        return done.stdout

    def assert_tower(self, rows: Rows) -> None:
        """Down the middle there is background, blue, red and background again."""
        def name(red: int, green: int, blue: int) -> str:
            return "r" if red > 2 * max(green, blue) else "b" if blue > 2 * max(red, green) else "."

        names = ["".join(name(*pixel) for pixel in row) for row in rows]
        self.assertRegex("".join(row[len(row) // 2] for row in names), r"^\.+b{10,}\.?r{10,}\.+$")
        self.assertEqual({row[0] + row[-1] for row in names}, {".."})

    def assert_draws(self, *command: object) -> None:
        """The command writes the tower as scene.png."""
        picture = self.folder / "scene.png"
        picture.unlink(missing_ok=True)
        self.call(*command)
        self.assert_tower(read_png(picture))

    def assert_program_draws(self, karst: object) -> None:
        self.assert_draws(karst, "render", "tower.vox", "-o", "scene.png", "--size", "160x120")
