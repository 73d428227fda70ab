//! A name that must be that of another object.

use super::Attempt;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, OtherObject, near_miss};

#[derive(Clone, Copy)]
pub(super) struct Reference<'a> {
    pub of: Collection<'a>,
    pub name: &'a str,
    pub at: Cursor<'a>,
    /// For an object that is surely not there.
    pub missing: Code,
}

impl Reference<'_> {
    /// Refuses the name of an absent object, and advises of an unknown one that looks misspelt.
    pub fn follow(self, attempt: &Attempt, check: &mut Check) -> Option<OtherObject> {
        let Self { of, name, at, missing } = self;
        match attempt.objects.get(of, name) {
            Lookup::Found(other) => return Some(other),
            Lookup::Unknown => near_miss::advise(attempt.objects, of, name, at, check),
            Lookup::Absent => {
                let place = match of.namespace {
                    "" => String::new(),
                    namespace => format!(" in the namespace {}", quoted(namespace)),
                };
                let hint = near_miss::meant(attempt.objects, of, name)
                    .map(|meant| format!("; did you mean {}?", quoted(&meant)))
                    .unwrap_or_default();
                let (kind, name) = (of.kind, quoted(name));
                check.forbidden(
                    missing,
                    at,
                    format_args!("there is no {kind} {name}{place}{hint}"),
                );
            }
        }
        None
    }

    /// Whether `follow` has something to say, or finds an object that `matters`.
    pub fn needs_a_look(self, attempt: &Attempt, matters: impl Fn(OtherObject) -> bool) -> bool {
        match attempt.objects.get(self.of, self.name) {
            Lookup::Found(other) => matters(other),
            Lookup::Unknown => near_miss::meant(attempt.objects, self.of, self.name).is_some(),
            Lookup::Absent => true,
        }
    }
}
