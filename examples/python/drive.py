#!/usr/bin/env python3
"""Drives the shared library through ctypes: edits a grid, casts a ray, draws a picture and reads an error.

Usage: drive.py [LIBRARY]    The default is the installed libkarst.
"""

import ctypes
import ctypes.util
import sys
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_float, c_int32, c_uint32, c_uint64, c_void_p, sizeof
from typing import Any

AIR = 0
ERROR_ARGUMENT = 1
FACE_POS_Y = 4
RENDER_FLAT = 1


class IVec3(Structure):
    _fields_ = [("x", c_int32), ("y", c_int32), ("z", c_int32)]


class Vec3(Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class DVec3(Structure):
    _fields_ = [("x", c_double), ("y", c_double), ("z", c_double)]


class Ray(Structure):
    _fields_ = [("origin", DVec3), ("direction", Vec3), ("max_distance", c_float)]


class Hit(Structure):
    _fields_ = [("cell", IVec3), ("value", c_uint32), ("distance", c_double), ("face", c_int32), ("reserved", c_uint32)]


class Camera(Structure):
    _fields_ = [("struct_size", c_uint32), ("projection", c_int32), ("eye", DVec3), ("target", DVec3), ("up", DVec3),
                ("fov_degrees", c_double), ("view_height", c_double)]


class Picture(Structure):
    """A struct that starts with its size may stop early: the fields after that take their defaults."""

    _fields_ = [("struct_size", c_uint32), ("mode", c_int32), ("width", c_uint32), ("height", c_uint32),
                ("antialias", c_uint32), ("flags", c_uint32), ("pixels", c_void_p)]


class KarstError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def open_library(path: str) -> ctypes.CDLL:
    """Loads Karst and declares the calls used here. One that fails raises KarstError."""
    karst = ctypes.CDLL(path)
    karst.karst_last_error.restype = c_char_p

    def check(status: int) -> None:
        if status != 0:
            raise KarstError(status, karst.karst_last_error().decode(errors="replace"))

    signatures: list[tuple[Any, Any, tuple[Any, ...]]] = [
        (karst.karst_grid_create, check, (c_void_p, POINTER(c_void_p))),
        (karst.karst_grid_destroy, None, (c_void_p,)),
        (karst.karst_grid_count, c_uint64, (c_void_p,)),
        (karst.karst_grid_fill_box, check, (c_void_p, IVec3, IVec3, c_uint32, c_void_p)),
        (karst.karst_grid_fill_ball, check, (c_void_p, IVec3, c_double, c_uint32, c_void_p)),
        (karst.karst_grid_raycast, check, (c_void_p, POINTER(Ray), POINTER(Hit))),
        (karst.karst_renderer_create, check, (c_void_p, POINTER(c_void_p))),
        (karst.karst_renderer_destroy, None, (c_void_p,)),
        (karst.karst_renderer_draw, check, (c_void_p, c_void_p, POINTER(Camera), POINTER(Picture))),
    ]
    for function, result, arguments in signatures:
        function.restype = result
        function.argtypes = arguments
    return karst


def rgb(red: int, green: int, blue: int) -> int:
    return 0xFF << 24 | red << 16 | green << 8 | blue


GRASS = rgb(90, 140, 70)
EARTH = rgb(110, 80, 50)


def dig_crater(karst: ctypes.CDLL, grid: c_void_p) -> None:
    karst.karst_grid_fill_box(grid, IVec3(-16, -8, -16), IVec3(15, -2, 15), EARTH, None)
    karst.karst_grid_fill_box(grid, IVec3(-16, -1, -16), IVec3(15, -1, 15), GRASS, None)
    karst.karst_grid_fill_ball(grid, IVec3(0, 0, 0), 4, AIR, None)
    dug = sum(x * x + y * y + z * z <= 16 for x in range(-4, 5) for y in range(-4, 0) for z in range(-4, 5))
    assert karst.karst_grid_count(grid) == 32 * 8 * 32 - dug


def cast_ray(karst: ctypes.CDLL, grid: c_void_p) -> None:
    hit = Hit()
    karst.karst_grid_raycast(grid, Ray(DVec3(0.5, 10, 0.5), Vec3(0, -1, 0)), hit)
    assert (hit.cell.y, hit.value, hit.distance, hit.face) == (-5, EARTH, 14, FACE_POS_Y)
    print(f"the crater's floor is {hit.distance:g} voxels down")


def draw_from_above(karst: ctypes.CDLL, grid: c_void_p) -> None:
    side = 64
    pixels = ctypes.create_string_buffer(side * side * 4)
    camera = Camera(sizeof(Camera), eye=DVec3(0, 40, 0))
    picture = Picture(sizeof(Picture), RENDER_FLAT, side, side, pixels=ctypes.addressof(pixels))
    renderer = c_void_p()
    karst.karst_renderer_create(None, byref(renderer))
    try:
        karst.karst_renderer_draw(renderer, grid, camera, picture)
    finally:
        karst.karst_renderer_destroy(renderer)

    def pixel(x: int, y: int) -> bytes:
        return pixels.raw[4 * (y * side + x):][:4]

    assert rgb(*pixel(32, 32)[:3]) == EARTH and rgb(*pixel(32, 16)[:3]) == GRASS
    assert pixel(0, 0)[3] == 0, "the corner shows no ground"


def fail(karst: ctypes.CDLL, grid: c_void_p) -> None:
    try:
        karst.karst_grid_fill_ball(grid, IVec3(0, 0, 0), -1, AIR, None)
    except KarstError as error:
        assert error.status == ERROR_ARGUMENT and "radius" in str(error)
        print(f"refused: {error}")
    else:
        raise AssertionError("a negative radius was accepted")


def main() -> None:
    path = sys.argv[1] if len(sys.argv) > 1 else ctypes.util.find_library("karst")
    if path is None:
        sys.exit("libkarst is not installed: give its path, such as build/lib/libkarst.so")
    karst = open_library(path)
    grid = c_void_p()
    karst.karst_grid_create(None, byref(grid))
    try:
        for step in (dig_crater, cast_ray, draw_from_above, fail):
            step(karst, grid)
    finally:
        karst.karst_grid_destroy(grid)


if __name__ == "__main__":
    main()
