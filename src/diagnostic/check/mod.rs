//! Collects what the rules find.

mod common;
mod found;

use std::fmt::Display;

pub(crate) use common::Seen;
pub(crate) use found::Found;

use super::{Code, Finding, Reason};
use crate::model::cluster::{Cluster, Gate, Releases};
use crate::model::document::Cursor;
use crate::model::document::limits::MOST_FINDINGS;
use crate::model::work;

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
    code: Code,
    at: Cursor,
    reason: Option<Reason>,
    message: &dyn Display,
) -> Found<'f> {
    let start = list.len();
    if list.last().is_some_and(|last| !last.is_worded()) && work::is_spent() {
        // Nobody will count them, so the last one stands for this one too.
        return Found::since(start - 1, list);
    }
    let is_worded = start < MOST_FINDINGS || start < MOST_WORDED && *bytes < MOST_WORDED_BYTES;
    let finding = match is_worded && !work::is_spent() {
        true => Finding::at(code, at, message.to_string()),
        false => Finding::new(code, ""),
    };
    let size = finding.field.len() + finding.message.len();
    *bytes += size;
    work::afford(100 + size, WORK_OF_A_BYTE);
    list.push(Finding { reason, ..finding });
    Found::since(start, list)
}

/// For each reason that names a kind of fault by itself.
macro_rules! reasons {
    ($($(#[$doc:meta])* $method:ident => $reason:ident as $code:ident,)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $method<'a>(&mut self, at: impl Into<Cursor<'a>>, message: impl Display) -> Found<'_> {
            self.refuse(Code::$code, at, Reason::$reason, message)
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
        code: Code,
        at: impl Into<Cursor<'a>>,
        reason: Reason,
        message: impl Display,
    ) -> Found<'_> {
        add(&mut self.errors, &mut self.worded_bytes, code, at.into(), Some(reason), &message)
    }

    #[inline]
    pub fn invalid<'a>(
        &mut self,
        code: Code,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        self.refuse(code, at, Reason::Invalid, message)
    }

    #[inline]
    pub fn forbidden<'a>(
        &mut self,
        code: Code,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        self.refuse(code, at, Reason::Forbidden, message)
    }

    reasons! {
        /// Reports a missing field. `required` first looks whether it is missing.
        missing => Required as FIELD_REQUIRED,
        duplicate => Duplicate as FIELD_DUPLICATE,
        not_found => NotFound as FIELD_INVALID,
        unsupported => NotSupported as FIELD_UNSUPPORTED_VALUE,
        too_long => TooLong as FIELD_TOO_LARGE,
        too_many => TooMany as FIELD_TOO_LARGE,
    }

    /// Runs `rules`, and returns the errors that they found.
    #[inline]
    pub fn group(&mut self, rules: impl FnOnce(&mut Self)) -> Found<'_> {
        let start = self.errors.len();
        rules(self);
        Found::since(start, &mut self.errors)
    }

    /// Runs a plugin's `step`, and names the plugin in what it finds.
    pub fn by_plugin(&mut self, name: &'static str, step: &dyn Fn(&mut Self)) {
        let starts = [self.errors.len(), self.warnings.len(), self.advice.len()];
        step(self);
        let lists = [&mut self.errors, &mut self.warnings, &mut self.advice];
        for (list, start) in lists.into_iter().zip(starts) {
            list.iter_mut().skip(start).for_each(|finding| _ = finding.plugin.get_or_insert(name));
        }
    }

    /// One of the server's own warnings.
    #[inline]
    pub fn warn<'a>(
        &mut self,
        code: Code,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        add(&mut self.warnings, &mut self.worded_bytes, code, at.into(), None, &message)
    }

    /// Something worth knowing, of which the server says nothing.
    #[inline]
    pub fn advise<'a>(
        &mut self,
        code: Code,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        add(&mut self.advice, &mut self.worded_bytes, code, at.into(), None, &message)
    }

    /// Says why a rule was not applied. Unless it is refused anyway, the object is then unchecked.
    pub fn leave_unchecked<'a>(&mut self, at: impl Into<Cursor<'a>>, why: impl Display) {
        self.complete = false;
        self.advise(Code::UNCHECKED_RULE, at, why);
    }

    /// Clears a field as the server does, and reports it if the user had set it.
    pub fn discard<'a>(&mut self, code: Code, at: impl Into<Cursor<'a>>, why: impl Display) {
        self.lose(code, at.into(), None, &why);
    }

    /// `discard`, because `gate` is off. Most such fields are `Gated` rows instead.
    pub fn drop_gated<'a>(&mut self, at: impl Into<Cursor<'a>>, gate: Gate) {
        let (name, release) = (gate.name(), self.cluster.release_name());
        self.lose(
            Code::FIELD_GATED,
            at.into(),
            Some(name),
            &format_args!("is dropped, because the feature gate {name} is off in {release}"),
        );
    }

    fn lose(&mut self, code: Code, at: Cursor, gate: Option<&'static str>, why: &dyn Display) {
        if at.is_written() && at.is_set() {
            let found =
                add(&mut self.dropped, &mut self.worded_bytes, code, at, None, why).at_key(at);
            found.reported_as(format_args!("{:#}", at.location())).behind(gate);
        }
        at.clear();
    }
}
