//! The library's errors, each with its stable code.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use craftbox::{
    LoadError, LookupError, Phrase, RequestError, RuntimeError, SaveError, TransferError, WorldError, printable,
};

use crate::api::records::Diagnostic;
use crate::plain::Code;

/// What every function of this layer gives.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed. It is boxed, so that a call that goes well has little to return.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    code: Code,
    message: String,
    phrase: Option<Phrase>,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// `message` may hold text from anywhere.
    #[cold]
    pub fn new(code: Code, message: impl Display) -> Self {
        let lines: Vec<_> = message.to_string().lines().map(|line| printable(line).into_owned()).collect();
        Self(Box::new(Details { code, message: lines.join("\n"), phrase: None, diagnostics: Vec::new() }))
    }

    /// What kind of failure it is.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The cause, in words that are safe to print.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A JSON list of the problems that a failed load found. For any other error the list is empty.
    pub fn diagnostics(&self) -> String {
        serde_json::json!(self.0.diagnostics).to_string()
    }

    /// Rewords a refusal, if `say` has other words for it.
    pub(crate) fn reworded(mut self, say: impl FnOnce(&Phrase) -> Option<String>) -> Self {
        if let Some(message) = self.0.phrase.as_ref().and_then(say) {
            self.0.message = message;
        }
        self
    }

    fn with_phrase(mut self, phrase: Phrase) -> Self {
        self.0.phrase = Some(phrase);
        self
    }
}

/// Turns a panic into an error. The lock of an object that was being changed is poisoned, so nobody sees it half done.
#[inline]
pub(crate) fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(Code::Internal, format!("craftbox has a bug: {}", said.unwrap_or("it panicked"))))
    })
}

pub(crate) fn code_of(error: &RuntimeError) -> Code {
    use RuntimeError as E;
    match error {
        E::UnknownKey(_) | E::UnknownIdentity(_) | E::UnknownEvent(_) | E::UnknownMod(_) => Code::NotFound,
        E::UnknownTank(_) | E::UnknownSlotGroup(_) | E::UnknownCommand(_) => Code::NotFound,
        E::MissingMachine(_) | E::NoBlock(_) => Code::NotFound,
        E::DuplicateKey(_) | E::DuplicateIdentity(_) => Code::Taken,
        E::Grid(_) | E::BadSpeed(_) => Code::BadArgument,
        E::Busy | E::Stopped(_) => Code::Stopped,
        E::OutputFull | E::InventoryFull | E::QueueFull => Code::NoRoom,
        E::Denied { .. } => Code::Denied,
        E::Vetoed { .. } => Code::Vetoed,
        E::Fault(_) | E::Unavailable { .. } | E::OverBudget { .. } => Code::ModFailed,
        _ => Code::NotPossible,
    }
}

impl From<RuntimeError> for Error {
    fn from(error: RuntimeError) -> Self {
        Self::new(code_of(&error), &error).with_phrase(error.phrase())
    }
}

impl From<WorldError> for Error {
    fn from(error: WorldError) -> Self {
        use WorldError as E;
        let code = match &error {
            E::Runtime(inner) => code_of(inner),
            E::NoBlock(_) | E::NoGrid(_) | E::NoTank(_) | E::Missing(_) => Code::NotFound,
            E::NoSlot(..) | E::NoSlotGroup(..) | E::Unloaded(_) => Code::NotFound,
            E::Occupied(_) | E::Owned(_) => Code::Taken,
            E::NoRoom => Code::NoRoom,
            E::ForeignGrid(_) => Code::Denied,
            _ => Code::NotPossible,
        };
        Self::new(code, &error).with_phrase(error.phrase())
    }
}

impl From<LookupError> for Error {
    fn from(error: LookupError) -> Self {
        Self::new(if matches!(error, LookupError::Unknown { .. }) { Code::NotFound } else { Code::BadArgument }, error)
    }
}

impl From<LoadError> for Error {
    fn from(failed: LoadError) -> Self {
        let mut error = Self::new(Code::LoadFailed, &failed);
        error.0.diagnostics = failed.diagnostics().iter().map(Diagnostic::from).collect();
        error
    }
}

impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        if error.path.as_os_str().is_empty() { error.problem.into() } else { Self::new(Code::SaveFailed, error) }
    }
}

impl From<TransferError> for Error {
    fn from(error: TransferError) -> Self {
        let code = match error {
            TransferError::Local(_) => Code::LoadFailed,
            TransferError::Unfinished(_) => Code::NotPossible,
            _ => Code::BadPeer,
        };
        Self::new(code, error)
    }
}

impl From<RequestError> for Error {
    fn from(error: RequestError) -> Self {
        Self::new(if error == RequestError::UnknownClient { Code::NotFound } else { Code::BadPeer }, error)
    }
}

macro_rules! always {
    ($($error:ident => $code:ident,)*) => {$(
        impl From<craftbox::$error> for Error {
            fn from(error: craftbox::$error) -> Self {
                Self::new(Code::$code, error)
            }
        }
    )*};
}

always! {
    GridError => BadArgument,
    IdError => BadArgument,
    TreeError => NotPossible,
    SaveProblem => SaveFailed,
    HandshakeError => BadPeer,
    TableError => NotFound,
    ParseError => BadArgument,
    ViewError => BadPeer,
}
