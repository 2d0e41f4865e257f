//! What a call gives when it fails.

use std::fmt;

/// The result of whatever can fail in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument was refused, and nothing was written.
    BadArgument,
    /// The kernels did not compile. The message holds the compiler's log.
    CompileFailed,
    /// libcohort, a GPU, a driver or a compiler is missing. The message says what to install.
    Unavailable,
    /// The device or the host has too little memory.
    OutOfMemory,
    /// The driver or the simulator reported an error.
    Failed,
}

/// A failure, which displays its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    pub(crate) fn bad_argument(cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::BadArgument, format!("cohort: {cause}"))
    }

    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
