"""Shows, on a toy library, that the checks pass what keeps programs working and refuse the rest."""

import tempfile
import unittest
from pathlib import Path

import api
import surface
from headers import function_name, read_statements, run

HEADER = """\
#include <stdint.h>
#define KARST_API extern __attribute__((visibility("default")))
#define KARST_SIDE_MAX 64U
#define KARST_GREY(level) ((level) * 0x10101U)
typedef int32_t karst_mode;
enum { KARST_SET = 0, KARST_PAINT = 1, };
typedef struct karst_grid karst_grid;
typedef struct karst_cell { int32_t x, y; } karst_cell;
typedef void karst_seen_fn(void *user, float share);
typedef struct karst_desc {
    uint32_t struct_size;
    uint32_t reserved;
    karst_mode mode;
    float radius;
    karst_seen_fn *seen;
} karst_desc;
KARST_API int32_t karst_fill(karst_grid *grid, karst_cell cell, const karst_desc *desc);
KARST_API int32_t karst_count(const karst_grid *grid);
"""
GROWN = ("*seen;", "*seen; double more;")


class Api(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        (cls.folder / "karst").mkdir()
        cls.build(HEADER)
        api.pin(cls.folder / "release", cls.folder, cls.folder)

    @classmethod
    def build(cls, header: str, soname: str = "libkarst.so.0", unexported: str = "") -> None:
        (cls.folder / "karst/karst.h").write_text(header)
        names = {function_name(each) for each in read_statements(cls.folder)} - {"", unexported}
        run("gcc", "-shared", "-nostdlib", f"-Wl,-soname,{soname}", "-xc", "-", "-o", cls.folder / "libkarst.so",
            text="".join(f"void {name}(void) {{}}" for name in names))

    def check(self, *edits: tuple[str, str], **linking: str) -> str:
        header = HEADER
        for old, new in edits:
            self.assertIn(old, header)
            header = header.replace(old, new)
        self.build(header, **linking)
        return api.check(self.folder / "release", self.folder, self.folder)

    def test_additions_pass(self) -> None:
        self.assertEqual(self.check(), "")
        self.assertEqual(self.check(GROWN, ("= 1,", "= 1, KARST_CARVE = 2,"),
                                    ("*desc);", "*desc);\nKARST_API void karst_clear(karst_grid *grid);")), "")
        self.assertEqual(self.check(("reserved", "flags")), "")
        self.assertEqual(self.check(("64U", "128U")), "")

    def test_abidiff_refuses(self) -> None:
        for broken, cause in [(self.check(unexported="karst_count"), "Removed function.*karst_count"),
                              (self.check(soname="libkarst.so.1"), "SONAME"),
                              (self.check(("x, y;", "x, y, z;")), "karst_cell"),
                              (self.check(("karst_cell cell,", "int64_t cell,")), "karst_fill")]:
            self.assertRegex(broken, f"(?s)abidiff refuses.*{cause}")

    def test_the_assertions_refuse_even_beside_growth(self) -> None:
        for edit, cause in [(("float radius", "int32_t radius"), "karst_desc.radius has another type"),
                            (("karst_mode mode;\n    float radius;", "float radius; karst_mode mode;"), "has moved"),
                            (("karst_mode mode;", "double first; karst_mode mode;"), "karst_desc.mode has moved"),
                            (("radius", "reach"), "no member named .radius"),
                            (("float share", "double share"), "karst_seen_fn has another type"),
                            (("(const karst_grid", "(karst_grid"), "karst_count has another type"),
                            (("PAINT = 1", "PAINT = 2"), "KARST_PAINT has another value"),
                            (("64U", "32U"), "KARST_SIDE_MAX has fallen"),
                            (("0x10101U", "0x1010100U"), "KARST_GREY. redefined")]:
            self.assertRegex(self.check(GROWN, edit), f"(?s)gcc refuses.*{cause}")


class Surface(unittest.TestCase):
    @staticmethod
    def lost(old: dict[str, object], new: dict[str, object]) -> str:
        return surface.lost(list(surface.accepted("a", old)), list(surface.accepted("a", new)))

    def test_a_choice_may_come_but_not_go(self) -> None:
        self.assertEqual(self.lost({"enum": ["b"]}, {"enum": ["c", "b"]}), "")
        self.assertEqual(self.lost({"enum": ["c", "b"]}, {"enum": ["b"]}), 'no longer true: a is "c"\n')

    def test_a_range_may_only_widen(self) -> None:
        old = {"type": "number", "minimum": 1, "maximum": 9}
        self.assertEqual(self.lost(old, {"type": "number", "minimum": 0}), "")
        for key, value in ("minimum", 2), ("maximum", 8), ("type", "integer"), ("type", "string"):
            self.assertIn("a is number from 1 to 9", self.lost(old, {**old, key: value}))


if __name__ == "__main__":
    unittest.main()
