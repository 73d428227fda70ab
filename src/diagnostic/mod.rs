//! What there is to say: codes, findings and reports, and how rules collect them.

mod check;
mod code;
mod codes;
mod finding;
mod report;
pub(crate) mod secrecy;
#[cfg(feature = "yaml")]
mod standing;

pub(crate) use check::{Check, Found, Seen};
pub use code::Code;
pub(crate) use finding::Culprit;
pub use finding::{Finding, Reason, Related, Severity};
pub use report::Report;
