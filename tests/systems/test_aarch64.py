"""The program for aarch64 under qemu, with Debian's loader and PoCL for that processor."""

import os
import re
import sys
from pathlib import Path

from every_system import MockDriverTests, RealDriverTests
from harness import INSTALLED, WHEEL, LinuxTest, devices

ROOT = Path(os.environ["QEMU_LD_PREFIX"])


class Aarch64(MockDriverTests, RealDriverTests, LinuxTest):
    crash_detail = "SIGSEGV"

    def add_real_driver(self):
        # PoCL finds its bitcode only from its full path.
        [library] = (ROOT / "usr/lib/aarch64-linux-gnu").glob("libpocl.so.2.*")
        self.register(library)
        # The tests share a cache, since a build under emulation takes long.
        self.environment["POCL_CACHE_DIR"] = str(INSTALLED.parent / "pocl-cache")
        self.environment["POCL_MEMORY_LIMIT"] = "1"

    def test_values_agree_with_clinfo(self):
        self.add_real_driver()
        [device] = devices(self.snapshot())
        for name in ["CL_DEVICE_NAME", "CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"]:
            clinfo = self.run_command(ROOT / "usr/bin/clinfo", "--raw", "--prop", name).stdout
            expected = re.search(rf"{name} +(.+)", clinfo)[1]
            self.assertEqual(str(device["attributes"][name]), expected)

    def test_the_wheel_installs_and_runs(self):
        self.add_mock("sound")
        options = ["--quiet", "--no-index", "--platform=manylinux2014_aarch64", "--only-binary=:all:"]
        self.run_command(sys.executable, "-m", "pip", "install", *options, "--target=wheel", WHEEL)
        self.assertIn("Mock GPU 0", self.run_command("wheel/bin/clexplore", "list").stdout)
