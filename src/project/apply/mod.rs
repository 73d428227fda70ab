//! What the tool that deploys an object sends to the server, and so what the server would say to it.

mod annotations;
mod flux;
mod helm;
mod merge;
mod nulls;
mod owners;
mod patch;
mod plan;
mod repeats;
mod same;
mod server_side;
mod size;
mod stored;
mod tool;
mod update;

use std::cell::Cell;

#[cfg(feature = "cli")]
pub(crate) use annotations::outlives_its_manifest;
pub(crate) use nulls::drop_nulls;
pub(crate) use plan::{Action, Plan};
#[cfg(feature = "rehearse")]
pub(crate) use stored::LAST_APPLIED;
pub(crate) use stored::is_export;
pub use tool::Apply;
pub(crate) use tool::{Sender, ToolOptions};

use super::change::{Change, loss};
use crate::diagnostic::{Check, Code, Finding};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::server::layout::Layouts;
use crate::server::{Context, Request, Review, Server, targets};
use plan::{Method, Objection};
use same::is_same;

/// The answer to deploying `object` in place of an earlier manifest or an export.
pub(crate) fn deploy<'a>(
    context: Context<'a>,
    object: Object,
    old: Option<&Object>,
    plan: Plan,
) -> (Review<'a>, Change) {
    let is_as_written = old.is_some_and(|old| !is_export(old) && is_same(&object, old));
    let loss = old.and_then(loss);
    let is_recreated = Cell::new(plan.action == Action::Recreate);
    let mut review = targets::ask_each(context, object, &|server, object| {
        let is_update = matches!(plan.action, Action::Update | Action::UpdateOrRecreate);
        let Some(old) = old.filter(|_| is_update) else { return create(server, object, plan) };
        let fresh = (plan.action == Action::UpdateOrRecreate).then(|| object.clone());
        let review = update::after(server, object, old, plan);
        // A plugin's refusal is not one for which a tool deletes the object.
        let is_invalid = review.report.errors.iter().any(|error| error.plugin.is_none());
        let Some(fresh) = fresh.filter(|_| is_invalid) else { return review };
        is_recreated.set(true);
        create(server, fresh, plan)
    });
    let is_as_stored = |old| is_export(old) && review.stored().is_some_and(|it| is_same(&it, old));
    let change = match old {
        _ if plan.action == Action::Create => Change::Created,
        _ if is_recreated.get() => Change::Replaced,
        Some(old) if plan.action == Action::Leave || is_as_written || is_as_stored(old) => {
            Change::Unchanged
        }
        _ => Change::Changed,
    };
    if let Some(loss) = loss.filter(|_| change == Change::Replaced && review.report.allowed) {
        let message = format!("is deleted and created again, and {loss}");
        review.report.advice.push(Finding::new(Code::APPLY_DATA_LOST, message));
    }
    (review, change)
}

/// The answer to `kubectl apply`, given what the cluster holds and the manifest that it is from.
#[cfg(feature = "rehearse")]
pub(crate) fn apply<'a>(
    context: Context<'a>,
    object: Object,
    before: Option<&(Object, Object)>,
) -> Review<'a> {
    targets::ask_each(context, object, &|server, object| match before.cloned() {
        Some((live, applied)) => {
            let stored = stored::Stored { live, applied: Some(applied), is_doubtful: false };
            update::over(server, object, stored, Plan::default(), Check::new(server.cluster))
        }
        None => create(server, object, Plan::default()),
    })
}

fn create<'a>(server: Server<'a>, object: Object, plan: Plan) -> Review<'a> {
    let mut check = Check::new(server.cluster);
    let is_sent = before_sending(server, &object, plan, &mut check);
    if matches!(plan.method, Method::Unknown | Method::ClientApply) {
        nulls::drop_and_report(&object, &mut check);
    } else if plan.method == Method::ServerApply && object.0.ever_held().any(Cursor::is_null) {
        nulls::refuse_applied(object.0.root(), Layouts::new(server, &object).root(), &mut check);
    }
    send(server, Request::create(object), is_sent, check)
}

/// What the tool does, and what fails, before the server's own rules see the object. False if they
/// never would.
fn before_sending(server: Server, object: &Object, plan: Plan, check: &mut Check) -> bool {
    if !size::fits_a_request(object, plan, check) {
        return false;
    }
    let (root, tool) = (object.0.root(), plan.tool());
    let field = |name| root.child("metadata")?.child(name).filter(|it: &Cursor| it.is_present());
    match (plan.objection, field("name").unwrap_or(root)) {
        (Some(Objection { code, message, is_certain: true }), at) => {
            _ = check.forbidden(code, at, message)
        }
        (Some(Objection { code, message, .. }), at) => _ = check.advise(code, at, message),
        (None, _) => {}
    }
    if plan.needs_name
        && let (None, Some(prefix)) = (field("name"), field("generateName"))
    {
        let is_kubectl = matches!(tool, Apply::Client | Apply::Server);
        let other_way = if is_kubectl { ", or use kubectl create" } else { "" };
        let message = format_args!("{} needs a name; give one{other_way}", tool.title());
        check.forbidden(Code::APPLY_REFUSED, prefix, message);
    }
    if tool.is_helm() && !plan.is_hook {
        helm::label(object);
    }
    if plan.method == Method::ServerApply {
        if let Some(managers) = field("managedFields") {
            let message = "server-side apply refuses this field; remove it";
            check.forbidden(Code::APPLY_REFUSED, managers, message);
        }
        let layouts = Layouts::new(server, object);
        if plan.is_normalized(object) {
            flux::normalize(root, layouts.root());
        }
        repeats::refuse(root, layouts.root(), check);
    }
    true
}

/// Adds what the tool found to the server's answer. Both count, so that one run shows all faults.
fn send<'a>(server: Server<'a>, mut request: Request, is_sent: bool, check: Check) -> Review<'a> {
    request.object.take_if(|_| !is_sent);
    let mut review = server.answer(request);
    let report = &mut review.report;
    report.checked |= check.has_errors();
    report.allowed &= !check.has_errors();
    report.errors.extend(check.errors);
    report.dropped.extend(check.dropped);
    report.advice.extend(check.advice);
    review
}
