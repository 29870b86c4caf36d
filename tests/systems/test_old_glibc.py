"""The archive for x86-64 Linux on glibc 2.17, and the wheel in each of its installers."""

import os
from pathlib import Path

from every_system import MockDriverTests
from harness import INSTALLED, PATIENCE, WHEEL, LinuxTest

OLD_LIBRARIES = Path(os.environ["TEST_OLD_LIBRARIES"])
OLD_GLIBC = OLD_LIBRARIES / "x86_64-conda-linux-gnu/sysroot/lib64"


class OldGlibc(MockDriverTests, LinuxTest):
    crash_detail = "SIGSEGV"

    def setUp(self):
        super().setUp()
        (self.folder / "root").mkdir()

    def program(self, program=INSTALLED / "clexplore"):
        enter = Path(__file__).with_name("in-old-root").resolve()
        namespace = ["unshare", "--user", "--map-root-user", "--mount"]
        return [*namespace, enter, self.folder / "root", OLD_GLIBC, OLD_LIBRARIES / "lib", program]

    def test_the_glibc_really_is_old(self):
        banner = self.run_command(*self.program("/lib64/libc.so.6")).stdout
        self.assertIn("version 2.17", banner)


class Wheel(LinuxTest):
    def setUp(self):
        super().setUp()
        self.environment["HOME"] = str(self.folder)
        for name in ["PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR", "UV_CACHE_DIR", "UV_TOOL_DIR"]:
            self.environment[name] = str(self.folder / name)
        pocl = Path("/etc/OpenCL/vendors/pocl.icd").read_text()
        (self.vendors / "pocl.icd").write_text(pocl)

    def test_pipx_installs_it(self):
        self.run_command("pipx", "install", WHEEL)
        run = self.run_command(self.folder / "PIPX_BIN_DIR/clexplore", "doctor", f"--timeout={PATIENCE}")
        self.assertIn("passed on 1 of 1 device", run.stdout)

    def test_uvx_runs_it(self):
        run = self.run_command("uvx", "--offline", "--from", WHEEL, "clexplore", "list")
        self.assertIn("Portable Computing Language", run.stdout)
