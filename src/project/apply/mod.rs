//! What `kubectl apply` sends to the server, and so what the server would say to it.

mod merge;
mod nulls;
mod patch;
mod repeats;
mod shape;
mod size;
mod stored;
mod tool;

pub(crate) use nulls::drop_nulls;
#[cfg(feature = "rehearse")]
pub(crate) use stored::LAST_APPLIED;
pub(crate) use stored::is_export;
pub use tool::Apply;
pub(crate) use tool::ToolOptions;

use crate::diagnostic::{Check, Code, Finding};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::server::{Context, Request, Review, Server, targets};
use shape::Shape;
use stored::Stored;

/// What a manifest replaces.
#[derive(Clone, Copy)]
pub(crate) enum Before<'a> {
    /// An earlier manifest, or an export.
    Written(&'a Object),
    /// What the cluster holds, and the manifest that it was applied from.
    #[cfg(feature = "rehearse")]
    Stored { live: &'a Object, applied: &'a Object },
}

/// The answer to applying `object`. Without a `mode`, what only apply refuses is advice.
pub(crate) fn apply<'a>(
    context: Context<'a>,
    object: Object,
    before: Option<Before>,
    mode: Option<Apply>,
) -> Review<'a> {
    let mode = mode.map(|tool| match tool {
        Apply::Helm4 | Apply::Flux | Apply::Server => Apply::Server,
        _ => Apply::Client,
    });
    targets::ask_each(context, object, &|server, object| match before {
        Some(before) => update(server, object, before, mode),
        None => create(server, object, mode),
    })
}

fn create(server: Server<'_>, object: Object, mode: Option<Apply>) -> Review<'_> {
    let mut check = Check::new(server.cluster);
    let is_sent = before_sending(&object, mode, &mut check);
    if mode != Some(Apply::Server) {
        nulls::drop_and_report(&object, &mut check);
    }
    send(server, Request::create(object), is_sent, check)
}

fn update<'a>(
    server: Server<'a>,
    object: Object,
    before: Before,
    mode: Option<Apply>,
) -> Review<'a> {
    let (mut check, side) = (Check::new(server.cluster), mode.unwrap_or(Apply::Client));
    let stored = match before {
        Before::Written(old) => Stored::after(old, &object, server, &mut check),
        #[cfg(feature = "rehearse")]
        Before::Stored { live, applied } => {
            Stored { live: live.clone(), applied: applied.clone(), is_doubtful: false }
        }
    };
    let fresh = stored.is_doubtful.then(|| object.clone());
    let is_sent = before_sending(&object, mode, &mut check);
    let kept = merge::merge(&object, &stored, side, &mut check);
    if side == Apply::Client {
        drop_nulls(&object);
    }
    let mut review = send(server, Request::update(object, stored.live), is_sent, check);
    review.report.errors.iter_mut().for_each(|error| blame_kept_value(error, &kept, side));

    let Some(fresh) = fresh.filter(|_| !review.report.allowed) else { return review };
    let mut review = create(server, fresh, mode);
    let message = "was judged as a new object, since this server would refuse its earlier form";
    review.report.advice.push(Finding::new(Code::APPLY_JUDGED_AS_NEW, message));
    review
}

/// What fails before the server's own rules see the object. False if they never would.
fn before_sending(object: &Object, mode: Option<Apply>, check: &mut Check) -> bool {
    if !size::fits_a_request(object, mode, check) {
        return false;
    }
    let metadata = object.0.root().child("metadata");
    let field = |name| metadata?.child(name).filter(|field: &Cursor| field.is_present());
    if let (Some(_), None, Some(prefix)) = (mode, field("name"), field("generateName")) {
        check.forbidden(
            Code::APPLY_REFUSED,
            prefix,
            "kubectl apply needs a name; give one, or use kubectl create",
        );
    }
    if mode == Some(Apply::Server) {
        if let Some(managers) = field("managedFields") {
            check.forbidden(
                Code::APPLY_REFUSED,
                managers,
                "server-side apply refuses this field; remove it",
            );
        }
        repeats::refuse(object.0.root(), Shape::of(object, check.cluster.release), check);
    }
    true
}

/// Adds what kubectl found to the server's answer. Both count, so that one run shows all faults.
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

/// An error at a field that the manifest lacks makes sense only with where the field came from.
fn blame_kept_value(error: &mut Finding, kept: &[String], mode: Apply) {
    if kept.contains(&error.field) {
        error.message += match mode {
            Apply::Client => " (apply keeps the stored value; write null to remove it)",
            _ => " (server-side apply keeps the stored value; remove it with a patch)",
        };
    }
}
