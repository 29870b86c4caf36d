"""The tests that every system must pass. Each system's file mixes them into its own class."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios

from harness import PATIENCE, device_names, devices, driver, holders

# In seconds. It also bounds the healthy driver, which is slow under emulation.
HANG_TIMEOUT = 15
CLOCK = "CL_DEVICE_MAX_CLOCK_FREQUENCY"


class MockDriverTests:
    def test_the_archive_is_complete(self):
        self.assert_archive_is_complete()

    def test_values_arrive_whole_through_the_loader(self):
        library = self.add_mock("sound", "devices=2")
        snapshot = self.snapshot()
        self.assertEqual(device_names(snapshot), ["Mock GPU 0", "Mock GPU 1"])
        self.assertEqual(devices(snapshot)[1]["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"], 8 << 30)
        self.assertEqual(driver(snapshot, library)["status"], "ok")
        self.assertEqual(snapshot["platforms"][0]["driver"], 0)

    def test_a_crash_at_start_up_is_pinned_on_its_driver_and_hides_no_other(self):
        faulty = self.add_mock("faulty", "crash-platforms")
        sound = self.add_mock("sound")
        snapshot = self.snapshot()
        self.assertEqual(device_names(snapshot), ["Mock GPU 0"])
        self.assertEqual(driver(snapshot, sound)["status"], "ok")
        self.assertEqual(driver(snapshot, faulty)["status"], "crashed")
        [fault] = driver(snapshot, faulty)["faults"]
        self.assertEqual((fault["stage"], fault["detail"]), ("list_platforms", self.crash_detail))

    def test_a_hang_while_loading_is_pinned_on_its_driver_and_hides_no_other(self):
        faulty = self.add_mock("faulty", "hang-load")
        sound = self.add_mock("sound")
        snapshot = self.snapshot(timeout=HANG_TIMEOUT)
        self.assertEqual(device_names(snapshot), ["Mock GPU 0"])
        self.assertEqual(driver(snapshot, sound)["status"], "ok")
        self.assertEqual(driver(snapshot, faulty)["status"], "timed_out")
        self.assertEqual(driver(snapshot, faulty)["faults"][0]["stage"], "load")
        self.eventually("the workers' end", lambda: not holders(faulty))

    def test_a_crash_in_a_query_costs_only_that_value(self):
        self.add_mock("faulty", "crash-query")
        [device] = devices(self.snapshot())
        self.assertEqual(device["failures"][CLOCK]["kind"], "crashed")
        self.assertEqual(device["attributes"]["CL_DEVICE_GLOBAL_MEM_SIZE"], 8 << 30)

    def test_what_a_driver_prints_stays_out_of_the_output(self):
        self.add_mock("faulty", "noisy")
        run = self.clexplore("list", f"--timeout={PATIENCE}")
        self.assertIn("Mock GPU 0", run.stdout)
        self.assertNotIn("mock noise", run.stdout + run.stderr)

    def test_a_worker_that_is_stuck_in_a_library_ends_with_its_killed_parent(self):
        faulty = self.add_mock("faulty", "hang-load")
        parent = self.start(*self.program(), "list", "--timeout=3600", stderr=subprocess.DEVNULL)
        self.eventually("a worker's start", lambda: holders(faulty))
        parent.kill()
        self.eventually("the workers' end", lambda: not holders(faulty))

    def test_the_explorer_shows_a_device_and_quits(self):
        self.add_mock("sound")
        self.environment["TERM"] = "xterm"
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 120, 0, 0))
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        explorer = self.start("setsid", "--ctty", *self.program(), **streams)
        screen = bytearray()

        def read_screen():
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 1 << 16))

        def has_ended():
            read_screen()
            return explorer.poll() is not None

        self.eventually("the device's name", lambda: has_ended() or b"Mock" in screen)
        self.assertIsNone(explorer.returncode, screen)
        os.write(ours, b"q")
        self.eventually("the explorer's end", has_ended)
        self.assertEqual(explorer.returncode, 0)


class RealDriverTests:
    """`add_real_driver` registers a driver with one CPU device."""

    def assert_kernel_ran(self, snapshot):
        [device] = devices(snapshot)
        self.assertEqual(device["attributes"]["CL_DEVICE_TYPE"], ["CL_DEVICE_TYPE_CPU"])
        self.assertEqual(device["self_test"], {"stage": "verify_result"})
        self.assertTrue(device["image_formats"])

    def diagnose(self, status):
        """Gives the findings of `doctor`, and the snapshot that they are drawn from."""
        arguments = ["doctor", "--json", "--save=saved.json", f"--timeout={PATIENCE}"]
        findings = self.clexplore(*arguments, status=status).json()["findings"]
        return findings, self.snapshot("saved.json")

    def test_a_real_driver_runs_a_kernel(self):
        self.add_real_driver()
        findings, snapshot = self.diagnose(status=0)
        self.assert_kernel_ran(snapshot)
        self.assertEqual([each for each in findings if each["severity"] != "note"], [])

    def test_a_real_driver_runs_a_kernel_beside_one_that_crashes_the_loader(self):
        self.add_real_driver()
        self.add_mock("faulty", "crash-platforms")
        findings, snapshot = self.diagnose(status=1)
        self.assert_kernel_ran(snapshot)
        [finding] = [each for each in findings if each["severity"] != "note"]
        self.assertEqual(finding["code"], "driver-fault")
        self.assertIn("faulty", finding["culprit"])

    def test_a_real_compiler_builds_a_kernel_and_names_an_error(self):
        self.add_real_driver()
        (self.folder / "my headers").mkdir()
        (self.folder / "my headers/value.h").write_text("constant int value = VALUE;\n")
        source = '#include "value.h"\nkernel void copy(global int *a) { a[0] = value; }\n'
        (self.folder / "copy.cl").write_text(source)
        arguments = ["build", "copy.cl", "-I", "my headers", f"--timeout={PATIENCE}"]
        self.assertIn("1 kernel", self.clexplore(*arguments, "-D", "VALUE=1").stdout)
        log = self.clexplore(*arguments, status=1).stdout
        self.assertRegex(log, r"(?m)^my headers.value\.h:1:22: error: .* identifier 'VALUE'")
