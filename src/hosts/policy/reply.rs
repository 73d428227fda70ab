//! A report in the terms of an admission webhook.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::warnings::{one_line, within_limits};
use crate::diagnostic::{Code, Finding, Report};
use crate::model::Error;
use crate::model::cluster::Enforcement;
use crate::model::wording::quoted;
use crate::server::Request;

const BAD_REQUEST: u16 = 400;
const UNPROCESSABLE: u16 = 422;

/// What the policy answers, as in Kubewarden's `ValidationResponse`.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Reply {
    /// Whether the request is admitted.
    pub accepted: bool,
    /// The HTTP status of a refusal.
    pub code: Option<u16>,
    /// The client sees this on a refusal. The audit report keeps it always, and nothing else.
    pub message: Option<String>,
    /// The client sees these always.
    pub warnings: Option<Vec<String>>,
}

/// What a reply needs to know of the request, which judging it consumes.
pub(super) struct Subject {
    title: String,
    /// A subresource or a deletion is expected to go unchecked.
    is_whole_object: bool,
    /// The audit scanner sends no user.
    reads_warnings: bool,
}

impl Subject {
    pub fn of(request: &Request) -> Self {
        let title = request.object.as_ref().map(|object| match (object.kind(), object.name()) {
            ("", _) => "the object".into(),
            (kind, "") => one_line(kind),
            (kind, name) => one_line(&format!("{kind} {}", quoted(name))),
        });
        Self {
            title: title.unwrap_or_default(),
            is_whole_object: request.object.is_some() && request.subresource.is_empty(),
            reads_warnings: !request.user.is_empty(),
        }
    }

    pub fn unread() -> Self {
        Self { title: "the object".into(), is_whole_object: true, reads_warnings: true }
    }
}

impl Reply {
    pub(super) fn of_report(report: &Report, subject: &Subject, enforcement: Enforcement) -> Self {
        let title = &subject.title;
        let errors: Vec<String> = report.errors.iter().map(line).collect();
        let mut notes = notes(report);
        if !report.checked && subject.is_whole_object && notes.is_empty() {
            let message = format!("{title} was not checked: kubeverdict has no rules for it");
            notes.push(line(&Finding::new(Code::UNCHECKED_KIND, message)));
        }
        let listing = |lines: &[String]| listing(title, report, lines);
        if report.allowed || enforcement == Enforcement::Warn {
            let gaps = report.warnings.iter().filter(|warning| warning.code.is_unchecked()).count();
            let mut lines = notes;
            lines.splice(gaps..gaps, errors);
            let message = (!lines.is_empty()).then(|| listing(&lines));
            let warnings = within_limits(&lines, report.omitted);
            return Self { accepted: true, code: None, message, warnings };
        }
        let warnings = within_limits(&notes, 0);
        let listed = if subject.reads_warnings { errors } else { [errors, notes].concat() };
        Self {
            accepted: false,
            code: Some(UNPROCESSABLE),
            message: Some(listing(&listed)),
            warnings,
        }
    }

    /// No verdict could be given.
    pub(super) fn of_failure(error: &Error, enforcement: Enforcement) -> Self {
        let message = format!("kubeverdict could not check this request: {error}");
        let accepted = enforcement == Enforcement::Warn;
        Self {
            accepted,
            code: (!accepted).then_some(BAD_REQUEST),
            warnings: within_limits(&[one_line(&message)], 0).filter(|_| accepted),
            message: Some(message),
        }
    }
}

fn line(finding: &Finding) -> String {
    one_line(&format!("{finding:#}"))
}

/// All but the errors, most useful first. The server's own warnings come last, since the server
/// that called the policy has mostly sent them already.
fn notes(report: &Report) -> Vec<String> {
    let (faults, warnings): (Vec<_>, Vec<_>) = report
        .warnings
        .iter()
        .partition(|warning| warning.reason.is_some() || warning.code.is_unchecked());
    let (mut faults, others): (Vec<_>, Vec<_>) =
        faults.into_iter().partition(|fault| fault.code.is_unchecked());
    faults.extend(others);
    // Under `droppedFields: reject` a dropped field is a fault too.
    let refused: BTreeSet<&str> =
        report.errors.iter().chain(faults.iter().copied()).map(|fault| &*fault.field).collect();
    let dropped = report.dropped.iter().filter(|lost| !refused.contains(&*lost.field));
    // An unknown field is both dropped and warned about.
    let lost: Vec<String> = report.dropped.iter().flat_map(places).collect();
    let lost: BTreeSet<&str> = lost.iter().map(String::as_str).collect();
    let warnings =
        warnings.into_iter().filter(|warning| !places(warning).all(|place| lost.contains(&*place)));
    faults.into_iter().chain(dropped).chain(&report.advice).chain(warnings).map(line).collect()
}

/// The finding's field on each of its targets, or on the only server. The server spells a key as
/// `.key` in some warnings, and as `[key]` elsewhere.
fn places(finding: &Finding) -> impl Iterator<Item = String> {
    let field = finding.field.replace('[', ".").replace(']', "");
    let only = finding.targets.is_empty().then_some("");
    let targets = finding.targets.iter().map(String::as_str).chain(only);
    targets.map(move |target| format!("{field}\n{target}"))
}

fn listing(title: &str, report: &Report, lines: &[String]) -> String {
    let verdict = match &report.errors {
        _ if report.allowed => "has warnings",
        // These are about what is made from it.
        errors if errors.iter().all(|error| error.related.is_some()) => "would not get its Pods",
        _ => "is invalid",
    };
    let basis = if report.approximate { ", by approximate rules for this release" } else { "" };
    let mut text = format!("{title} {verdict}{basis}:");
    for line in lines {
        text.extend(["\n* ", line]);
    }
    if report.omitted > 0 {
        text += &format!("\n* and {} more findings", report.omitted);
    }
    text
}
