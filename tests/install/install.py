"""Builds and installs the last commit as a user would: from a clone, and from its tarball."""

import os
import shutil

import harness

TOP = harness.TESTS.parent
INSTALLED = {
    "bin/mapview",
    "share/bash-completion/completions/mapview",
    "share/locale/de/LC_MESSAGES/mapview.mo",
    "share/man/man1/mapview.1",
    "share/zsh/site-functions/_mapview",
}


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class Install(harness.Case):
    def setUp(self):
        super().setUp()
        if not (TOP / ".git").exists():
            self.skipTest("this is not a git checkout")
        self.need("git", "autoreconf", "autopoint")
        for name in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS"):
            self.env.pop(name, None)
        # The checkout may belong to another user than the one who runs its tests.
        (self.dir / ".gitconfig").write_text("[safe]\ndirectory = *\n")
        self.prefix = self.dir / "prefix"
        self.clone = self.dir / "clone"
        self.run_program("git", "clone", "-q", TOP.as_uri(), self.clone)
        self.run_program("autoreconf", "-fi", cwd=self.clone)

    def configure(self, source, status=0):
        return self.run_program("./configure", f"--prefix={self.prefix}", "CFLAGS=-O0",
                                "--disable-dependency-tracking", cwd=source, status=status)

    def make(self, source, *words, status=0):
        return self.run_program("make", "-j2", *words, cwd=source, status=status)

    def hide_libraries(self, *modules):
        """Leaves pkg-config with everything but these."""
        visible = self.dir / "pkgconfig"
        visible.mkdir()
        search = self.run_program("pkg-config", "--variable=pc_path", "pkg-config").stdout.decode()
        for folder in f"{self.env.pop('PKG_CONFIG_PATH', '')}:{search.strip()}".split(":"):
            for name in os.listdir(folder) if os.path.isdir(folder) else ():
                if name.removesuffix(".pc") not in modules and not (visible / name).exists():
                    (visible / name).symlink_to(os.path.join(folder, name))
        self.env["PKG_CONFIG_LIBDIR"] = str(visible)

    def assert_runs_without(self, source):
        shutil.rmtree(source)
        installed = self.prefix / "bin/mapview"
        self.assertIn(b"editor", self.run_program(installed, "--demo", "-c", "tasks").stdout)
        self.record("sh", "-c", "exec sleep 0")
        self.assertIn(b"sleep", self.run_program(installed, "-c", "tasks").stdout)

    def test_from_a_clone(self):
        self.configure(self.clone)
        self.make(self.clone, "install")
        self.assertEqual(self.run_program("git", "status", "--short", cwd=self.clone).stdout, b"")

        stage = self.dir / "stage"
        self.make(self.clone, "install", f"DESTDIR={stage}")
        self.assertLessEqual(INSTALLED, files_under(self.prefix))
        self.assertEqual(files_under(stage / self.prefix.relative_to("/")), files_under(self.prefix))
        self.make(self.clone, "uninstall", f"DESTDIR={stage}")
        self.assertEqual(files_under(stage), set())

        self.assert_runs_without(self.clone)

    def test_from_the_tarball_without_cmocka(self):
        self.configure(self.clone)
        self.make(self.clone, "dist")
        self.run_program("tar", "-xf", *self.clone.glob("mapview-*.tar.gz"))
        shutil.rmtree(self.clone)
        (source,) = self.dir.glob("mapview-*")

        self.hide_libraries("cmocka")
        self.configure(source)
        self.make(source, "install")
        self.assertLessEqual(INSTALLED, files_under(self.prefix))
        self.assertIn(b"libcmocka-dev", self.make(source, "check", status=2).stderr)

        self.assert_runs_without(source)

    def test_configure_names_every_missing_library(self):
        self.hide_libraries("json-c", "readline")
        complaint = self.configure(self.clone, status=1).stderr.decode()
        self.assertIn("json-c (Debian: libjson-c-dev, Fedora: json-c-devel)", complaint)
        self.assertIn("readline (Debian: libreadline-dev, Fedora: readline-devel)", complaint)
        self.assertNotIn("glib", complaint)
