"""The program for Windows under Wine, with Khronos's loader and Intel's driver for CPUs."""

import subprocess

from every_system import CLOCK, MockDriverTests, RealDriverTests
from harness import device_names, devices, driver, holders
from windows import COMPONENT_CLASS, KHRONOS_KEY, WindowsTest, windows_path


class Windows(MockDriverTests, RealDriverTests, WindowsTest):
    crash_detail = "access violation 0xc0000005"

    def test_wildcards_in_arguments_are_expanded(self):
        (self.folder / "nodes").mkdir()
        self.add_mock("sound")
        self.clexplore("save", r"nodes\a.json")
        self.clexplore("save", r"nodes\b.json")
        self.clexplore("diff", r"nodes\*.json")
        self.add_mock("another", "devices=2")
        self.clexplore("save", r"nodes\c.json")
        self.assertIn("Mock GPU 1", self.clexplore("diff", r"nodes\*.json", status=1).stdout)


class DriversAlone(WindowsTest):
    def test_drivers_that_abort_only_together_are_both_listed_and_neither_is_blamed(self):
        self.add_mock("faulty", "aborts-beside-rival")
        self.add_mock("rival")
        snapshot = self.snapshot()
        self.assertEqual(len(devices(snapshot)), 2)
        self.assertEqual([each["status"] for each in snapshot["drivers"]], ["ok", "ok"])
        self.assertEqual(snapshot["joint_fault"]["detail"], "abort 0xc0000409")

    def test_a_driver_that_hands_out_its_functions_by_name_works_with_and_without_the_loader(self):
        self.add_mock("modern", "by-name compiler")
        through_loader = devices(self.snapshot("--deep"))
        self.assertEqual(through_loader[0]["attributes"][CLOCK], 1234)
        self.add_mock("faulty", "crash-platforms")
        self.assertEqual(devices(self.snapshot("--deep")), through_loader)

    def test_a_driver_that_ends_the_process_while_loading_is_named(self):
        faulty = self.add_mock("faulty", "exit-load")
        self.add_mock("sound")
        snapshot = self.snapshot()
        self.assertEqual(driver(snapshot, faulty)["status"], "exited")
        self.assertEqual(device_names(snapshot), ["Mock GPU 0"])

    def test_a_hang_in_a_drivers_clean_up_does_not_hold_up_a_listing(self):
        # Without a device the program waits for the worker's end, to get all that the driver printed.
        faulty = self.add_mock("faulty", "hang-exit devices=0")
        self.add_mock("other", "crash-platforms")
        self.add_mock("sound")
        self.assertEqual(driver(self.snapshot(timeout=60), faulty)["status"], "ok")

    def test_a_drivers_helper_process_is_not_left_behind(self):
        faulty = self.add_mock("faulty", "fork-platforms hang-query")
        parent = self.start(*self.program(), "list", "--timeout=3600", stderr=subprocess.DEVNULL)
        self.eventually("the helper's start", lambda: "rundll32.exe" in holders(faulty))
        parent.kill()
        self.eventually("the helper's end", lambda: not holders(faulty))


class Registrations(WindowsTest):
    def ignored(self):
        snapshot = self.snapshot()
        entries = snapshot["loader"]["ignored_drivers"]
        return snapshot, [(entry["library"], entry["reason"]) for entry in entries]

    def test_drivers_of_present_adapters_are_named_once_and_can_be_probed_alone(self):
        first = self.copy_mock("first", "devices=2")
        part = self.copy_mock("part")
        first_key = self.add_driver_key(7, first, kind="REG_MULTI_SZ")
        self.add_device(7)
        self.add_driver_key(8, first)
        self.add_device(8)
        part_key = self.add_driver_key(9, part, COMPONENT_CLASS)
        self.add_device(9, device_class=COMPONENT_CLASS)
        self.add_driver_key(10, self.copy_mock("of_a_removed_card"))
        # Wine lacks the calls with which the loader finds adapters, so only a worker of their own
        # gets their devices. This crash gives each driver one.
        faulty = self.add_mock("faulty", "crash-platforms")

        snapshot = self.snapshot()
        found = [(each["registration"], each["library"]) for each in snapshot["drivers"]]
        expected = [(first_key, first), (part_key, part), (KHRONOS_KEY, faulty)]
        self.assertEqual(found, [(key, windows_path(library)) for key, library in expected])
        self.assertEqual(device_names(snapshot), ["Mock GPU 0", "Mock GPU 1", "Mock GPU 0"])

    def test_the_entries_that_the_loader_ignores_are_those_that_we_say(self):
        # Wine keeps the entries in the order of their names.
        self.register(disabled := self.copy_mock("a"), "1")
        self.register(text := self.copy_mock("b"), "0", "REG_SZ")
        self.add_mock("c")
        self.register(oversized := self.copy_mock("d"), "a long text", "REG_SZ")
        hidden = self.add_mock("e")

        snapshot, ignored = self.ignored()
        self.assertEqual(len(snapshot["platforms"]), 1)
        expected = [
            (disabled, "disabled"),
            (text, "not_a_dword"),
            (oversized, "oversized_value"),
            (hidden, "after_oversized_value"),
        ]
        self.assertEqual(ignored, [(windows_path(library), why) for library, why in expected])

    def test_an_elevated_loader_ignores_the_variable_and_no_driver_is_blamed(self):
        self.add_mock("registered")
        named = windows_path(self.copy_mock("named"))
        # Every process is elevated under Wine.
        self.environment["OCL_ICD_FILENAMES"] = named
        snapshot, ignored = self.ignored()
        self.assertEqual(ignored, [(named, "elevated")])
        self.assertEqual([each["status"] for each in snapshot["drivers"]], ["ok"])
        self.assertEqual(len(snapshot["platforms"]), 1)
