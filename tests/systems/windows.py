"""Runs the program under Wine, and registers drivers in its registry."""

import os
from pathlib import Path

from harness import INSTALLED, SystemTest

KHRONOS_KEY = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
CONTROL_SET = r"HKLM\SYSTEM\CurrentControlSet"
DISPLAY_CLASS = "{4d36e968-e325-11ce-bfc1-08002be10318}"
COMPONENT_CLASS = "{5c4c3332-344d-483c-8739-259e934c9cc8}"
REAL_DRIVER = Path(os.environ["TEST_INTEL_FOLDER"]) / "intelocl64.dll"
LOADER = Path(os.environ["WINEPREFIX"]) / "drive_c/windows/system32/OpenCL.dll"


def windows_path(path):
    """Wine shows this machine's files as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


class WindowsTest(SystemTest):
    library_suffix = ".dll"

    def setUp(self):
        super().setUp()
        self.keys = set()

    def program(self):
        return ["wine", INSTALLED / "clexplore.exe"]

    def set_value(self, key, name, data, kind="REG_SZ"):
        """The key is deleted when the test ends."""
        self.run_command("wine", "reg", "add", key, "/v", name, "/t", kind, "/d", data, "/f")
        if key not in self.keys:
            self.keys.add(key)
            self.addCleanup(self.run_command, "wine", "reg", "delete", key, "/f")

    def register(self, library, data="0", kind="REG_DWORD"):
        self.set_value(KHRONOS_KEY, windows_path(library), data, kind)

    def add_real_driver(self):
        self.register(REAL_DRIVER)

    def add_driver_key(self, number, library, device_class=DISPLAY_CLASS, kind="REG_SZ"):
        """Writes the key that a graphics driver's installer does, and gives its path."""
        key = rf"{CONTROL_SET}\Control\Class\{device_class}\{number:04}"
        self.set_value(key, "OpenCLDriverName", windows_path(library), kind)
        return key

    def add_device(self, number, name="Test GPU", device_class=DISPLAY_CLASS, vendor="10DE"):
        """Plugs in the device to which the driver key of this number belongs."""
        hardware = rf"PCI\VEN_{vendor}&DEV_2684"
        key = rf"{CONTROL_SET}\Enum\{hardware}\{number}"
        self.set_value(key, "ClassGUID", device_class)
        self.set_value(key, "DeviceDesc", name)
        self.set_value(key, "HardwareID", hardware, "REG_MULTI_SZ")
        self.set_value(key, "Driver", rf"{device_class}\{number:04}")
