"""The paths and links in README.md and docs/ lead somewhere."""

import re
import unittest
from urllib.parse import unquote

import e2e

ROOT = e2e.SOURCE
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# A path from the top of the repository, a C file named from within src/, or a bare header.
TOP_PATH = re.compile(
    r"(?<![\w./$-])(?:src|tests|docs|scripts|experiments|results/published)/[\w./*-]*")
SOURCE_FILE = re.compile(r"`([\w*-]+/[\w./*-]+\.[ch]|\w+\.h)`")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|\b(?:src|href)=\"([^\"]+)\"")


def without_code_blocks(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.M | re.S)


def exists(folder, path):
    """`*` and a placeholder in capitals, as in NAME.ini, match any name."""
    pattern = re.sub(r"\b(?!README)[A-Z]{3,}\b", "*", path.rstrip("./"))
    return any(folder.glob(pattern))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ +(.*)", without_code_blocks(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", text.strip().lower()).replace(" ", "-") for text in headings}


def leads_somewhere(page, link):
    path, _, anchor = unquote(link).partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or target.suffix != ".md" or anchor in anchors(target))


class Docs(unittest.TestCase):
    maxDiff = None

    def test_every_path_exists(self):
        paths = [(page.name, path) for page in PAGES
                 for pattern in (TOP_PATH, SOURCE_FILE)
                 for path in pattern.findall(page.read_text("utf-8"))]
        self.assertTrue(paths)
        missing = [(name, path) for name, path in paths
                   if not exists(ROOT, path) and not exists(ROOT / "src", f"**/{path}")]
        self.assertEqual(missing, [])

    def test_every_relative_link_and_anchor_exists(self):
        links = [(page, markdown or html) for page in PAGES
                 for markdown, html in LINK.findall(re.sub(r"`.*?`", "", without_code_blocks(page)))
                 if not re.match(r"[a-z]+:", markdown or html)]
        self.assertTrue(links)
        broken = [(page.name, link) for page, link in links if not leads_somewhere(page, link)]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    e2e.main()
