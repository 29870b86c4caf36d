"""What `doctor` says on Windows. Where a fix is a command, the test runs it and looks again."""

from harness import PATIENCE
from windows import LOADER, REAL_DRIVER, WindowsTest, windows_path


class Doctor(WindowsTest):
    def findings(self, status):
        # The mock driver cannot run a kernel.
        arguments = ["doctor", "--json", "--no-self-test", f"--timeout={PATIENCE}"]
        return self.clexplore(*arguments, status=status).json()["findings"]

    def only_finding(self, severity, code):
        findings = self.findings(status=int(severity == "error"))
        self.assertEqual([(each["severity"], each["code"]) for each in findings], [(severity, code)])
        return findings[0]

    def commands(self, finding):
        return next(step["commands"] for step in finding["fix"] if step["commands"])

    def apply_fix(self, finding):
        (self.folder / "fix.bat").write_text("\r\n".join(self.commands(finding)) + "\r\n")
        self.run_command("wine", "cmd", "/c", "fix.bat")

    def test_without_a_driver_the_advice_is_for_windows(self):
        finding = self.only_finding("error", "no-usable-device")
        self.assertEqual(self.commands(finding), ["pnputil /enum-devices /class Display"])
        run = self.clexplore("list", status=1)
        words = " ".join((run.stdout + run.stderr).split())
        self.assertIn("found no platform. Install the current graphics driver", words)
        self.assertIn("which driver you have: pnputil /enum-devices", words)
        self.assertNotIn("PoCL", words)

    def test_without_a_loader_the_graphics_driver_is_advised(self):
        aside = LOADER.rename(LOADER.with_suffix(".aside"))
        self.addCleanup(aside.rename, LOADER)
        self.add_device(7)
        finding = self.only_finding("error", "no-loader")
        self.assertIn("graphics driver", finding["fix"][0]["advice"])

    def test_the_fix_for_a_crash_disables_the_driver_and_the_next_fix_undoes_that(self):
        self.add_mock("sound")
        faulty = self.add_mock("the & (faulty) one", "crash-platforms")
        crash = self.only_finding("error", "driver-fault")
        self.assertEqual(crash["culprit"], windows_path(faulty))
        self.apply_fix(crash)

        disabled = self.only_finding("note", "registry-entry-ignored")
        self.assertIn("disabled in the registry", self.clexplore("show").stdout)
        self.apply_fix(disabled)
        self.only_finding("error", "driver-fault")

    def test_an_entry_of_the_wrong_type_is_mended_with_those_that_it_hides(self):
        self.register(self.copy_mock("a"), "a long text", "REG_SZ")
        hidden = self.add_mock("b")
        finding = self.only_finding("error", "registry-entry-ignored")
        self.assertIn(f"also misses {windows_path(hidden)}", finding["evidence"][-1])
        self.apply_fix(finding)
        self.assertEqual(len(self.snapshot()["platforms"]), 2)

    def test_the_entry_of_a_missing_library_is_removed(self):
        self.add_mock("sound")
        self.register(self.folder / "gone.dll")
        self.apply_fix(self.only_finding("warning", "library-missing"))
        self.assertEqual(self.findings(status=0), [])

    def test_each_way_in_which_a_library_fails_to_load_is_told_apart(self):
        self.add_mock("sound")
        # This one needs tbbmalloc.dll, which is not beside it here.
        (self.folder / "a.dll").symlink_to(REAL_DRIVER.with_name("tbbmalloc_proxy.dll"))
        (self.folder / "b.dll").write_text("This is no library.")
        (self.folder / "c.dll").symlink_to(REAL_DRIVER.with_name("tbbmalloc.dll"))
        for name in ["a.dll", "b.dll", "c.dll"]:
            self.register(self.folder / name)
        codes = [finding["code"] for finding in self.findings(status=0)]
        self.assertEqual(codes, ["icd-not-a-driver", "dependency-missing", "library-not-loaded"])

    def test_a_driver_in_the_variable_of_an_elevated_process_is_registered_and_not_blamed(self):
        self.register(self.copy_mock("idle", "devices=0"))
        self.environment["OCL_ICD_FILENAMES"] = windows_path(self.copy_mock("named"))
        [finding] = [each for each in self.findings(status=1) if each["severity"] != "note"]
        self.assertEqual(finding["code"], "loader-ignores-variable")
        self.apply_fix(finding)
        self.assertIn("Mock GPU 0", self.clexplore("list").stdout)

    def test_a_variable_that_hides_devices_is_unset_in_powershell(self):
        self.add_mock("sound", "heeds-variable")
        self.environment["CUDA_VISIBLE_DEVICES"] = "-1"
        finding = self.only_finding("error", "hidden-by-variable")
        self.assertEqual(self.commands(finding), ["Remove-Item Env:CUDA_VISIBLE_DEVICES"])

    def test_a_gpu_without_its_makers_driver_is_named(self):
        self.add_real_driver()
        self.add_device(7, "Microsoft Basic Display Adapter")
        self.add_device(8, "A virtual display", vendor="1414")
        finding = self.only_finding("error", "no-runtime")
        self.assertIn('NVIDIA GPU "Microsoft Basic Display Adapter"', finding["summary"])

    def test_a_gpu_is_quiet_once_a_device_of_its_maker_is_listed(self):
        self.add_mock("sound", "nvidia")
        self.add_device(7)
        self.assertEqual(self.findings(status=0), [])

    def test_an_adapters_broken_driver_is_one_finding_that_names_the_gpu(self):
        self.add_real_driver()
        self.add_driver_key(7, self.folder / "gone.dll")
        self.add_device(7)
        finding = self.only_finding("error", "library-missing")
        self.assertIn("Test GPU", finding["evidence"][-1])
        self.assertIn("graphics driver from NVIDIA", finding["fix"][0]["advice"])

    def test_an_adapters_driver_that_the_loader_misses_is_shown_to_work(self):
        # Under Wine the loader finds no adapter, just as an old loader does on Windows.
        self.add_driver_key(7, self.copy_mock("sound", "nvidia"))
        self.add_device(7)
        finding = self.only_finding("error", "library-not-loaded")
        self.assertIn("1 device appears: Mock GPU 0", finding["evidence"][-1])
        self.assertEqual(self.commands(finding), ["where.exe OpenCL.dll"])
