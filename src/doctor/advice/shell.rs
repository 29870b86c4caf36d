//! Builds shell lines that are safe to paste, whatever a file or a driver has put into them.

use crate::doctor::finding::FixStep;
use crate::snapshot::{Host, is_unsafe};

impl FixStep {
    pub fn new(advice: impl Into<String>) -> Self {
        Self {
            advice: advice.into(),
            commands: Vec::new(),
            is_one_for_each_system: false,
            is_alternative: true,
        }
    }

    /// Makes it follow the steps before it. Otherwise it is offered in their place.
    pub fn afterwards(mut self) -> Self {
        self.is_alternative = false;
        self
    }

    /// Adds a sentence to the advice.
    pub fn adding(mut self, sentence: &str) -> Self {
        self.advice += &format!(" {sentence}");
        self
    }

    /// Adds a line in which each `{}` stands for one word. If a word cannot be made safe, the line is left out.
    pub fn run(mut self, template: &str, words: &[&str]) -> Self {
        self.commands.extend(fill(template, words));
        self
    }

    /// As [`Self::run`], for a line that has `sudo`, which root neither needs nor always has.
    pub fn run_as_root(self, host: &Host, template: &str, words: &[&str]) -> Self {
        if host.superuser {
            self.run(&template.replace("sudo ", ""), words)
        } else {
            self.run(template, words)
        }
    }
}

pub(super) fn fill(template: &str, words: &[&str]) -> Option<String> {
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
