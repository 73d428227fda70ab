//! Why a unit, or a part of one, gives no objects.

use crate::project::rendered::Spot;

#[derive(Clone)]
pub(super) struct Obstacle {
    pub cause: Cause,
    pub message: String,
    /// None for the place of the unit itself.
    pub spot: Option<Spot>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// It would fail wherever it is built.
    Broken,
    /// It is in another repository or a registry.
    Remote,
    /// It cannot be told here whether it would fail.
    Unknown,
    /// The fault is this machine's, so the run ends.
    CouldNotRun,
}

pub(super) type Attempt<T> = Result<T, Obstacle>;

impl Obstacle {
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        Self { cause, message: message.to_string(), spot: None }
    }

    pub fn broken(message: impl ToString) -> Self {
        Self::new(Cause::Broken, message)
    }

    pub fn unknown(message: impl ToString) -> Self {
        Self::new(Cause::Unknown, message)
    }

    /// `what` is never a whole URL, which may hold a password.
    pub fn remote(what: &str) -> Self {
        Self::new(Cause::Remote, format!("{what} is remote; --render-remote fetches it"))
    }

    /// Keeps a place that it has.
    pub fn at(self, spot: Spot) -> Self {
        Self { spot: self.spot.or(Some(spot)), ..self }
    }

    /// A failure that may be owed to what was assumed.
    pub fn in_doubt(self, doubt: &str) -> Self {
        match self.cause {
            Cause::Broken => Self {
                cause: Cause::Unknown,
                message: format!("{doubt}: {}", self.message),
                ..self
            },
            _ => self,
        }
    }
}

impl From<std::io::Error> for Obstacle {
    fn from(error: std::io::Error) -> Self {
        Self::new(Cause::CouldNotRun, format!("--render: {error}"))
    }
}
