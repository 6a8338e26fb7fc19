"""Every way of getting the program works for an ordinary user, with the checkout deleted."""

import os
import pwd
import re
import shutil
import subprocess

import e2e

# Root would hide a file that others may not read, so it runs the program as nobody.
NOBODY = pwd.getpwnam("nobody")
ORDINARY_USER = (
    {"user": NOBODY.pw_uid, "group": NOBODY.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
)


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


class Installed(e2e.TestCase):
    @classmethod
    def setUpClass(cls):
        """One build of a clone serves all three ways. Unoptimised, it builds in seconds."""
        cls.root = cls.class_folder()
        cls.root.chmod(0o755)
        checkout = cls.root / "checkout"
        call("git", "clone", "--quiet", e2e.SOURCE.as_uri(), checkout)

        built = call(checkout / "scripts/build-deb", env={**os.environ, "CFLAGS": "-O0"}).strip()
        cls.package = shutil.copy(built, cls.root)
        cls.copied = shutil.copy(checkout / "build-deb/pendulab", cls.root)
        cls.prefix = cls.root / "my préfix"
        call("meson", "configure", "build-deb", f"--prefix={cls.prefix}", cwd=checkout)
        call("meson", "install", "-C", "build-deb", cwd=checkout)
        shutil.rmtree(checkout)

    def assert_runs_simple(self, program):
        self.folder.chmod(0o777)
        bare = {"PATH": "/usr/local/bin:/usr/bin:/bin", "HOME": str(self.folder)}
        call(program, "run", "simple", cwd=self.folder, env=bare, **ORDINARY_USER)
        results = self.folder / "results/simple"
        self.assertEqual({row["status"] for row in e2e.summary(results)}, {"ok"})
        self.assertNotEqual((results / "report.html").stat().st_uid, 0)
        self.assertTrue(list((results / "plots").glob("*.svg")))

    def test_the_built_program_alone_works(self):
        self.assert_runs_simple(self.copied)

    def test_meson_install_works_under_any_prefix(self):
        self.assert_runs_simple(self.prefix / "bin/pendulab")
        for name in ("bin/pendulab-slurm", "share/man/man1/pendulab.1",
                     "share/bash-completion/completions/pendulab",
                     "share/doc/pendulab/docs/commands.md"):
            self.assertTrue((self.prefix / name).is_file(), name)

    def test_a_stepper_compiles_against_the_installed_header(self):
        stepper = self.prefix / "share/doc/pendulab/experiments/steppers/three-eighths.c"
        call("cc", "-fsyntax-only", "-I", self.prefix / "include", stepper)

    def test_the_installed_manuals_links_lead_somewhere(self):
        docs = self.prefix / "share/doc/pendulab/docs"
        text = "".join(page.read_text("utf-8") for page in docs.glob("*.md"))
        links = set(re.findall(r"\]\(([\w./-]+)[#)]", text))
        self.assertIn("../src/kernel/pendulab_stepper.h", links)
        self.assertEqual([link for link in links if not (docs / link).exists()], [])

    def test_the_package_installs_and_works(self):
        """Into a root of its own, so that the machine's own packages are left alone."""
        root = self.root / "system"
        for name in ("updates", "info"):
            (root / "var/lib/dpkg" / name).mkdir(parents=True)
        call("dpkg", f"--root={root}", f"--log={root}/log", "--force-depends,not-root,bad-path",
             "--install", self.package)
        self.assert_runs_simple(root / "usr/bin/pendulab")

    def test_the_package_depends_on_all_that_it_needs(self):
        depends = call("dpkg-deb", "--field", self.package, "Depends").strip()
        for name in ("libgsl", "libjansson", "libmpfr", "libunistring", "libxxhash", "zlib", "gcc",
                     "libc6-dev", "gnuplot"):
            self.assertIn(name, depends)
        call("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")


if __name__ == "__main__":
    e2e.main()
