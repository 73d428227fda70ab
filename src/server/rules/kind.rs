//! What a kind contributes to each of the server's stages.

use std::marker::PhantomData;

use super::gated::Gated;
use crate::diagnostic::Check;
use crate::model::cluster::Gate;
use crate::model::document::Cursor;
use crate::model::view::{At, Struct};

/// Takes the new object, and then the old one.
type StatusRules<K> = fn(At<K>, At<K>, &mut Check);

/// Takes the new object, and then the old one.
type Step = fn(Cursor, Cursor, &mut Check);

/// An update through which a part of an object changes, under rules of its own.
pub(crate) struct Subresource {
    pub name: &'static str,
    pub is_served: fn(&Check) -> bool,
    /// Puts back what it cannot change, before gated fields are dropped.
    pub prepare: Step,
    pub validate: Step,
}

/// The rules of one kind, implemented on the type of its main version. They serve every version
/// of the kind. `old` is the stored object on an update, already defaulted and converted.
pub(crate) trait Kind: Struct {
    /// Gates without which the server does not serve the kind.
    const SERVED_WITH: &'static [Gate] = &[];
    /// The tables of gated fields and rules, for this kind and for the types that it shares.
    const GATED: &'static [&'static [Gated]] = &[];
    /// False for a question to the server, such as a TokenReview, whose metadata it does not check.
    const IS_STORED: bool = true;
    /// Whether a status sent on create is kept. It usually is not.
    const KEEPS_STATUS_ON_CREATE: bool = false;
    /// Validation and warnings for an update of `status`, whose spec is by then the old one.
    const STATUS: Option<StatusRules<Self>> = None;
    /// Those beside `status` that take the whole object.
    const SUBRESOURCES: &'static [Subresource] = &[];

    /// Fills in defaults, then moves the fields of another version to where the main one has them.
    fn defaults(_object: At<Self>, _check: &mut Check) {}

    /// Resets, carries over, derives and allocates, after gated fields are dropped. An error here
    /// hides those of `validate`.
    fn prepare(_object: At<Self>, _old: Option<At<Self>>, _check: &mut Check) {}

    fn validate(object: At<Self>, old: Option<At<Self>>, check: &mut Check);

    /// Warnings and advice. Runs only on a valid object.
    fn warn(_object: At<Self>, _old: Option<At<Self>>, _check: &mut Check) {}
}

/// A kind's rules, and the API groups that serve the kind.
pub(crate) struct Rules {
    pub groups: &'static [&'static str],
    pub stages: &'static dyn Stages,
}

impl Rules {
    pub const fn of<K: Kind>(groups: &'static [&'static str]) -> Self {
        Self { groups, stages: &PhantomData::<fn() -> K> }
    }
}

/// `Kind` without its type, so that the pipeline is compiled once.
pub(crate) trait Stages {
    fn kind(&self) -> &'static str;
    fn served_with(&self) -> &'static [Gate];
    fn gated(&self) -> &'static [&'static [Gated]];
    fn is_stored(&self) -> bool;
    fn keeps_status_on_create(&self) -> bool;
    fn has_status_rules(&self) -> bool;
    fn subresources(&self) -> &'static [Subresource];
    fn defaults(&self, object: Cursor, check: &mut Check);
    fn prepare(&self, object: Cursor, old: Option<Cursor>, check: &mut Check);
    fn validate(&self, object: Cursor, old: Option<Cursor>, check: &mut Check);
    fn validate_status(&self, object: Cursor, old: Cursor, check: &mut Check);
    fn warn(&self, object: Cursor, old: Option<Cursor>, check: &mut Check);
}

impl<K: Kind> Stages for PhantomData<fn() -> K> {
    fn kind(&self) -> &'static str {
        K::TYPE.name().text()
    }

    fn served_with(&self) -> &'static [Gate] {
        K::SERVED_WITH
    }

    fn gated(&self) -> &'static [&'static [Gated]] {
        K::GATED
    }

    fn is_stored(&self) -> bool {
        K::IS_STORED
    }

    fn keeps_status_on_create(&self) -> bool {
        K::KEEPS_STATUS_ON_CREATE
    }

    fn has_status_rules(&self) -> bool {
        K::STATUS.is_some()
    }

    fn subresources(&self) -> &'static [Subresource] {
        K::SUBRESOURCES
    }

    fn defaults(&self, object: Cursor, check: &mut Check) {
        K::defaults(At::of(object), check);
    }

    fn prepare(&self, object: Cursor, old: Option<Cursor>, check: &mut Check) {
        K::prepare(At::of(object), old.map(At::of), check);
    }

    fn validate(&self, object: Cursor, old: Option<Cursor>, check: &mut Check) {
        K::validate(At::of(object), old.map(At::of), check);
    }

    fn validate_status(&self, object: Cursor, old: Cursor, check: &mut Check) {
        if let Some(rules) = K::STATUS {
            rules(At::of(object), At::of(old), check);
        }
    }

    fn warn(&self, object: Cursor, old: Option<Cursor>, check: &mut Check) {
        K::warn(At::of(object), old.map(At::of), check);
    }
}
