"""pendulab animate, judged by the pixels of its GIFs."""

import io
import math
import struct

import e2e

SYSTEMS = ("simple", "damped", "driven", "spring", "slack-spring", "double", "elastic-double")
RK4_BLUE = b"\x00\x72\xb2"
STAGE = range(44, 326)  # the rows between the method's name and the energy trace


def blocks(file):
    data = b""
    while size := file.read(1)[0]:
        data += file.read(size)
    return data


def expand(data, root_bits):
    """GIF's LZW."""
    clear = 1 << root_bits
    roots = [bytes([i]) for i in range(clear)] + [b"", b""]
    table, bits, last, out, held, count = list(roots), root_bits + 1, b"", [], 0, 0
    for byte in data:
        held, count = held | byte << count, count + 8
        while count >= bits:
            code, held, count = held & (1 << bits) - 1, held >> bits, count - bits
            if code in (clear, clear + 1):
                table, bits, last = list(roots), root_bits + 1, b""
                continue
            entry = table[code] if code < len(table) else last + last[:1]
            if last and len(table) < 4096:
                table.append(last + entry[:1])
            bits += len(table) == 1 << bits and bits < 12
            out.append(last := entry)
    return b"".join(out)


def read_palette(file, flags):
    return [file.read(3) for _ in range(2 << (flags & 7))] if flags & 0x80 else None


class Gif:
    def __init__(self, path):
        file = io.BytesIO(path.read_bytes())
        self.width, _, flags = struct.unpack("<6xHHB2x", file.read(13))
        shared = read_palette(file, flags)
        self.frames, self.delays = [], []
        while (kind := file.read(1)) != b";":
            if kind == b"!":
                label, data = file.read(1), blocks(file)
                self.delays += [data[1] / 100] if label == b"\xf9" else []
            else:
                palette = read_palette(file, file.read(9)[8]) or shared
                root_bits = file.read(1)[0]
                self.frames.append((palette, root_bits, blocks(file)))

    def stage(self, index):
        """Each colour but white on a frame's stage, with its pixels."""
        palette, root_bits, data = self.frames[index]
        pixels, found = expand(data, root_bits), {}
        white = bytes([palette.index(b"\xff\xff\xff")])
        for y in STAGE:
            row = pixels[y * self.width : (y + 1) * self.width]
            for x in range(len(row) - len(row.lstrip(white)), len(row.rstrip(white))):
                if row[x] != white[0]:
                    found.setdefault(palette[row[x]], []).append((x, y))
        return found

    def bob(self, index):
        """The centre and area of what is blue."""
        pixels = self.stage(index)[RK4_BLUE]
        return *(sum(axis) / len(pixels) for axis in zip(*pixels)), len(pixels)


class Animate(e2e.TestCase):
    def animate(self, source, seconds, *arguments):
        length = f"experiment.duration={seconds}"
        self.pendulab("animate", source, "--set", length, "-o", "out.gif", *arguments)
        return Gif(self.folder / "out.gif")

    def test_every_built_in_system_shows_its_bobs(self):
        for system in SYSTEMS:
            gif = self.animate(system, 0.2, "--methods", "rk4")
            self.assertEqual(gif.delays, [0.04] * 6, system)
            self.assertGreater(gif.bob(5)[2], 80, system)

    def test_a_thrown_body_moves_in_real_time_and_never_leaves_the_frame(self):
        self.write("throw.ini", """
            [experiment]
            duration = 2
            [equations]
            x'' = 0
            y'' = -1000
            [initial]
            x = 5000
            x_dot = 900
            y = 0
            y_dot = 600
            [drawing]
            ball = x, y
            ball.anchor = none
            [sweep long-steps]
            methods = rk4
            dt = 0.3
        """)
        gif = self.animate("throw.ini", 2)
        bobs = [gif.bob(i) for i in range(len(gif.frames))]
        self.assertEqual(len(bobs), 51)
        left, top, area = bobs[0]
        scale = (bobs[-1][0] - left) / 1800
        self.assertGreater(scale * 1800, 300)
        for i, (x, y, seen) in enumerate(bobs):
            t = i / 25
            self.assertEqual(seen, area)
            expected = (left + scale * 900 * t, top - scale * (600 * t - 500 * t * t))
            self.assertLess(math.dist((x, y), expected), 2.5, t)

    def test_a_spring_is_coloured_while_taut_and_grey_while_slack(self):
        gif = self.animate("slack-spring", 3, "--methods", "rk4")

        def warm_pixels(frame):  # left of the colour bar
            stage = gif.stage(frame)
            return sum(x < 470 for c in stage if c[0] > c[2] + 40 for x, _ in stage[c])

        self.assertGreater(warm_pixels(0), 100)
        self.assertEqual(warm_pixels(60), 0)  # it goes slack at t = 1.618

    def test_a_string_is_coloured_while_taut_and_hangs_while_slack(self):
        gif = self.animate("string", 1.1, "--methods", "rk4")
        taut, slack = gif.stage(2), gif.stage(24)
        self.assertTrue(any(x < 470 for c in taut if c[0] > c[2] + 40 for x, _ in taut[c]))
        self.assertFalse(any(x < 470 for c in slack if c[0] > c[2] + 40 for x, _ in slack[c]))
        lowest = max(y for x, y in slack[b"\xa0\xa0\xa0"] if x < 470)
        self.assertGreater(lowest, gif.bob(24)[1] + 20)  # the bob is level with the pivot

    def test_a_floor_lies_where_the_ball_turns(self):
        gif = self.animate("bounce", 4, "--methods", "rk4")
        rows = [y for _, y in gif.stage(0)[b"\x55\x55\x55"]]
        self.assertGreater(rows.count(min(rows)), 400)
        self.assertAlmostEqual(gif.bob(90)[1], min(rows), delta=8)  # it lands at t = 3.62

    def test_two_methods_stand_side_by_side_unless_overlaid(self):
        apart = self.animate("simple", 0.1)
        together = self.animate("simple", 0.1, "--overlay")
        orange = b"\xd5\x5e\x00"
        self.assertLess(max(apart.stage(0)[orange])[0], apart.width / 2)
        self.assertGreater(apart.bob(0)[0], apart.width / 2)
        self.assertLess(math.dist(together.stage(0)[orange][0], together.bob(0)[:2]), 12)

    def test_methods_are_named_as_in_every_other_command(self):
        self.write("own.ini", """
            [experiment]
            system = simple
            duration = 0.1
            [method my-heun]
            a2 = 1
            b = 1/2, 1/2
        """)
        for output, names in (("plain.gif", "my-heun,rk4"), ("typed.gif", "'RK4' ,, My_Heun, rk4"),
                              ("ordered.gif", "rk4,my-heun")):
            self.pendulab("animate", "own.ini", "--methods", names, "-o", output)
        typed = (self.folder / "typed.gif").read_bytes()
        self.assertEqual(typed, (self.folder / "ordered.gif").read_bytes())
        self.assertNotEqual(typed, (self.folder / "plain.gif").read_bytes())

    def test_a_long_run_in_days_is_played_whole(self):
        self.write("year.ini", """
            [experiment]
            duration = 365
            [equations]
            phase' = pi/365
            [initial]
            phase = 0
            [units]
            t = day
            [drawing]
            planet = cos(phase), sin(phase)
            [sweep]
            methods = rk4
            dt = 1
        """)
        self.assertIn("365 day in 501 frames", self.pendulab("animate", "year.ini", "-o", ".").stdout)
        gif = Gif(self.folder / "year.gif")
        self.assertGreater(gif.bob(0)[0] - gif.bob(500)[0], 100)  # from one side to the other

    def test_bad_requests_are_refused_before_anything_is_written(self):
        self.write("bare.ini", "[experiment]\nduration = 1\n[equations]\nx' = 1\n[initial]\nx = 0\n")
        for arguments, said in (
            (["bare.ini"], "[drawing]"),
            (["simple", "--methods", "rk5"], "did you mean"),
            (["simple", "--methods", ","], "no value"),
            (["simple", "--methods", "rk4,euler,heun"], "at most 2"),
            (["damped", "--methods", "rk4-projected"], "does not apply"),
            (["simple", "--set", "experiment.duration=1e4"], "real time"),
        ):
            self.assertIn(said, self.pendulab("animate", *arguments, status=2).stderr)
        self.assertEqual(e2e.files_in(self.folder), ["bare.ini"])


if __name__ == "__main__":
    e2e.main()
