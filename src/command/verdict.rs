//! How a command ends, which decides the exit status.

/// The answer of a command that ran to its end. Its number is the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Yes = 0,
    No = 1,
}

impl From<bool> for Verdict {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// A command's answer, or the error that stopped it.
pub type Outcome = anyhow::Result<Verdict>;
