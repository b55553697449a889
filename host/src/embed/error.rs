//! Why a program can't be started, or a call has failed.

use std::fmt;

use kindling_core::embed::{CallError, Ending};

/// What has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The source has errors, the built file is damaged, or the VM has too little memory to start.
    Refused,
    /// A missing import, an unknown export, a wrong type, or another VM's handle.
    Usage,
    /// An exception has left the export. The VM lives on.
    Exception,
    /// The call took too long, and has ended the VM.
    Timeout,
    /// The call was interrupted, which has ended the VM.
    Interrupted,
    /// The program has exited.
    Exit,
    /// A check has failed, such as that of an index, which has ended the VM.
    Fatal,
    /// An earlier call has ended the VM.
    Dead,
}

pub(super) type Source = Box<dyn std::error::Error + Send + Sync>;

/// It prints as its message. Its `source` is the error of an import, if the program let that through.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// What has happened.
    pub kind: ErrorKind,
    /// For an exception, its class and its arguments.
    pub message: String,
    /// The name of an exception's class.
    pub class: Option<String>,
    /// The program's frames, as the command prints them. It is empty if the program was not running.
    pub traceback: String,
    pub(super) source: Option<Source>,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: String) -> Error {
        Error { kind, message, class: None, traceback: String::new(), source: None }
    }

    pub(super) fn usage(message: String) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    pub(super) fn of_call(error: CallError) -> Error {
        let (kind, class) = match &error {
            CallError::Misfit(_) => (ErrorKind::Usage, None),
            CallError::Raised { class, .. } => (ErrorKind::Exception, Some(class.clone())),
            CallError::Stopped(Ending::TimedOut(_)) => (ErrorKind::Timeout, None),
            CallError::Stopped(Ending::Interrupted(_)) => (ErrorKind::Interrupted, None),
            CallError::Stopped(Ending::Exited(_)) => (ErrorKind::Exit, None),
            CallError::Stopped(_) => (ErrorKind::Fatal, None),
            CallError::Dead(_) => (ErrorKind::Dead, None),
        };
        let traceback = error.details().map(|it| it.traceback.clone()).unwrap_or_default();
        Error { class, traceback, ..Error::new(kind, error.message()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.source.as_deref().map(|source| source as _)
    }
}
