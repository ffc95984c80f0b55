"""A CMake project that fetches Karst from a git repository, which is made of the source archive."""

import re

from support import CHECKOUT, InEmptyFolder, package, to_pixels


class Fetched(InEmptyFolder):
    def make_repository(self) -> str:
        (self.folder / "karst").mkdir()
        self.call("tar", "-xf", package("*.tar.gz"), "-C", "karst", "--strip-components=1")
        git = ("git", "-C", "karst", "-c", "user.name=test", "-c", "user.email=test@karst.invalid")
        for step in (("init", "--initial-branch=main"), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Unpack")):
            self.call(*git, *step)
        return (self.folder / "karst").as_uri()

    def build(self, *options: str, target: str = "all") -> set[str]:
        """Builds with no optimisation, and gives the libraries that there are then."""
        self.call("cmake", "-S", CHECKOUT / "tests/install/fetch", "-B", "game", *options, CXX="false")
        self.call("cmake", "--build", "game", "--target", target)
        return {file.name for file in (self.folder / "game").rglob("libkarst*") if not file.name.endswith(".abi.gz")}

    # One test, as each step goes on from the build before it.
    def test_it_builds_only_what_is_asked_for(self) -> None:
        built = self.build(f"-DURL={self.make_repository()}", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")
        self.assertEqual(built, {"libkarst.a"})
        self.call("cmake", "--install", "game", "--prefix", "installed")
        self.assertFalse((self.folder / "installed").exists())

        self.assertEqual(self.build(target="draw"), {"libkarst.a", "libkarst-codec.a"})
        self.call("game/draw")
        pixels = to_pixels((self.folder / "scene.rgba").read_bytes(), 4)
        self.assert_tower([pixels[at:at + 160] for at in range(0, len(pixels), 160)])

        built = self.build("-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=OFF", "-DKARST_BUILD_APPS=ON",
                           "-DKARST_WITH_ASSIMP=OFF", target="karst-cli")
        self.assertEqual(built, {"libkarst.a", "libkarst-codec.a", "libkarst-io.a"})
        self.check_that_the_program_says_what_it_lacks("game/_deps/karst-build/karst")

    def check_that_the_program_says_what_it_lacks(self, karst: str) -> None:
        self.assert_program_draws(karst)
        self.assertEqual(re.findall(r"^  (\w+) +no", self.call(karst, "--version"), re.M),
                         ["gpu", "script", "studio", "assimp"])
        self.call(karst, "convert", "tower.vox", "tower.glb")
        for arguments, cause in (("run", "needs scripting"), ("mcp", "needs scripting"), ("view", "was not built"),
                                 ("render tower.vox -o a.png --backend gpu", "without GPU support"),
                                 ("info tower.glb", "needs Assimp")):
            self.assertIn(cause, self.call(karst, *arguments.split(), status=1))

    def test_it_says_how_to_get_xxhash(self) -> None:
        said = self.call("cmake", "-S", CHECKOUT, "-B", "bare", "-DKARST_XXHASH_HEADER=", status=1)
        self.assertIn("libxxhash-dev", said)
