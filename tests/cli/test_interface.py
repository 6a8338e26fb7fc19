"""Help, usage errors, the terminal, completion and the man page."""

import os
import pty
import re
import shlex
import subprocess

import e2e

BUILT = e2e.PROGRAM.parent / "src/cli"
SMALL = "[experiment]\nsystem = simple\nduration = 1\n[sweep]\nmethods = rk4\ndt = 0.1\n"


class Interface(e2e.TestCase):
    def commands(self):
        listing = self.pendulab("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listing.splitlines()]

    def options_of(self, command):
        section = self.pendulab(command, "--help").stdout.split("Options:")[1].split("Examples:")[0]
        return re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", section, re.MULTILINE)


class Help(Interface):
    def test_every_command_is_there(self):
        self.assertCountEqual(
            self.commands(),
            "run plot list show init recommend audit check export compare animate merge".split(),
        )

    def test_the_version_is_the_projects(self):
        version = re.search(r"version: '(.*?)'", (e2e.SOURCE / "meson.build").read_text())[1]
        self.assertEqual(self.pendulab("--version").stdout, f"pendulab {version}\n")

    def test_every_example_uses_its_command_rightly(self):
        """The first word that is wrong is reported, so a wrong last word shows that none was."""
        for command in self.commands():
            examples = self.pendulab("help", command).stdout.split("Examples:\n")[1].splitlines()
            self.assertTrue(examples)
            for example in examples:
                words = shlex.split(example)[1:]
                self.assertEqual(words[0], command)
                done = self.pendulab(*words, "--zzzzzz", status=2)
                self.assertIn("unknown option --zzzzzz", done.stderr)

    def test_the_man_page_and_the_manual_have_every_command_and_option(self):
        page = subprocess.run(
            ["groff", "-man", "-Tascii", "-P-cbou", "-ww", BUILT / "pendulab.1"],
            capture_output=True, text=True, check=True,
        )
        self.assertEqual(page.stderr, "")
        manual = (e2e.SOURCE / "docs/commands.md").read_text()
        for command in self.commands():
            for text in (page.stdout, manual):
                self.assertTrue(f"pendulab {command}" in text, command)
                for option in self.options_of(command):
                    self.assertTrue(option in text, option)

    def test_usage_errors_say_what_is_wrong(self):
        for line, message in {
            "": "Usage:",
            "rnu simple": 'did you mean "run"?',
            "run": "expected FILE...",
            "run simple --resum": "did you mean --resume?",
            "run simple -x": "unknown option -x",
            "run simple -o": "--output needs a value",
            "run simple -o --resume": "--output needs a value",
            "run simple -j 0": "--jobs needs a whole number",
            "run simple -j2x": "--jobs needs a whole number",
            "run simple --shard 0/2": "--shard needs I/N",
            "run simple --shard 3/2": "--shard needs I/N",
            "run simple --shard=2": "--shard needs I/N",
            "run simple --format svg,gif": "--format needs svg, png or pdf",
            "run simple --resume=no": "--resume takes no value",
            "plot results --resume": "--resume does not apply",
            "list methods systems": "expected one",
            "list colours": "Choose methods, systems or experiments",
        }.items():
            with self.subTest(line):
                done = self.pendulab(*line.split(), status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_lists_have_one_name_first_on_each_line(self):
        def names(topic):
            return [line.split()[0] for line in self.pendulab("list", topic).stdout.splitlines()]

        for topic, folder in (("systems", "experiments/systems"), ("experiments", "experiments")):
            self.assertCountEqual(names(topic), [p.stem for p in (e2e.SOURCE / folder).glob("*.ini")])
        self.assertLessEqual({"euler-cromer", "rk4", "taylor", "gsl-msbdf"}, set(names("methods")))

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            done = subprocess.run(
                [e2e.PROGRAM, "list", "methods"], stdout=full, stderr=subprocess.PIPE, check=False
            )
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"cannot write the output", done.stderr)


class Completion(Interface):
    def complete(self, *words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pendulab'
        return subprocess.run(
            ["bash", "-c", script + '; printf "%s\\n" "${COMPREPLY[@]}"', BUILT / "pendulab",
             e2e.PROGRAM, *words],
            cwd=self.folder, capture_output=True, text=True, check=True,
        ).stdout.splitlines()

    def test_it_offers_what_help_shows(self):
        self.assertCountEqual(self.complete(""), [*self.commands(), "--help", "--version"])
        for command in self.commands():
            self.assertCountEqual(self.complete(command, "--"), self.options_of(command))

    def test_it_offers_values_of_the_right_kind(self):
        self.write("damp air.ini", "")
        self.write("damp.txt", "")
        self.write("data/x", "")
        self.assertCountEqual(self.complete("run", "-q", "damp"), ["damped", "damp air.ini"])
        self.assertEqual(self.complete("run", "-o", "d"), ["data"])
        self.assertEqual(self.complete("plot", "--format", "svg,pn"), ["svg,png"])
        self.assertEqual(self.complete("list", "m"), ["methods"])


class Terminal(e2e.TestCase):
    def on_terminal(self, *arguments, **variables):
        self.write("small.ini", SMALL)
        screen, terminal = pty.openpty()
        output = b""
        with subprocess.Popen(
            [e2e.PROGRAM, "run", "small.ini", "--no-plots", "--no-timing", *arguments],
            cwd=self.folder, stdout=terminal, stderr=terminal,
            env=e2e.environment({"TERM": "xterm", "NO_COLOR": "", **variables}),
        ) as process:
            os.close(terminal)
            try:
                while chunk := os.read(screen, 4096):
                    output += chunk
            except OSError:
                pass  # how Linux ends a terminal's output
        os.close(screen)
        self.assertEqual(process.returncode, 0, output)
        return output.decode()

    def test_a_terminal_gets_a_progress_bar_and_colour(self):
        output = self.on_terminal()
        self.assertRegex(output, r"\r\w[^\r]* \[[#-]+\] +\d+%")
        self.assertIn("\r\x1b[K\x1b[1m", output)  # the bar is wiped before the title

    def test_no_color_turns_colour_off(self):
        self.assertNotRegex(self.on_terminal(NO_COLOR="1"), r"\x1b\[\d*m")

    def test_quiet_prints_nothing(self):
        self.assertEqual(self.on_terminal("-q"), "")

    def test_a_pipe_gets_neither(self):
        self.write("small.ini", SMALL)
        done = self.pendulab("run", "small.ini", "--no-plots", "--no-timing", env={"TERM": "xterm"})
        self.assertEqual(done.stderr, "")
        self.assertNotIn("\x1b", done.stdout)


if __name__ == "__main__":
    e2e.main()
