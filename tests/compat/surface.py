"""Lists the program's commands, flags, formats, blocks, tools and Lua calls, or checks that a release's are all there.

Usage: surface.py pin|check RELEASE_FOLDER PROGRAM

A line states one thing that is accepted, so an addition only adds lines. A range may widen.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

from headers import run

ANNOTATIONS = Path(__file__).resolve().parents[2] / "docs/annotations/karst.lua"
RANGE = re.compile(r"(.*) from (\S+) to (\S+)")


def commands(program: Path) -> Iterator[str]:
    for command in re.findall(r"^  (\w+) ", run(program, "--help").split("Options:")[0], re.MULTILINE):
        options = run(program, command, "--help").split("\nOptions:\n")[1]
        for short, name, value in re.findall(r"^  (?:(-\w), )?(--\S+)( \S)?", options, re.MULTILINE):
            yield from (f"karst {command} {each}{' VALUE' if value else ''}" for each in (short, name) if each)


def formats(program: Path) -> Iterator[str]:
    for each in json.loads(run(program, "formats", "--json"))["formats"]:
        yield from (f"format {each['extension'] or 'folder'} {way}" for way in ("read", "write") if each[way])


def blocks(program: Path) -> list[str]:
    script = 'for name in pairs(Voxel.createWorld():getPalette()) do print("block " .. name) end'
    return sorted(run(program, "run", text=script).splitlines())


def accepted(place: str, schema: dict[str, Any]) -> Iterator[str]:
    """What a JSON schema accepts. Of a vector's forms, only the kind and the length are listed."""
    for form in schema.get("anyOf", [schema]):
        kinds = form.get("type", "anything")
        if "enum" in form:
            yield from (f"{place} is {json.dumps(choice)}" for choice in form["enum"])
        elif kinds in ("integer", "number"):
            yield f"{place} is {kinds} from {form.get('minimum', '-inf')} to {form.get('maximum', 'inf')}"
        elif "anyOf" in schema and "maxItems" in form:
            yield f"{place} is {form['maxItems']} of {form['items']['type']}"
        else:
            yield from (f"{place} is {kind}" for kind in (kinds if isinstance(kinds, list) else [kinds]))


def tools(program: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as no_lua_tools:
        listed = json.loads(run(program, "tool", "list", "--json", "--toolbox", no_lua_tools))["tools"]
    for tool in listed:
        place, schema = f"tool {tool['name']}", tool["inputSchema"]
        yield " ".join([place, "needs"] + schema.get("required", []))
        for name, each in schema["properties"].items():
            yield from accepted(f"{place} {name}", each)


def lua_calls() -> Iterator[str]:
    """The arguments that go by position. The options after them are the tool's."""
    for name, arguments in re.findall(r"^function (\S+)\((.*)\)", ANNOTATIONS.read_text(), re.MULTILINE):
        yield " ".join(["lua", name] + [each for each in re.findall(r"\w+", arguments) if each != "options"])


def surface(program: Path) -> list[str]:
    return [*commands(program), *formats(program), *blocks(program), *tools(program), *lua_calls()]


def is_kept(line: str, lines: list[str]) -> bool:
    if line in lines:
        return True
    old = RANGE.fullmatch(line)
    return old is not None and any(new and new[1] == old[1] and float(new[2]) <= float(old[2]) and
                                   float(new[3]) >= float(old[3]) for new in map(RANGE.fullmatch, lines))


def lost(pinned: list[str], lines: list[str]) -> str:
    return "".join(f"no longer true: {line}\n" for line in pinned if not is_kept(line, lines))


if __name__ == "__main__":
    path, today = Path(sys.argv[2], "surface.txt"), surface(Path(sys.argv[3]).resolve())
    if sys.argv[1] == "pin":
        path.write_text("\n".join(today) + "\n")
    else:
        sys.exit(lost(path.read_text().splitlines(), today) or None)
