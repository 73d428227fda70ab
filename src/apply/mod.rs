//! What `kubectl apply` sends to the server, and so what the server would say to it.

mod merge;
mod nulls;
mod patch;
mod repeats;
mod shape;
mod size;
mod stored;

pub(crate) use nulls::drop_nulls;
#[cfg(feature = "rehearse")]
pub(crate) use stored::LAST_APPLIED;

use crate::check::Check;
use crate::document::Cursor;
use crate::fleet::{self, Server};
use crate::{Finding, Object, Report, Request, Settings};
use shape::Shape;
use stored::Stored;

/// Who merges a manifest into the stored object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Mode {
    /// kubectl apply
    Client,
    /// kubectl apply --server-side
    Server,
}

/// The answer to applying `object` where `old` was applied before. Without a `mode`, the object
/// may as well be sent by Helm or `kubectl create`, so what only apply refuses is advice.
pub(crate) fn apply(
    settings: &Settings,
    object: Object,
    old: Option<&Object>,
    mode: Option<Mode>,
) -> Report {
    fleet::ask_each(settings, object, &|server, object| {
        apply_by(server, object, old, mode, &|request| server.answer(request))
    })
}

/// `apply` on one server, where `answer` gets the request that the server would see.
pub(crate) fn apply_by(
    server: Server,
    object: Object,
    old: Option<&Object>,
    mode: Option<Mode>,
    answer: Answer,
) -> Report {
    match old {
        Some(old) => update(server, object, old, mode.unwrap_or(Mode::Client), answer),
        None => create(server, object, mode, answer),
    }
}

type Answer<'a> = &'a dyn Fn(Request) -> Report;

fn create(server: Server, object: Object, mode: Option<Mode>, answer: Answer) -> Report {
    let mut check = Check::new(server.cluster);
    let is_sent = before_sending(&object, mode, &mut check);
    if mode != Some(Mode::Server) {
        nulls::drop_and_report(&object, &mut check);
    }
    send(answer, Request::create(object), is_sent, check)
}

fn update(server: Server, object: Object, old: &Object, mode: Mode, answer: Answer) -> Report {
    let mut check = Check::new(server.cluster);
    let stored = Stored::after(old, &object, server, &mut check);
    let fresh = stored.is_doubtful.then(|| object.clone());
    let is_sent = before_sending(&object, Some(mode), &mut check);
    let kept = merge::merge(&object, &stored, mode, &mut check);
    if mode == Mode::Client {
        drop_nulls(&object);
    }
    let mut report = send(answer, Request::update(object, stored.live), is_sent, check);
    report.errors.iter_mut().for_each(|error| blame_kept_value(error, &kept, mode));

    let Some(fresh) = fresh.filter(|_| !report.allowed) else { return report };
    let mut report = create(server, fresh, Some(mode), answer);
    let message = "was judged as a new object, since this server would refuse its earlier form";
    report.advice.push(Finding::new(String::new(), message.into(), Default::default()));
    report
}

/// Makes `object` what kubectl sends. `earlier` is the stored object, and its last manifest.
#[cfg(feature = "rehearse")]
pub(crate) fn as_sent(object: &Object, earlier: Option<(Object, Object)>, check: &mut Check) {
    before_sending(object, None, check);
    if let Some((live, applied)) = earlier {
        merge::merge(object, &Stored { live, applied, is_doubtful: false }, Mode::Client, check);
    }
    drop_nulls(object);
}

/// What fails before the server's own rules see the object. False if they never would.
fn before_sending(object: &Object, mode: Option<Mode>, check: &mut Check) -> bool {
    if !size::fits_a_request(object, mode, check) {
        return false;
    }
    let metadata = object.0.root().child("metadata");
    let field = |name| metadata?.child(name).filter(|field: &Cursor| field.is_present());
    if let (Some(_), None, Some(prefix)) = (mode, field("name"), field("generateName")) {
        check.forbidden(prefix, "kubectl apply needs a name; give one, or use kubectl create");
    }
    if mode == Some(Mode::Server) {
        if let Some(managers) = field("managedFields") {
            check.forbidden(managers, "server-side apply refuses this field; remove it");
        }
        repeats::refuse(object.0.root(), Shape::of(object, check.cluster.release), check);
    }
    true
}

/// Adds what kubectl found to the server's answer. Both count, so that one run shows all faults.
fn send(answer: Answer, mut request: Request, is_sent: bool, check: Check) -> Report {
    request.object.take_if(|_| !is_sent);
    let mut report = answer(request);
    report.checked |= check.has_errors();
    report.allowed &= !check.has_errors();
    report.errors.extend(check.errors);
    report.dropped.extend(check.dropped);
    report.advice.extend(check.advice);
    report
}

/// An error at a field that the manifest lacks makes sense only with where the field came from.
fn blame_kept_value(error: &mut Finding, kept: &[String], mode: Mode) {
    if kept.contains(&error.field) {
        error.message += match mode {
            Mode::Client => " (apply keeps the stored value; write null to remove it)",
            Mode::Server => " (server-side apply keeps the stored value; remove it with a patch)",
        };
    }
}
