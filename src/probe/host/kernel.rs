//! The Linux kernel, and what keeps it from loading a GPU's module.

use std::collections::HashSet;

use super::system_files::SystemFiles;
use crate::snapshot::{BlockedModule, Host, NodeKind, Wsl, file_name};

const GPU_MODULES: [&str; 5] = ["nvidia", "amdgpu", "radeon", "i915", "xe"];
/// Of two files with one name, modprobe reads only the one that comes first here.
const MODPROBE_FOLDERS: [&str; 5] = [
    "/etc/modprobe.d",
    "/run/modprobe.d",
    "/usr/local/lib/modprobe.d",
    "/usr/lib/modprobe.d",
    "/lib/modprobe.d",
];
const SECURE_BOOT_VARIABLE: &str =
    "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c";
const MICROSOFT: u16 = 0x1414;
/// The device ids of the virtual 3D controller that stands for a GPU of Windows.
const WSL_CONTROLLERS: [u16; 2] = [0x008a, 0x008e];

pub fn nvidia_module(files: &SystemFiles) -> Option<String> {
    let banner = files
        .read("/proc/driver/nvidia/version")
        .or_else(|| files.read("/sys/module/nvidia/version"))?;
    let mut words = banner.lines().next()?.split_whitespace();
    words.find(|word| is_version(word)).map(String::from)
}

pub fn nvidia_module_is_open(files: &SystemFiles) -> Option<bool> {
    let banner = files.read("/proc/driver/nvidia/version")?;
    Some(banner.contains("Open Kernel Module"))
}

fn is_version(word: &str) -> bool {
    word.contains('.') && word.chars().all(|c| c.is_ascii_digit() || c == '.')
}

pub fn suspends(files: &SystemFiles) -> u64 {
    let count = files.read("/sys/power/suspend_stats/success");
    count.and_then(|count| count.parse().ok()).unwrap_or(0)
}

pub fn wsl(files: &SystemFiles, host: &Host) -> Option<Wsl> {
    let mut gpus = host.gpus.iter().flatten();
    let has_controller =
        gpus.any(|gpu| gpu.vendor_id == MICROSOFT && WSL_CONTROLLERS.contains(&gpu.device_id));
    let has_wsl_kernel = files
        .read("/proc/sys/kernel/osrelease")
        .is_some_and(|release| release.contains("microsoft-standard"));
    let is_wsl = has_controller || has_wsl_kernel || host.has_node(NodeKind::Dxg);
    is_wsl.then(|| Wsl {
        has_libraries: files.has("/usr/lib/wsl/lib"),
    })
}

pub fn takes_signed_modules_only(files: &SystemFiles) -> bool {
    let enforces = files.read("/sys/module/module/parameters/sig_enforce");
    if enforces.as_deref() == Some("Y") {
        return true;
    }
    // Some kernels load any module even under Secure Boot, so what the kernel says comes first.
    match files.read("/sys/kernel/security/lockdown") {
        Some(modes) => !modes.contains("[none]"),
        None => files
            .read(SECURE_BOOT_VARIABLE)
            .is_some_and(|bytes| bytes.ends_with('\u{1}')),
    }
}

pub fn blocked_modules(files: &SystemFiles) -> Vec<BlockedModule> {
    let mut blocked = Vec::new();
    let mut add = |module: &str, setting: &str, file: Option<&String>| {
        blocked.push(BlockedModule {
            module: module.to_owned(),
            setting: setting.to_owned(),
            file: file.cloned(),
        });
    };
    let command_line = files.read("/proc/cmdline").unwrap_or_default();
    for word in command_line.split_whitespace() {
        for module in GPU_MODULES {
            if kernel_option_blocks(word, module) {
                add(module, word, None);
            }
        }
    }
    let mut settings_files = MODPROBE_FOLDERS
        .map(|folder| files.entries(folder))
        .concat();
    let mut names = HashSet::new();
    settings_files
        .retain(|file| file.ends_with(".conf") && names.insert(file_name(file).to_owned()));
    for file in &settings_files {
        for line in files.read(file).unwrap_or_default().lines() {
            if let Some(module) = module_blocked_by(line) {
                add(module, line.trim(), Some(file));
            }
        }
    }
    blocked
}

fn kernel_option_blocks(option: &str, module: &str) -> bool {
    match option.split_once('=') {
        Some(("modprobe.blacklist" | "module_blacklist" | "rd.driver.blacklist", list)) => {
            list.split(',').any(|name| name == module)
        }
        // NVIDIA's module computes without setting display modes. The others do not start at all.
        _ => {
            module != "nvidia" && (option == "nomodeset" || option == format!("{module}.modeset=0"))
        }
    }
}

fn module_blocked_by(line: &str) -> Option<&str> {
    let words: Vec<_> = line.split_whitespace().collect();
    let module = match words[..] {
        ["blacklist", module] | ["alias", module, "off"] => module,
        ["install", module, command] if ["false", "true"].contains(&file_name(command)) => module,
        _ => return None,
    };
    GPU_MODULES.contains(&module).then_some(module)
}

/// The GPU modules that the running kernel lacks. None is known to be lacking where its list of
/// modules cannot be read, as in most containers.
pub fn absent_modules(files: &SystemFiles, release: Option<&str>) -> Vec<String> {
    let folder = format!("/lib/modules/{}", release.unwrap_or_default());
    let Some(loadable) = files.read(&format!("{folder}/modules.dep")) else {
        return Vec::new();
    };
    let built_in = files.read(&format!("{folder}/modules.builtin"));
    let built_in = built_in.unwrap_or_default();

    let mut absent = Vec::from(GPU_MODULES.map(String::from));
    for line in loadable.lines().chain(built_in.lines()) {
        let path = line.split(':').next().unwrap_or_default();
        let name = file_name(path).split('.').next().unwrap_or_default();
        // Debian calls NVIDIA's module `nvidia-current`, and so on.
        let is_nvidias = name.starts_with("nvidia-") && !path.starts_with("kernel/drivers/");
        let name = if is_nvidias { "nvidia" } else { name };
        absent.retain(|module| module != name);
    }
    absent
}
