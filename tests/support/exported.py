"""Builds and runs the C that `pendulab export` writes."""

import csv
import io
import shutil
import subprocess

import e2e

STRICT = ["-std=c11", "-pedantic", "-Wall", "-Wextra", "-Werror"]
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)] or ["cc"]


def execute(*command, cwd, status=0):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8",
        timeout=e2e.TIMEOUT, check=False,
    )
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}\n{done.stdout[-500:]}{done.stderr}")
    return done.stdout


def build_and_run(folder, *sources, flags=()):
    """Builds with the first compiler, has the others check the same code, and gives the output."""
    for compiler in COMPILERS[1:]:
        execute(compiler, *STRICT, "-fsyntax-only", *sources, cwd=folder)
    execute(COMPILERS[0], *STRICT, "-O2", *sources, *flags, "-lm", "-o", "program", cwd=folder)
    return execute("./program", cwd=folder)


def table(text):
    """CSV as its header, and rows of numbers."""
    header, *rows = csv.reader(io.StringIO(text))
    return header, [[float(cell) for cell in row] for row in rows]
