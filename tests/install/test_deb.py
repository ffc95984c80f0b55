"""The Debian package. It is only unpacked, but when CI=true it is installed with apt and removed again."""

import os
from pathlib import Path

from support import TEN_LINES, InEmptyFolder, package


class Deb(InEmptyFolder):
    root: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        if os.environ.get("CI") == "true" and not Path("/usr/bin/karst").exists():
            apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "--yes", "--no-install-recommends"]
            cls.call(*apt, "install", package("*.deb"))
            cls.addClassCleanup(cls.call, *apt, "purge", "karst")
            cls.root = Path("/")
            return
        cls.root = cls.folder / "root"
        cls.call("dpkg-deb", "--extract", package("*.deb"), cls.root)
        libraries = next(cls.root.rglob("libkarst.so")).parent
        cls.environment |= {"LD_LIBRARY_PATH": str(libraries), "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
                            "LUA_CPATH": str(libraries / "lua/5.4/?.so")}

    def field(self, name: str) -> set[str]:
        entries = self.call("dpkg-deb", "--field", package("*.deb"), name).split(",")
        return {entry.split()[0] for entry in entries}

    def test_the_program_draws(self) -> None:
        self.assert_program_draws(self.root / "usr/bin/karst")

    def test_ten_lines_draw(self) -> None:
        self.assertLessEqual(len(TEN_LINES.read_text().splitlines()), 10)
        self.call("cc", TEN_LINES, *self.call("pkg-config", "--cflags", "--libs", "karst-io").split())
        self.assert_draws("./a.out", "tower.vox")

    def test_lua_finds_the_module(self) -> None:
        script = 'local karst = require "karst"; print(karst.createWorld{}:fillBox({0, 0, 0}, {3, 3, 3}, "#4d9933"))'
        self.assertEqual(self.call("lua5.4", "-e", script), "64\n")

    def test_it_depends_on_the_package_of_each_library_that_it_links(self) -> None:
        depends = self.field("Depends")
        for program in ("karst", "karst-studio"):
            headers = self.call("objdump", "-p", self.root / "usr/bin" / program).splitlines()
            needed = [line.split()[1] for line in headers if "NEEDED" in line]
            self.assertIn("libc.so.6", needed)
            owners = self.call("dpkg-query", "--search", *(f"*/{soname}" for soname in needed)).splitlines()
            for soname in needed:
                self.assertTrue(depends & {line.split(":")[0] for line in owners if line.endswith(soname)}, soname)

    def test_it_recommends_what_is_loaded_later(self) -> None:
        wanted = {"libvulkan1", "mesa-vulkan-drivers", "libgl1-mesa-dri", "fonts-dejavu-core"}
        recommended = self.field("Recommends")
        self.assertLessEqual(wanted, recommended)
        self.assertRegex(" ".join(recommended), r"\blibassimp\d+\b")
