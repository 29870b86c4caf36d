//! The things that are seen to be wrong, as opposed to their causes.

/// Once a rule has explained a symptom, later rules keep quiet about it. That is how one cause gives
/// one finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symptom {
    /// Something fails. Every error explains this.
    AnyFailure,
    /// The loader does not read the folder that was meant.
    WrongFolder,
    /// A program with all drivers loaded crashes or hangs.
    JointFault,
    /// The GPUs at this position in the list of losses are missing.
    MissingGpus(usize),
    /// A device that a trial found is missing. Devices that are alike have one number.
    MissingDevice(usize),
    /// The driver at this position fails or gives nothing.
    Driver(usize),
    /// The platform with this index has no device.
    EmptyPlatform(usize),
    /// Kernels do not run on the platform with this index.
    Kernels(usize),
}
