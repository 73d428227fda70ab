//! Collects what the rules find.

mod common;
mod found;

use std::fmt::Display;

pub(crate) use common::Seen;
pub(crate) use found::Found;

use crate::cluster::{Cluster, Gate, Releases};
use crate::document::Cursor;
use crate::document::limits::MOST_FINDINGS;
use crate::report::{Finding, Reason};
use crate::work;

/// Later findings of a sort are only counted, so they get neither a path nor a message. Far more are
/// worded than shown, because the reports on an object and on its stored form are compared.
const MOST_WORDED: usize = 10_000;
/// The same for those that are not shown, once all findings together have taken this many bytes.
const MOST_WORDED_BYTES: usize = 4 << 20;
const WORK_OF_A_BYTE: usize = 15;

pub(crate) struct Check<'c> {
    pub cluster: &'c Cluster,
    pub errors: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub dropped: Vec<Finding>,
    pub advice: Vec<Finding>,
    /// False once some rule that the server has could not be applied.
    pub complete: bool,
    worded_bytes: usize,
}

fn add<'f>(
    list: &'f mut Vec<Finding>,
    bytes: &mut usize,
    at: Cursor,
    reason: Option<Reason>,
    message: &dyn Display,
) -> Found<'f> {
    let start = list.len();
    let is_worded = start < MOST_FINDINGS || start < MOST_WORDED && *bytes < MOST_WORDED_BYTES;
    let (field, message) = match is_worded && !work::is_spent() {
        true => (at.location().to_string(), message.to_string()),
        false => Default::default(),
    };
    *bytes += field.len() + message.len();
    work::afford(100 + field.len() + message.len(), WORK_OF_A_BYTE);
    list.push(Finding { reason, ..Finding::new(field, message, at.span()) });
    Found::since(start, list)
}

macro_rules! reasons {
    ($($(#[$doc:meta])* $method:ident => $reason:ident,)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $method<'a>(&mut self, at: impl Into<Cursor<'a>>, message: impl Display) -> Found<'_> {
            self.refuse(at, Reason::$reason, message)
        }
    )*};
}

impl<'c> Check<'c> {
    pub fn new(cluster: &'c Cluster) -> Self {
        Self {
            cluster,
            errors: Vec::new(),
            warnings: Vec::new(),
            dropped: Vec::new(),
            advice: Vec::new(),
            complete: true,
            worded_bytes: 0,
        }
    }

    pub fn enabled(&self, gate: Gate) -> bool {
        self.cluster.enabled(gate)
    }

    pub fn release_in(&self, releases: Releases) -> bool {
        releases.contains(self.cluster.release)
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.is_empty()
    }

    #[inline]
    pub fn refuse<'a>(
        &mut self,
        at: impl Into<Cursor<'a>>,
        reason: Reason,
        message: impl Display,
    ) -> Found<'_> {
        add(&mut self.errors, &mut self.worded_bytes, at.into(), Some(reason), &message)
    }

    reasons! {
        invalid => Invalid,
        /// Reports a missing field. `required` first looks whether it is missing.
        missing => Required,
        forbidden => Forbidden,
        duplicate => Duplicate,
        not_found => NotFound,
        unsupported => NotSupported,
        too_long => TooLong,
        too_many => TooMany,
    }

    /// Runs `rules`, and returns the errors that they found.
    #[inline]
    pub fn group(&mut self, rules: impl FnOnce(&mut Self)) -> Found<'_> {
        let start = self.errors.len();
        rules(self);
        Found::since(start, &mut self.errors)
    }

    /// One of the server's own warnings.
    #[inline]
    pub fn warn<'a>(&mut self, at: impl Into<Cursor<'a>>, message: impl Display) -> Found<'_> {
        add(&mut self.warnings, &mut self.worded_bytes, at.into(), None, &message)
    }

    /// Something worth knowing, of which the server says nothing.
    #[inline]
    pub fn advise<'a>(&mut self, at: impl Into<Cursor<'a>>, message: impl Display) -> Found<'_> {
        add(&mut self.advice, &mut self.worded_bytes, at.into(), None, &message)
    }

    /// Says why a rule was not applied. Unless it is refused anyway, the object is then unchecked.
    pub fn leave_unchecked<'a>(&mut self, at: impl Into<Cursor<'a>>, why: impl Display) {
        self.complete = false;
        self.advise(at, why);
        if let Some(note) = self.advice.last_mut() {
            note.leaves_unchecked = true;
        }
    }

    /// Clears a field as the server does, and reports it if the user had set it.
    pub fn discard<'a>(&mut self, at: impl Into<Cursor<'a>>, why: impl Display) {
        self.lose(at.into(), None, &why);
    }

    /// `discard`, because `gate` is off. Most such fields are `Gated` rows instead.
    pub fn drop_gated<'a>(&mut self, at: impl Into<Cursor<'a>>, gate: Gate) {
        let (name, release) = (gate.name(), self.cluster.release);
        self.lose(
            at.into(),
            Some(name),
            &format_args!("is dropped, because the feature gate {name} is off in {release}"),
        );
    }

    fn lose(&mut self, at: Cursor, gate: Option<&'static str>, why: &dyn Display) {
        if at.is_written() && at.is_set() {
            let found = add(&mut self.dropped, &mut self.worded_bytes, at, None, why).at_key(at);
            found.reported_as(format_args!("{:#}", at.location())).behind(gate);
        }
        at.clear();
    }
}
