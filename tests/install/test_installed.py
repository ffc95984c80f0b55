"""What `cmake --install` gives, after it has been moved to another folder."""

import re
import shutil
import sys
from pathlib import Path

from support import BUILD, CHECKOUT, TEN_LINES, InEmptyFolder

# Each other header belongs to the core.
HEADERS = {"karst-codec": {"codec.h"}, "karst-io": {"io.h", "world_file.h"}, "karst-gpu": {"gpu.h"},
           "karst-script": {"script.h", "toolbox.h"}}


class Installed(InEmptyFolder):
    prefix: Path
    libraries: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.call("cmake", "--install", BUILD, "--prefix", "/opt/karst", DESTDIR=cls.folder / "stage")
        cls.prefix = (cls.folder / "stage/opt/karst").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.rglob("libkarst.so")).parent

    def compile(self, source: Path, *modules: str) -> None:
        flags = self.call("pkg-config", "--cflags", "--libs", *modules, PKG_CONFIG_PATH=self.libraries / "pkgconfig")
        self.call("cc", source, *flags.split(), "-lm", f"-Wl,-rpath,{self.libraries}")

    def dynamic(self, file: Path, tag: str) -> set[str]:
        return set(re.findall(rf"{tag} +(\S+)", self.call("objdump", "-p", file)))

    def options_by_command(self) -> dict[str, set[str]]:
        karst = self.prefix / "bin/karst"
        commands = re.findall(r"^  (\w+)", self.call(karst, "--help").split("Options:")[0], re.M)
        self.assertIn("render", commands)
        tables = {name: self.call(karst, name, "--help").split("Options:")[1] for name in commands}
        return {name: set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", table, re.M)) for name, table in tables.items()}

    def test_each_library_exports_what_its_headers_declare(self) -> None:
        folder = self.prefix / "include/karst"
        core = {header.name for header in folder.iterdir()}.difference(*HEADERS.values())
        for library, headers in (HEADERS | {"karst": core}).items():
            text = "".join((folder / header).read_text() for header in headers)
            declared = set(re.findall(r"^KARST_API [^(;]*?(\w+)\(", text, re.M))
            file = self.libraries / f"lib{library}.so"
            self.assertEqual(set(self.call("nm", "-D", "--defined-only", "-j", file).split()), declared)
            self.assertNotIn("kst_", self.call("nm", "-D", file))
            (soname,) = self.dynamic(file, "SONAME")
            self.assertRegex(soname, rf"^lib{library}\.so\.\d")
            self.assertTrue((self.libraries / soname).samefile(file))

    def test_the_core_needs_only_the_c_library(self) -> None:
        # The loader is the part of the C library that finds thread-local variables.
        needed = {name for name in self.dynamic(self.libraries / "libkarst.so", "NEEDED") if "ld-linux" not in name}
        self.assertEqual(needed, {"libc.so.6", "libm.so.6"})

    def test_a_failure_in_karst_io_leaves_its_message_in_the_core(self) -> None:
        self.compile(TEN_LINES, "karst-io")
        self.assertRegex(self.call("./a.out", "absent.vox", status=1), "absent.vox: .*No such file")
        self.assert_draws("./a.out", "tower.vox")

    def test_examples_run_on_the_shared_libraries(self) -> None:
        for example, part in (("scene", "io"), ("replicate", "io"), ("script", "script"), ("gpu", "gpu")):
            with self.subTest(example):
                self.compile(CHECKOUT / f"examples/{example}.c", "karst-io", f"karst-{part}")
                self.call("./a.out")

    def test_pkg_config_links_statically(self) -> None:
        static = shutil.copytree(self.prefix, self.folder / "static", ignore=shutil.ignore_patterns("*.so*"))
        path = static / self.libraries.relative_to(self.prefix) / "pkgconfig"
        for source, part in ((CHECKOUT / "examples/script.c", "script"), (CHECKOUT / "examples/gpu.c", "gpu"),
                             (TEN_LINES, "io")):
            flags = self.call("pkg-config", "--static", "--cflags", "--libs", f"karst-{part}", "karst-io",
                              PKG_CONFIG_PATH=path).split()
            self.call("cc", source, *flags)
        self.assert_draws("./a.out", "tower.vox")
        # As a host's plug-in does.
        self.call("cc", "-shared", "-fPIC", "-Wl,--no-undefined", "-o", "plugin.so", TEN_LINES, *flags)

    def test_find_package(self) -> None:
        configure = ("cmake", "-S", CHECKOUT / "tests/install/find", "-B", "found",
                     f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for kind in ("static", "shared", ""):
            with self.subTest(kind):
                self.call(*configure, f"-DEXTRA={kind}")
                self.call("cmake", "--build", "found")
                is_shared = any("karst" in name for name in self.dynamic(self.folder / "found/draw", "NEEDED"))
                self.assertEqual(is_shared, kind != "static")
                self.assert_draws("found/draw", "tower.vox")
                self.call("found/script")
        self.assertIn("karst::sound: no such shared library", self.call(*configure, "-DEXTRA=sound", status=1))

    def test_python_drives_the_core(self) -> None:
        self.assertIn("refused", self.call(sys.executable, CHECKOUT / "examples/python/drive.py",
                                           self.libraries / "libkarst.so", PYTHONOPTIMIZE=""))

    def test_the_program_finds_the_studio_beside_it(self) -> None:
        link = self.folder / "link"
        link.symlink_to(self.prefix / "bin/karst")
        self.assertEqual(re.findall(r"^  (\w+) +yes", self.call(link, "--version"), re.M),
                         ["gpu", "script", "studio", "assimp"])
        self.assertIn("window", self.call(link, "view", status=1, SDL_VIDEODRIVER="none", XDG_STATE_HOME=self.folder))

    def test_the_man_page_is_clean_and_has_every_option(self) -> None:
        page = self.prefix / "share/man/man1/karst.1"
        self.assertEqual(self.call("mandoc", "-Tlint", page), "")
        text = re.sub(".\b", "", self.call("mandoc", "-Tascii", page))
        sections = dict(re.findall(r"^   karst (\w+)(.*?)(?=^ {0,3}\S)", text, re.M | re.S))
        for command, options in self.options_by_command().items():
            self.assertLessEqual(options - {"--help"}, set(re.findall(r"--[\w-]+", sections[command])))

    def complete_in_bash(self, *words: str) -> set[str]:
        script = '. "$0"; COMP_WORDS=(karst "$@"); COMP_CWORD=$#; _karst; echo "${COMPREPLY[@]}"'
        file = self.prefix / "share/bash-completion/completions/karst"
        return set(self.call("bash", "-c", script, file, *words).split())

    def complete_in_fish(self, *words: str) -> set[str]:
        lines = self.call("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]",
                          self.prefix / "share/fish/vendor_completions.d/karst.fish", " ".join(("karst", *words)),
                          HOME=self.folder)
        return {line.split("\t")[0] for line in lines.splitlines()}

    def test_bash_and_fish_complete(self) -> None:
        for complete in (self.complete_in_bash, self.complete_in_fish):
            self.assertEqual(complete("ren"), {"render"})
            self.assertEqual(complete("render", "tower.vox", "--backend", ""), {"auto", "cpu", "gpu"})
            self.assertEqual(complete("render", "--size", ""), set())
            for command, options in self.options_by_command().items():
                self.assertEqual(complete(command, "--"), options)
        self.assertEqual(self.complete_in_bash("render", "--mode", "=", "p"), {"path"})

    def test_zsh_is_given_every_option(self) -> None:
        script = '_arguments() { print -l -- "$@" }; words=(karst $1 --); CURRENT=3; . $0'
        for command, options in self.options_by_command().items():
            given = self.call("zsh", "-fc", script, self.prefix / "share/zsh/site-functions/_karst", command)
            self.assertEqual(set(re.findall(r"^\*(--[\w-]+)", given, re.M)), options)
