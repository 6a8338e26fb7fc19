"""docs/gallery.md shows every shipped experiment, with one picture."""

import re

import e2e

DOCS = e2e.SOURCE / "docs"
ENTRY = re.compile(r"^### `pendulab run (\S+)`\n(.*?)(?=^#|\Z)", re.M | re.S)
PICTURE = re.compile(r"!\[[^]]+\]\(images/gallery/([^)]+)\)")


class Gallery(e2e.TestCase):
    def setUp(self):
        super().setUp()
        self.entries = ENTRY.findall((DOCS / "gallery.md").read_text(encoding="utf-8"))
        self.files = list((DOCS / "images/gallery").iterdir())

    def test_every_shipped_experiment_has_one_entry(self):
        shipped = [line.split()[0] for line in self.pendulab("list", "experiments").stdout.splitlines()]
        self.assertCountEqual([name for name, _ in self.entries], shipped)

    def test_each_entry_has_one_picture_of_its_own_and_no_picture_is_spare(self):
        linked = []
        for name, text in self.entries:
            pictures = PICTURE.findall(text)
            self.assertEqual([picture.partition(".")[0] for picture in pictures], [name])
            linked += pictures
        self.assertCountEqual(linked, [file.name for file in self.files])

    def test_the_pictures_take_under_one_and_a_half_megabytes(self):
        self.assertLess(sum(file.stat().st_size for file in self.files), 1.5e6)


if __name__ == "__main__":
    e2e.main()
