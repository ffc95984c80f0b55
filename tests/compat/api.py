"""Pins the C API and the shared libraries' ABI, or checks them against a release's pins.

Usage: api.py pin|check RELEASE_FOLDER INCLUDE_FOLDER LIBRARY_FOLDER

abidiff needs debug information, which a release build lacks. So each library gets a stand-in that has it: the same
SONAME and exports, as empty functions with the headers' prototypes. No private type can get into that.
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from headers import Statement, assertions, flat_header, function_name, read_statements, run

ONLY_THE_INTERFACE = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed",
                      "--no-architecture", "--no-parameter-names", "--no-write-default-sizes"]


def make_stand_in(library: Path, include: Path, statements: list[Statement], folder: Path) -> Path:
    exports = set(run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split())
    (soname,) = re.findall(r"SONAME +(\S+)", run("objdump", "-p", library))
    bodies = [each.text.rstrip(";") + " {}" for each in statements if function_name(each) in exports]
    made = folder / library.name
    run("gcc", "-g", "-w", "-shared", "-nostdlib", f"-Wl,-soname,{soname}", "-I", include, "-xc", "-", "-o", made,
        text="\n".join(["#include <karst/karst.h>"] + bodies))
    return made


def pin(release: Path, include: Path, libraries: Path) -> None:
    if not any(libraries.glob("libkarst*.so")):
        raise SystemExit(f"{libraries} holds no shared library to pin")
    statements = read_statements(include)
    (release / "include/karst").mkdir(parents=True)
    (release / "include/karst/karst.h").write_text(flat_header(statements))
    (release / "assertions.c").write_text(assertions(include, statements))
    (release / "abi").mkdir()
    with tempfile.TemporaryDirectory() as folder:
        for library in libraries.glob("libkarst*.so"):
            stand_in = make_stand_in(library, include, statements, Path(folder))
            baseline = run("abidw", *ONLY_THE_INTERFACE, stand_in).encode()
            (release / f"abi/{library.stem}.abi.gz").write_bytes(gzip.compress(baseline, mtime=0))


def complaint(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    return f"{command[0]} refuses:\n{done.stdout}{done.stderr}" if done.returncode else ""


def check(release: Path, include: Path, libraries: Path) -> str:
    """All that has broken. The rule that lets a struct grow also hides its other changes, which the assertions see."""
    broken = complaint("gcc", "-std=c11", "-Werror", "-fsyntax-only", "-fno-diagnostics-show-caret",
                       "-ftrack-macro-expansion=0", "-I", include, release / "assertions.c")
    growing = re.findall(r"^GROWS\((\w+)", (release / "assertions.c").read_text(), re.MULTILINE)
    statements = read_statements(include)
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "growth.abignore")
        rules.write_text(f"[suppress_type]\nname_regexp = ^({'|'.join(growing)})$\nhas_data_member_inserted_at = end\n")
        for packed in sorted((release / "abi").iterdir()):
            baseline = Path(folder, "baseline.abi")
            baseline.write_bytes(gzip.decompress(packed.read_bytes()))
            library = libraries / packed.name.replace(".abi.gz", ".so")
            stand_in = make_stand_in(library, include, statements, Path(folder))
            broken += complaint("abidiff", "--no-default-suppression", "--no-architecture", "--no-added-syms",
                                "--suppressions", rules, baseline, stand_in)
    return broken


if __name__ == "__main__":
    action = pin if sys.argv[1] == "pin" else check
    sys.exit(action(*(Path(each).resolve() for each in sys.argv[2:])) or None)
