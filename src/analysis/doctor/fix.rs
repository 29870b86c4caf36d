//! Advice, and shell lines that are safe to paste whatever a file or a driver has put into them.

use serde::Serialize;

use crate::model::{Driver, Host, Sandbox, Trial, Vendor, is_unsafe};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    pub advice: String,
    pub commands: Vec<String>,
}

impl Step {
    pub fn new(advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            commands: Vec::new(),
        }
    }

    /// Adds a line in which each `{}` stands for one word. If a word cannot be made safe, the advice stands alone.
    pub fn run(mut self, template: &str, words: &[&str]) -> Self {
        self.commands.extend(fill(template, words));
        self
    }

    /// As [`Self::run`], for a line that has `sudo`, which root neither needs nor always has.
    pub fn run_as_root(self, host: &Host, template: &str, words: &[&str]) -> Self {
        self.run(
            &if host.superuser {
                template.replace("sudo ", "")
            } else {
                template.to_owned()
            },
            words,
        )
    }

    /// Adds the lines that make a trial's change of environment.
    pub fn adopt(self, trial: &Trial) -> Self {
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        trial
            .environment
            .iter()
            .filter(|(name, _)| is_name(name))
            .fold(self, |step, (name, value)| match value {
                Some(value) => step.run("export {}={}", &[name, value]),
                None => step.run("unset {}", &[name]),
            })
    }

    /// Adds the line that makes an `.icd` file name a library.
    pub fn write_icd(self, host: &Host, file: &str, library: &str) -> Self {
        if !file.ends_with(".icd") {
            return self;
        }
        self.run_as_root(host, r"printf '%s\n' {} | sudo tee {}", &[library, file])
    }

    pub fn kernel_log(advice: &str, host: &Host) -> Self {
        Self::new(advice).run_as_root(host, "sudo dmesg --level=err,warn", &[])
    }

    pub fn nvidia_nodes(advice: &str, host: &Host) -> Self {
        Self::new(advice).run_as_root(host, "sudo nvidia-modprobe -c 0 -u", &[])
    }

    /// For a report or a file that lacks what it takes to name a cause.
    pub fn ask_the_machine() -> Self {
        Self::new("This report cannot tell why. Ask the machine itself.")
            .run("clexplore doctor", &[])
    }

    /// How a sandbox is given a maker's GPUs.
    pub fn pass_in(sandbox: Sandbox, vendor: Vendor) -> Self {
        let flags = match (sandbox, vendor) {
            (Sandbox::Docker, Vendor::Nvidia) => {
                "--gpus all -e NVIDIA_DRIVER_CAPABILITIES=compute,utility"
            }
            (Sandbox::Podman, Vendor::Nvidia) => "--device nvidia.com/gpu=all",
            (Sandbox::Docker | Sandbox::Podman, Vendor::Amd) => {
                "--device /dev/kfd --device /dev/dri"
            }
            (Sandbox::Docker | Sandbox::Podman, Vendor::Intel) => "--device /dev/dri",
            (Sandbox::Apptainer, Vendor::Nvidia) => "--nv",
            (Sandbox::Apptainer, Vendor::Amd) => "--rocm",
            (Sandbox::Apptainer, Vendor::Intel) => "--bind /dev/dri",
            (Sandbox::Flatpak, _) => "--device=all",
            (Sandbox::Snap, _) => return Self::new("Connect the snap's opengl interface."),
            (Sandbox::Kubernetes, _) => {
                return Self::new("Request a GPU in the pod's resource limits.");
            }
            (Sandbox::Other, _) => return Self::new("Pass the GPU into the container."),
        };
        Self::new(format!(
            "Add this to the command that starts {}.",
            sandbox.name()
        ))
        .run(flags, &[])
    }

    /// Takes a registration out of use, in a way that can be undone.
    pub fn disable(lead: &str, host: &Host, driver: &Driver) -> Self {
        let file = &driver.registration;
        if file.ends_with(".icd") {
            let step = Self::new(format!("{lead} disable {}.", driver.name()));
            step.run_as_root(host, "sudo mv {} {}", &[file, &format!("{file}.disabled")])
        } else {
            Self::new(format!("{lead} take {} out of {file}.", driver.library))
        }
    }
}

fn fill(template: &str, words: &[&str]) -> Option<String> {
    let mut parts = template.split("{}");
    let mut line = parts.next()?.to_owned();
    for (word, part) in words.iter().zip(parts) {
        // Quotes stop neither an option nor, in a paste, a line break.
        if word.starts_with('-') || word.contains(is_unsafe) {
            return None;
        }
        line += &shlex::try_quote(word).ok()?;
        line += part;
    }
    Some(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_stays_one_word() {
        for word in [
            "a b",
            "$(reboot)",
            "`id`",
            "it's",
            "a;b",
            "{}",
            "~",
            "!!",
            "*",
            "",
        ] {
            let line = fill("ls {} {}", &[word, "end"]).unwrap();
            assert_eq!(shlex::split(&line).unwrap(), ["ls", word, "end"]);
        }
        assert_eq!(fill("ls {}", &["$(reboot)"]).unwrap(), "ls '$(reboot)'");
    }

    #[test]
    fn no_word_starts_an_option_or_a_line() {
        for word in ["-rf", "a\nreboot", "a\rb", "\x1b[201~"] {
            assert_eq!(fill("ls {}", &[word]), None);
        }
    }
}
