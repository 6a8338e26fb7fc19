"""The source keeps to the structure that docs/architecture.md gives it."""

import collections
import json
import re
import subprocess
import unittest
from pathlib import Path

import e2e

SRC = e2e.SOURCE / "src"

# What plot/ may include. It draws a Figure, and asks the table of methods only for their colours.
KNOWN_TO_PLOT = {"base", "method", "plot"}
# Where a type name may be defined again. A user's stepper gets `real` from a header that stands
# alone, and a kernel holds one stepper, which defines its own `Memory`.
REDEFINITIONS = {"real": "kernel/pendulab_stepper.h", "Memory": "kernel/steppers/"}


def folders_in_order():
    page = (e2e.SOURCE / "docs/architecture.md").read_text("utf-8")
    table = re.search(r"^\| folder \|.*?\n\n", page, flags=re.M | re.S).group()
    return re.findall(r"^\| `(\w+)/?` \|", table, flags=re.M)


def source_files():
    return sorted(SRC.rglob("*.[ch]"))


def name_of(path):
    return str(path.relative_to(SRC))


def folder_of(path):
    return path.relative_to(SRC).parts[0]


def includes():
    """Pairs of a file and a header of src that it includes. Kernels are compiled with src/kernel
    on their path."""
    for path in source_files():
        for name in re.findall(r'^# *include "(.*?)"', path.read_text("utf-8"), flags=re.M):
            places = (path.parent / name, SRC / name, SRC / "kernel" / name)
            header = next((place.resolve() for place in places if place.exists()), None)
            if header:
                yield path, header


def type_names(code):
    """The names that C code defines with typedef, or as the tag of a struct, union or enum."""
    code = re.sub(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", " ", code,
                  flags=re.S)
    names = set(re.findall(r"\b(?:struct|union|enum)\s+(\w+)\s*\{", code))
    code = re.sub(r"__attribute__\s*\(\(.*\)\)", "", code)
    # An opaque handle's typedef only announces the struct, which its .c file defines.
    code = re.sub(r"\btypedef\s+struct\s+(\w+)\s+\1\s*;", "", code)
    while True:
        for declaration in re.findall(r"\btypedef\b([^;{}]*);", code):
            declaration = re.sub(r"\[.*?\]", "", declaration)
            function = re.search(r"\(\s*\*\s*(\w+)\s*\)|(\w+)\s*\((?!\s*\*)", declaration)
            names.add(function[1] or function[2] if function
                      else re.findall(r"\w+", declaration)[-1])
        code, bodies = re.subn(r"\{[^{}]*\}", " ", code)
        if not bodies:
            return names


def linked_symbols():
    """The files of src that define each function or datum, and those that each file uses."""
    commands = json.loads((e2e.PROGRAM.parent / "compile_commands.json").read_text("utf-8"))
    defined_in, used = collections.defaultdict(set), collections.defaultdict(set)
    for command in commands:
        folder = Path(command["directory"])
        source, built = (folder / command["file"]).resolve(), folder / command["output"]
        if SRC not in source.parents or not built.exists():
            continue
        listing = subprocess.check_output(["nm", "-gP", built], text=True)
        for symbol, kind, *_ in map(str.split, listing.splitlines()):
            if kind == "U":
                used[name_of(source)].add(symbol)
            elif kind in "TDRB":
                defined_in[symbol].add(name_of(source))
    return defined_in, used


def calls_between_files():
    """For each compiled file of src, the others whose functions or data it uses."""
    defined_in, used = linked_symbols()
    return {name: {file for symbol in symbols for file in defined_in[symbol]}
            for name, symbols in used.items()}


def cycles(calls):
    """The groups of files in which each can reach all the others."""
    def reach(start):
        seen, waiting = set(), [start]
        while waiting:
            fresh = calls.get(waiting.pop(), set()) - seen
            seen |= fresh
            waiting += fresh
        return seen

    reached = {name: reach(name) for name in calls}
    groups = {frozenset(other for other in reached[name] if name in reached.get(other, ()))
              for name in calls}
    return sorted(sorted(group) for group in groups if len(group) > 1)


class Source(unittest.TestCase):
    maxDiff = None

    def test_the_folder_table_lists_the_folders(self):
        self.assertCountEqual(folders_in_order(),
                              [path.name for path in SRC.iterdir() if path.is_dir()])

    def test_a_folder_includes_only_those_above_it(self):
        order = folders_in_order()
        upward = [f"{name_of(path)} includes {name_of(header)}" for path, header in includes()
                  if order.index(folder_of(header)) > order.index(folder_of(path))]
        self.assertEqual(upward, [])

    def test_plot_knows_nothing_of_runs(self):
        known = {folder_of(header) for path, header in includes() if folder_of(path) == "plot"}
        self.assertEqual(known - KNOWN_TO_PLOT, set())

    def test_no_type_name_is_defined_in_two_files(self):
        files = collections.defaultdict(list)
        for path in source_files():
            for name in type_names(path.read_text("utf-8")):
                if not (name in REDEFINITIONS and name_of(path).startswith(REDEFINITIONS[name])):
                    files[name].append(name_of(path))
        self.assertEqual({name: found for name, found in files.items() if len(found) > 1}, {})

    def test_no_function_is_defined_in_two_files(self):
        # From a static library, the linker would silently take one for both.
        defined_in, _ = linked_symbols()
        self.assertEqual([name for name, files in defined_in.items() if len(files) > 1], ["main"])

    def test_no_files_call_each_other_in_a_cycle(self):
        calls = calls_between_files()
        self.assertIn("base/text.c", calls["config/parse.c"])
        self.assertEqual(cycles(calls), [])


class TheChecks(unittest.TestCase):
    def test_every_form_of_type_definition_is_seen(self):
        code = """
            typedef struct { struct { int a; } b; } Plain;  /* typedef int Comment; */
            typedef struct Opaque Opaque;
            struct Tag { int a; };
            typedef void (*Pointer)(int a);
            typedef int Function(void *a);
            typedef double Array[N + 1];
            typedef double Vector __attribute__((vector_size(32)));
            void f(void) { typedef enum { A } Local; puts("typedef int Quoted;"); }
        """
        self.assertEqual(type_names(code),
                         {"Plain", "Tag", "Pointer", "Function", "Array", "Vector", "Local"})

    def test_a_cycle_through_several_files_is_seen(self):
        calls = {"a": {"b"}, "b": {"c"}, "c": {"a", "d"}, "d": {"e"}, "f": {"a"}}
        self.assertEqual(cycles(calls), [["a", "b", "c"]])


if __name__ == "__main__":
    e2e.main()
