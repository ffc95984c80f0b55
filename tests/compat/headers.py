"""Reads the public headers, and writes the two C files that freeze them."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

# They differ by release or by compiler, and no program depends on their text.
FREE_MACROS = {"KARST_VERSION", "KARST_API"}
# The library makes these, so they may grow without a `struct_size`.
LIBRARY_MADE = {"karst_mesh", "karst_passage"}
# Any other limit may rise, but programs size their arrays and their bit fields by these.
FIXED_LIMITS = {"KARST_COORD_MAX", "KARST_BLOCK_MAX", "KARST_NAME_MAX", "KARST_LEVEL_MAX", "KARST_SECTION_MAX_SIDE",
                "KARST_COMPONENT_MAX_SIZE"}

ASSERTIONS = """\
#include <stddef.h>

#define SAME(a, ...) __builtin_types_compatible_p(a, __VA_ARGS__)
#define TYPE(name, ...) _Static_assert(SAME(name, __VA_ARGS__), #name " has another type");
#define FUNCTION(name, ...) _Static_assert(SAME(__typeof__(name), __VA_ARGS__), #name " has another type");
#define VALUE(name, value) _Static_assert((name) == (value), #name " has another value");
#define LIMIT(name, value) _Static_assert((name) >= (value), #name " has fallen");
#define FIXED(name, size) _Static_assert(sizeof(name) == (size), #name " has another size");
#define GROWS(name, size) _Static_assert(sizeof(name) >= (size), #name " has shrunk");
#define FIELD(name, field, offset, ...) \\
    _Static_assert(offsetof(name, field) == (offset), #name "." #field " has moved"); \\
    _Static_assert(SAME(__typeof__(((name *)0)->field), __VA_ARGS__), #name "." #field " has another type");
"""


class Statement(NamedTuple):
    header: str
    text: str


def run(*command: object, text: str = "") -> str:
    return subprocess.run([str(word) for word in command], input=text, stdout=subprocess.PIPE, text=True,
                          check=True).stdout


def read_statements(include: Path) -> list[Statement]:
    """Each declaration and macro, on one line. A header's come after those of the headers that it includes."""
    source = run("gcc", "-std=c11", "-E", "-dD", "-I", include, "-xc", "-", text="#include <karst/karst.h>")
    found, header, pending = [], None, ""
    for line in source.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            path = Path(marker[1])
            header = path.name if path.parent == include / "karst" else None
        elif line.startswith("#"):
            if header and not re.fullmatch(r"#define KARST_\w+_H *", line):
                found.append(Statement(header, line))
        elif header:
            pending += " " + line
            if pending.endswith(";") and pending.count("{") == pending.count("}"):
                text = " ".join(pending.split()).replace("_Bool", "bool")
                found.append(Statement(header, re.sub(r"^extern __attribute__\S+", "KARST_API", text)))
                pending = ""
    return found


def function_name(statement: Statement) -> str:
    """Empty for anything but a function."""
    match = re.match(r"KARST_API [^(]*?(\w+)\(", statement.text)
    return match[1] if match else ""


def flat_header(statements: list[Statement]) -> str:
    lines = ["// All of a release's headers, as its programs saw them. Made by scripts/pin-release.", "#pragma once"]
    lines += [f"#include <{name}.h>" for name in ("stdbool", "stddef", "stdint")]
    return "\n".join(lines + [each.text for each in statements]) + "\n"


def split_name(declaration: str) -> tuple[str, str]:
    """As in "float rgb[3]", which gives "rgb" and "float [3]"."""
    match = re.search(r"\(\*(\w+)\)", declaration) or re.search(r"(\w+)(?=[(\[]|$)", declaration)
    assert match, declaration
    return match[1], (declaration[:match.start(1)] + declaration[match.end(1):]).strip()


def fields_of(body: str) -> list[tuple[str, str]]:
    fields = []
    for member in body.split(";")[:-1]:
        first, *others = [member] if "(" in member else member.split(",")
        base = re.sub(r"[* ]*\w+(\[.*)?$", " ", first)
        fields += [split_name(each.strip()) for each in [first] + [base + other.strip() for other in others]]
    return fields


def describe_struct(name: str, body: str) -> list[str]:
    fields = fields_of(body)
    kind = "GROWS" if fields[0][0] == "struct_size" or name in LIBRARY_MADE else "FIXED"
    # A reserved field is there to be given a name.
    return [f"{kind}({name}, @sizeof({name})@)"] + [
        f"FIELD({name}, {field}, @offsetof({name}, {field})@, {type})" for field, type in fields
        if not field.startswith("reserved")]


def describe_macro(definition: str) -> list[str]:
    name = re.findall(r"\w+", definition)[1]
    if name in FREE_MACROS:
        return []
    if re.fullmatch(r"#define \w+ \d\w*", definition):
        kind = "LIMIT" if "_MAX" in name and name not in FIXED_LIMITS else "VALUE"
        return [f"{kind}({name}, @{name}@)"]
    return [f"#ifndef {name}", f"#error {name} is gone", "#endif", definition]  # Only equal text may redefine it.


def describe(text: str) -> list[str]:
    """A statement's assertions, with each number that the compiler must supply between two @."""
    if text.startswith("#define"):
        return describe_macro(text)
    if text.startswith("enum {"):
        return [f"VALUE({name}, @{name}@)" for name in re.findall(r"[{,] (\w+)", text)]
    if match := re.fullmatch(r"(?:typedef )?struct (\w+) \{(.*)\} ?\w*;", text):
        return describe_struct(match[1], match[2])
    keyword, declaration = text.rstrip(";").split(" ", 1)
    return ["{}({}, {})".format({"KARST_API": "FUNCTION", "typedef": "TYPE"}[keyword], *split_name(declaration))]


def evaluate(include: Path, expressions: list[str]) -> list[str]:
    prints = "".join(f'printf("%lld\\n", (long long)({each}));\n' for each in expressions)
    with tempfile.TemporaryDirectory() as folder:
        run("gcc", "-I", include, "-xc", "-", "-o", f"{folder}/probe",
            text=f"#include <karst/karst.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {{\n{prints}}}")
        return run(f"{folder}/probe").split()


def assertions(include: Path, statements: list[Statement]) -> str:
    """Each header's follow its own #include, so that what moves to a later header is missed."""
    lines, header = [], ""
    for each in statements:
        if each.header != header:
            header = each.header
            lines += ["", f"#include <karst/{header}>"]
        lines += describe(each.text)
    pieces = "\n".join(lines).split("@")
    pieces[1::2] = evaluate(include, pieces[1::2])
    opening = "// Compiles only while the headers hold all that this release had. Made by scripts/pin-release.\n"
    return opening + ASSERTIONS + "".join(pieces) + "\n"
