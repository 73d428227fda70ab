//! A request's way through one server's stages. A stage that fails hides the later ones.

use super::admission::Attempt;
use super::built_in::BuiltIn;
use super::conclusion::conclude;
use super::custom::Definitions;
use super::stored::{Origin, Update};
use super::{Collection, Objects, Request, Review, Server, allowance, unknown_kind};
use crate::diagnostic::{Check, Code, Finding, secrecy};
use crate::model::cluster::ObjectSource;
use crate::model::document::Cursor;
use crate::model::{Object, work};

/// An object on its way into a cluster.
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub object: Cursor<'a>,
    /// What it replaces.
    pub old: Option<Cursor<'a>>,
    pub subresource: &'a str,
    /// Who sends it. Empty if that is unknown.
    pub user: &'a str,
    /// The user's groups, if they are known.
    #[cfg_attr(not(feature = "crds"), expect(dead_code))]
    pub groups: Option<&'a [String]>,
    #[cfg_attr(not(feature = "crds"), expect(dead_code))]
    pub is_dry_run: Option<bool>,
}

impl<'a> Write<'a> {
    pub fn create(object: Cursor<'a>) -> Self {
        Self { object, old: None, subresource: "", user: "", groups: None, is_dry_run: None }
    }

    /// The old object, if only its status is written.
    pub fn status_of(self) -> Option<Cursor<'a>> {
        self.old.filter(|_| self.subresource == "status")
    }
}

/// What a built-in or a custom kind does at each stage.
pub(crate) trait Strategy {
    fn is_namespaced(&self) -> bool;

    fn decode(&self, object: Cursor, check: &mut Check);

    /// Fills in defaults, and reads the old object as from storage. False if that cannot be done.
    fn defaults(&self, write: Write, check: &mut Check) -> bool;

    /// Drops gated fields, resets what the server owns, and allocates.
    fn prepare(&self, write: Write, check: &mut Check);

    fn validate(&self, write: Write, check: &mut Check);

    /// The part of validation that looks at other objects.
    fn validate_among(&self, _: Option<&dyn Objects>, _: Write, _: &mut Check) {}

    fn warn(&self, write: Write, check: &mut Check);

    /// Advice on what controllers will make of the accepted object.
    fn follow(&self, server: Server, write: Write, check: &mut Check);
}

/// One server's whole answer on the request's objects, just as they are.
pub(crate) fn judge(server: Server<'_>, request: Request) -> Review<'_> {
    let mut check = Check::new(server.cluster);
    let report = match &request.object {
        _ if !allowance::affords(&request) => allowance::ran_out(),
        None => conclude(check, false, ""),
        Some(object) => {
            let old = request.old_object.as_ref().map(|old| old.0.root());
            let (subresource, user) = (&*request.subresource, &*request.user);
            let (groups, is_dry_run) = (request.groups.as_deref(), request.is_dry_run);
            let write =
                Write { object: object.0.root(), old, subresource, user, groups, is_dry_run };
            let rules = route(server, object, write, &mut check);
            let mut report = conclude(check, rules != Rules::None, object.kind());
            secrecy::conceal(&mut report, &object.0, rules == Rules::Custom);
            report
        }
    };
    let update = Update {
        is_of_status: request.subresource == "status",
        has_dropped: report.dropped.iter().any(|field| field.code != Code::FIELD_UNKNOWN),
    };
    let origin = Origin { server, old: request.old_object, update };
    Review { report, object: request.object, origin }
}

#[derive(Clone, Copy, PartialEq)]
enum Rules {
    BuiltIn,
    Custom,
    None,
}

/// Runs the stages of the object's kind.
fn route(server: Server, object: &Object, write: Write, check: &mut Check) -> Rules {
    let held = || Definitions::held_by(server.objects?, object, server.cluster);
    let held = server.definitions.find(object).is_none().then(held).flatten();
    if let Some(definition) = held.as_deref().unwrap_or(server.definitions).find(object) {
        definition.serving(write, check).inspect(|kind| run(server, kind, write, check));
        return Rules::Custom;
    }
    if let Some(kind) = BuiltIn::serving(object, write, check) {
        run(server, &kind, write, check);
        return Rules::BuiltIn;
    }
    #[cfg(feature = "cli")]
    if server.definitions.catalog.as_ref().is_some_and(|it| it.judge(server, write, check)) {
        return Rules::Custom;
    }
    if !check.has_errors() && server.cluster.object_source == ObjectSource::Manifest {
        unknown_kind::advise(object, server.definitions.kinds(), check);
        if server.objects.is_some_and(|objects| objects.is_complete(Collection::DEFINITIONS)) {
            unknown_kind::refuse_undefined(object, check);
        }
    }
    Rules::None
}

/// The stages, in the server's order.
pub(super) fn run(server: Server, kind: &dyn Strategy, write: Write, check: &mut Check) {
    let mut passed = Vec::new();
    let mut goes_on = |check: &mut Check| {
        if cfg!(feature = "yaml") && server.goes_past_errors {
            passed.append(&mut check.errors);
        }
        !check.has_errors() && !work::is_spent()
    };
    kind.decode(write.object, check);
    if !goes_on(check) || !kind.defaults(write, check) {
        return put_first(passed, check);
    }
    let attempt = Attempt::new(server, kind, write);
    let stages: [&dyn Fn(&mut Check); 6] = [
        &|check| attempt.iter().for_each(|plugins| plugins.mutate(check)),
        &|check| kind.prepare(write, check),
        &|check| {
            kind.validate(write, check);
            kind.validate_among(server.objects, write, check);
        },
        &|check| kind.warn(write, check),
        &|check| attempt.iter().for_each(|plugins| plugins.validate(check)),
        &|check| kind.follow(server, write, check),
    ];
    for stage in stages {
        if goes_on(check) {
            stage(check);
        }
    }
    put_first(passed, check);
    attempt.inspect(|plugins| plugins.explain(check));
}

fn put_first(mut errors: Vec<Finding>, check: &mut Check) {
    if !errors.is_empty() {
        errors.append(&mut check.errors);
        check.errors = errors;
    }
}
