"""Runs the installed program in a folder of a test's own. `tests/other-systems` sets the variables."""

import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

INSTALLED = Path(os.environ["TEST_INSTALLED"])
MOCK_DRIVER = Path(os.environ["TEST_MOCK_DRIVER"])
WHEEL = Path(os.environ["TEST_WHEEL"])

# In seconds. Only a failing test waits this long, and emulation on a busy machine is very slow.
PATIENCE = 300


@dataclass
class Run:
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)


class SystemTest(unittest.TestCase):
    """Each system says how to start the program, and how to register a driver."""

    maxDiff = None
    library_suffix = ".so"

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.environment = dict(os.environ, LC_ALL="C.UTF-8")
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def program(self):
        """The words that start the program."""
        raise NotImplementedError

    def register(self, library):
        raise NotImplementedError

    def copy_mock(self, name, faults=""):
        """`tests/mock/driver.rs` lists the faults."""
        library = self.folder / (name + self.library_suffix)
        shutil.copy(MOCK_DRIVER, library)
        library.with_suffix(".faults").write_text(faults)
        return library

    def add_mock(self, name, faults=""):
        library = self.copy_mock(name, faults)
        self.register(library)
        return library

    def run_command(self, *command, status=0):
        # A pipe would stay open for as long as any of Wine's own processes holds it.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            process = self.start(*command, stdout=stdout, stderr=stderr)
            process.wait(PATIENCE)
            run = Run(text_of(stdout), text_of(stderr))
        self.assertEqual(process.returncode, status, f"{command}\n{run.stdout}\n{run.stderr}")
        return run

    def start(self, *command, **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def clexplore(self, *arguments, status=0):
        return self.run_command(*self.program(), *arguments, status=status)

    def snapshot(self, *arguments, timeout=PATIENCE):
        return self.clexplore("show", "--json", f"--timeout={timeout}", *arguments).json()

    def eventually(self, what, holds):
        deadline = time.monotonic() + PATIENCE
        while not holds():
            self.assertLess(time.monotonic(), deadline, f"never happened: {what}")
            time.sleep(0.05)

    def assert_archive_is_complete(self):
        expected = {
            "LICENSE-MIT": "Permission is hereby granted",
            "LICENSE-APACHE": "Apache License",
            "LICENSE-THIRD-PARTY": "From ratatui",
            "README.md": "clexplore",
            "man/clexplore.1": ".TH clexplore 1",
            "completions/clexplore.bash": "complete -F _clexplore",
            "completions/_clexplore": "#compdef clexplore",
            "completions/clexplore.fish": "complete -c clexplore",
            "completions/clexplore.ps1": "Register-ArgumentCompleter",
        }
        for name, text in expected.items():
            self.assertTrue(text in (INSTALLED / name).read_text(), f"{name} lacks {text!r}")


class LinuxTest(SystemTest):
    def setUp(self):
        super().setUp()
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.environment["OCL_ICD_VENDORS"] = f"{self.vendors}/"

    def program(self):
        return [INSTALLED / "clexplore"]

    def register(self, library):
        (self.vendors / f"{library.stem}.icd").write_text(f"{library}\n")


def text_of(file):
    file.seek(0)
    return file.read().decode()


def devices(snapshot):
    return [device for platform in snapshot["platforms"] for device in platform["devices"]]


def device_names(snapshot):
    return [device["attributes"]["CL_DEVICE_NAME"] for device in devices(snapshot)]


def driver(snapshot, library):
    """The one driver whose library has this file's name."""
    [found] = [each for each in snapshot["drivers"] if each["library"].endswith(library.name)]
    return found


def holders(library):
    """The names of the processes that have this library loaded."""
    found = []
    for maps in Path("/proc").glob("[0-9]*/maps"):
        try:
            if str(library) in maps.read_text():
                found.append(maps.with_name("comm").read_text().strip())
        except OSError:
            # The process has ended, or is another user's.
            continue
    return found
