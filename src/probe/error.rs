//! The ways in which a probe fails that are no driver's fault.

#[derive(Debug, thiserror::Error)]
pub enum ProbeError {
    /// The text continues the sentence "clexplore's worker process …".
    #[error("clexplore's worker process {0}. This says nothing about your OpenCL drivers")]
    Worker(String),
    #[error(
        "no device could be listed, and this process may use only {0}. \
         Healthy drivers can fail under such a limit, so raise it and try again"
    )]
    Limits(String),
    #[error("the probe was cancelled")]
    Cancelled,
}
