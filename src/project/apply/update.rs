//! A manifest is merged into the stored object, in the way of its tool.

use std::collections::BTreeSet;

use super::owners::{self, Owners};
use super::plan::{Method, Plan};
use super::server_side::{Forms, Merge, refuse_conflicts};
use super::stored::Stored;
use super::{Apply, before_sending, create, drop_nulls, helm, is_export, merge, nulls, send};
use crate::diagnostic::{Check, Code, Finding};
use crate::model::Object;
use crate::server::layout::{Layout, Layouts};
use crate::server::{Request, Review, Server};

/// `old` is an earlier manifest, or an export.
pub(super) fn after<'a>(
    server: Server<'a>,
    object: Object,
    old: &Object,
    plan: Plan,
) -> Review<'a> {
    let mut check = Check::new(server.cluster);
    let stored = Stored::after(old, &object, server, plan, &mut check);
    if plan.tool().is_helm() && !is_export(old) {
        helm::advise_on_removed_version(old, &object, &mut check);
    }
    let hides_owners = is_export(old)
        && matches!(plan.method, Method::HelmPatch | Method::ServerApply)
        && stored.applied.is_none()
        && owners::entries(old).next().is_none();
    let fresh = (stored.is_doubtful || hides_owners).then(|| object.clone());
    let review = over(server, object, stored, plan, check);
    let Some(fresh) = fresh.filter(|_| !review.report.allowed) else { return review };
    if !hides_owners {
        let mut review = create(server, fresh, plan);
        let message = "was judged as a new object, since this server would refuse its earlier form";
        review.report.advice.push(Finding::new(Code::APPLY_JUDGED_AS_NEW, message));
        return review;
    }
    // What was kept may as well have been ours, and so be removed.
    let mut check = Check::new(server.cluster);
    let is_sent = before_sending(server, &fresh, plan, &mut check);
    let live = Stored::after(old, &fresh, server, plan, &mut check).live;
    let mut other = send(server, Request::update(fresh, live), is_sent, check);
    let message = "passes only if the stored fields that the manifest lacks are removed, and the \
                   export does not say whose they are; make it with --show-managed-fields";
    other.report.advice.push(Finding::new(Code::APPLY_VALUE_ASSUMED, message));
    if other.report.allowed { other } else { review }
}

pub(super) fn over<'a>(
    server: Server<'a>,
    object: Object,
    stored: Stored,
    plan: Plan,
    mut check: Check,
) -> Review<'a> {
    let is_sent = before_sending(server, &object, plan, &mut check);
    let layouts = Layouts::new(server, &object);
    let kept = match plan.method {
        Method::Replace => Vec::new(),
        Method::ServerApply => server_side(&object, &stored, layouts.root(), plan, &mut check),
        Method::Unknown | Method::ClientApply | Method::HelmPatch => {
            let applied = patched_by_helm(&stored.live, layouts.root(), plan).or(stored.applied);
            let forms = (&object, &stored.live, applied.as_ref());
            let kept = merge::merge(forms, layouts.root(), plan.tool(), &mut check);
            drop_nulls(&object);
            kept
        }
    };
    let mut review = send(server, Request::update(object, stored.live), is_sent, check);
    // An error at a field that the manifest lacks makes sense only with where the field came from.
    let kept = BTreeSet::from_iter(kept);
    for error in review.report.errors.iter_mut().filter(|error| kept.contains(&error.field)) {
        error.message += match plan.method {
            Method::ServerApply => {
                " (server-side apply keeps the stored value; remove it with a patch)"
            }
            Method::HelmPatch => " (Helm keeps the stored value; write null to remove it)",
            _ => " (apply keeps the stored value; write null to remove it)",
        };
    }
    review
}

fn owners<'a>(export: &'a Object, plan: Plan, operation: &str) -> Option<Owners<'a>> {
    let named = plan.sender.field_manager.map(|name| [name]);
    let managers = named.as_ref().map_or(plan.tool().field_managers(), |named| named);
    Owners::of_export(export, managers, operation)
}

/// An export does not hold Helm's last manifest. What Helm wrote, with its defaults, comes nearest.
fn patched_by_helm(live: &Object, layout: Layout, plan: Plan) -> Option<Object> {
    let owners = (plan.method == Method::HelmPatch).then(|| owners(live, plan, "Update"))??;
    let applied = live.clone();
    owners.keep_ours(applied.0.root(), layout);
    // The server may have derived these from `stringData` or an earlier image, and they then stay.
    applied.0.root().visit_descendants(&mut |node| {
        let is_data = live.kind() == "Secret" && node.entry_key() == "data";
        if is_data || node.entry_key() == "imagePullPolicy" {
            node.clear();
        }
    });
    Some(applied)
}

/// Returns the paths of the values that were kept.
fn server_side(
    object: &Object,
    Stored { live, applied, .. }: &Stored,
    layout: Layout,
    plan: Plan,
    check: &mut Check,
) -> Vec<String> {
    let (new, applied) = (object.0.root(), applied.as_ref().map(|it| it.0.root()));
    let owners = owners(live, plan, "Apply")
        .or_else(|| applied.map(|applied| Owners::of_manifest(applied, layout)))
        .unwrap_or_default();
    if !plan.sender.options.forces_conflicts {
        let is_kubectl = plan.tool() == Apply::Server
            && plan.sender.field_manager.is_none_or(|name| name == "kubectl");
        let (live, last_applied) = (Some(live.0.root()), applied.filter(|_| is_kubectl));
        refuse_conflicts(Forms { new, live, last_applied }, &owners, layout, check);
    }
    let mut merge = Merge::default();
    merge.value(new, live.0.root(), &owners, layout);
    nulls::refuse_applied(new, layout, check);
    merge.kept
}
