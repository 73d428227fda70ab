//! A request's way through the server's own stages. A stage that fails hides the later ones.
//!
//! decode → default and convert → drop gated fields → prepare and allocate → validate → warn

use std::collections::{BTreeMap, BTreeSet};

use crate::check::Check;
use crate::cluster::{Cluster, ObjectSource};
use crate::custom::Definitions;
use crate::document::{Cursor, Raw};
use crate::formats::names;
use crate::generated::views::core_v1::Pod;
use crate::generated::views::meta_v1::ObjectMeta;
use crate::report::{Finding, Reason, Report};
use crate::rules::{self, Stages, gated, meta};
use crate::schema::{Resource, decode::decode, group_of, unknown_kind};
use crate::view::At;
use crate::{Object, Request, secrecy};

/// One server's whole answer. Leaves the request's objects as that server would hold them.
pub(crate) fn judge(cluster: &Cluster, definitions: &Definitions, request: &Request) -> Report {
    let mut check = Check::new(cluster);
    let Some(object) = &request.object else { return conclude(check, Coverage::Unchecked, "") };
    let (old, subresource) = (request.old_object.as_ref(), &request.subresource);
    let is_custom = definitions.admit(object, old, subresource, &mut check);
    let coverage =
        if is_custom { Coverage::Checked } else { run(object, old, subresource, &mut check) };
    let is_unknown_kind = coverage == Coverage::Unchecked && !check.has_errors();
    if is_unknown_kind && cluster.object_source == ObjectSource::Manifest {
        unknown_kind::advise(object, definitions.kinds(), &mut check);
    }
    let mut report = Report { is_unknown_kind, ..conclude(check, coverage, object.kind()) };
    secrecy::conceal(&mut report, &object.0, is_custom);
    report
}

#[derive(PartialEq)]
enum Coverage {
    Checked,
    Unchecked,
}

fn run(object: &Object, old: Option<&Object>, subresource: &str, check: &mut Check) -> Coverage {
    let root = object.0.root();
    let stages = rules::find(group_of(object.api_version()), object.kind());
    let on_status =
        subresource == "status" && old.is_some() && stages.is_some_and(Stages::has_status_rules);
    if !subresource.is_empty() && !on_status {
        return Coverage::Unchecked;
    }
    let Some(resource) = served_resource(object, stages, check) else { return Coverage::Unchecked };
    if let Some(warning) = resource.deprecation(check.cluster) {
        check.warn(root.entry_of("apiVersion"), warning);
    }
    decode(root, resource.root, check);
    let Some(stages) = stages else { return Coverage::Unchecked };
    if !check.has_errors() {
        stages.defaults(root, check);
    }
    if check.has_errors() {
        return Coverage::Checked;
    }
    let old = old.map(|old| read_stored(old, resource, stages, check.cluster));
    if stages.is_stored() {
        meta::system::prepare(metadata(root), old.map(metadata), resource.namespaced, check);
        if old.is_none() {
            meta::system::start_generation(metadata(root), stages.kind(), check);
        }
    }
    match old {
        Some(old) if on_status => write_status(root, old, stages, check),
        _ => write(root, old, stages, check),
    }
    Coverage::Checked
}

/// None, with an error, if the server does not serve the object. None alone if it is not built in.
fn served_resource(
    object: &Object,
    stages: Option<&dyn Stages>,
    check: &mut Check,
) -> Option<&'static Resource> {
    let (root, api_version, kind) = (object.0.root(), object.api_version(), object.kind());
    if root.raw() != Raw::Map {
        check.refuse(
            root,
            Reason::BadRequest,
            "an object must be a map with apiVersion, kind and metadata",
        );
        return None;
    }
    for (key, _) in [("apiVersion", api_version), ("kind", kind)]
        .into_iter()
        .filter(|(_, value)| value.is_empty())
    {
        unknown_kind::refuse_missing(root, key, check);
    }
    if check.has_errors() {
        return None;
    }
    let cluster = check.cluster;
    let missing_gate =
        stages.and_then(|stages| stages.served_with().iter().find(|&&gate| !cluster.enabled(gate)));
    let problem = match (
        Resource::find(api_version, kind).filter(|resource| cluster.serves(resource)),
        missing_gate,
    ) {
        (Some(resource), None) => return Some(resource),
        (Some(_), Some(gate)) => {
            format!("{kind} is served only with the feature gate {}, which is off", gate.name())
        }
        (None, _) => Resource::explain_unserved(api_version, kind, cluster)?,
    };
    let culprit = if Resource::of_kind(kind).next().is_some() { "apiVersion" } else { "kind" };
    check.refuse(root.entry_of(culprit), Reason::NotServed, problem);
    None
}

/// The old object as the server reads it from storage: leniently, and with defaults.
fn read_stored<'a>(
    old: &'a Object,
    resource: &Resource,
    stages: &dyn Stages,
    cluster: &Cluster,
) -> Cursor<'a> {
    let (root, mut unheard) = (old.0.root(), Check::new(cluster));
    let own_version = Resource::find(old.api_version(), old.kind());
    let readable = own_version
        .filter(|own| own.kind == resource.kind && own.available.contains(cluster.release));
    decode(root, readable.unwrap_or(resource).root, &mut unheard);
    stages.defaults(root, &mut unheard);
    root
}

/// Fields are matched by name, so any kind's view reaches the parts that all kinds have.
fn any_kind(object: Cursor) -> At<Pod> {
    At::of(object)
}

fn metadata(object: Cursor) -> At<ObjectMeta> {
    any_kind(object).metadata()
}

fn write(object: Cursor, old: Option<Cursor>, stages: &dyn Stages, check: &mut Check) {
    if old.is_some() || !stages.keeps_status_on_create() {
        any_kind(object).status().clear();
    }
    gated::drop_disabled(stages.gated(), object, old, check);
    if let Some(old) = old {
        any_kind(object).status().assign(any_kind(old).status());
    }
    stages.prepare(object, old, check);
    if check.has_errors() {
        return;
    }
    stages.validate(object, old, check);
    if stages.is_stored() && (old.is_some() || !check.has_errors()) {
        validate_metadata(object, old, check);
    }
    if !check.has_errors() {
        stages.warn(object, old, check);
    }
}

fn write_status(object: Cursor, old: Cursor, stages: &dyn Stages, check: &mut Check) {
    let (new, stored) = (any_kind(object), any_kind(old));
    new.spec().assign(stored.spec());
    gated::drop_disabled(stages.gated(), *new.status(), Some(*stored.status()), check);
    validate_metadata(object, Some(old), check);
    stages.validate_status(object, old, check);
}

fn validate_metadata(object: Cursor, old: Option<Cursor>, check: &mut Check) {
    meta::validate(metadata(object), names::path_segment, check);
    if let Some(old) = old {
        meta::system::validate_update(metadata(object), metadata(old), check);
    }
}

fn conclude(check: Check, coverage: Coverage, kind: &str) -> Report {
    let Check { cluster, mut errors, mut warnings, mut dropped, mut advice, complete, .. } = check;
    // A refusal is certain, whatever else went unchecked.
    let checked = coverage == Coverage::Checked && complete || !errors.is_empty();
    let lists = [&mut errors, &mut warnings, &mut dropped, &mut advice];
    let omitted = lists.map(remove_unworded).iter().sum();
    remove_repeats(&mut errors);
    remove_repeats(&mut warnings);
    keep_outermost(&mut dropped);
    blame_gates(&mut errors, &dropped);
    if cluster.reject_dropped {
        errors.extend(
            dropped
                .iter()
                .map(|field| Finding { reason: Some(Reason::Forbidden), ..field.clone() }),
        );
    }
    Report {
        allowed: errors.is_empty(),
        checked,
        errors,
        warnings,
        dropped,
        advice,
        omitted,
        is_unknown_kind: false,
        approximate: checked && !rules::is_verified(kind, cluster.release),
    }
}

/// Returns their count. They would take much memory, once for each target.
fn remove_unworded(findings: &mut Vec<Finding>) -> usize {
    let count = findings.len();
    findings.retain(Finding::is_worded);
    findings.shrink_to(2 * findings.len() + 4);
    count - findings.len()
}

/// The server runs some rules twice, and says each thing once.
fn remove_repeats(findings: &mut Vec<Finding>) {
    if findings.len() > 1 {
        let mut seen = BTreeSet::new();
        findings.retain(|finding| {
            seen.insert((finding.field.clone(), finding.reason, finding.message.clone()))
        });
    }
}

/// A field that is dropped takes with it whatever was lost inside it.
fn keep_outermost(dropped: &mut Vec<Finding>) {
    /// Deeper than any gated field. A key with many dots must not cost a look-up for each.
    const MOST_STEPS: usize = 32;
    if dropped.len() > 1 {
        let paths: BTreeSet<String> = dropped.iter().map(|lost| lost.field.clone()).collect();
        dropped.retain(|lost| {
            let mut ends = lost.field.match_indices(['.', '[']).take(MOST_STEPS);
            !ends.any(|(end, _)| paths.contains(lost.field.split_at(end).0))
        });
    }
}

/// An error at a dropped field, or at the struct that it left, makes sense only with the gate.
fn blame_gates(errors: &mut [Finding], dropped: &[Finding]) {
    if errors.is_empty() {
        return;
    }
    let mut causes = BTreeMap::new();
    for lost in dropped.iter().filter(|lost| lost.gate.is_some()) {
        causes.insert(lost.field.as_str(), lost);
        causes.extend(lost.field.rsplit_once('.').map(|(holder, _)| (holder, lost)));
    }
    for error in errors {
        if let Some(lost) = causes.get(error.field.as_str()) {
            error.message = format!("{} ({} {})", error.message, lost.field, lost.message);
        }
    }
}
