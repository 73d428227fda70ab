//! The Kubewarden policy. All but the exports is plain Rust, which tests also run natively.

#[cfg(feature = "policy")]
mod exports;
mod lookups;
mod readable;
mod reply;
mod warnings;

pub use lookups::Host;
pub use reply::Reply;
use reply::Subject;

use super::payload::Payload;
use crate::diagnostic::Report;
use crate::model::cluster::{Enforcement, ObjectSource};
use crate::model::{Error, Object, work};
use crate::server::running_cluster::{Outlook, Workload};
use crate::server::{Lookups, Request, Settings, admit, price, ran_out};

/// policy-server refuses a request that takes a second, even under `enforcement: warn`.
const ALLOWANCE: usize = 150_000_000;
/// The `work` of reading one byte of the payload, and that of the settings on top of it.
const READING: usize = 8;
const READING_SETTINGS: usize = 16;
/// In bytes.
const QUICK_TO_COPY: usize = 100_000;

/// The answer to Kubewarden's `{"settings": …, "request": …}`, from a host that has no cluster.
pub fn validate(payload: &[u8]) -> Reply {
    validate_in(&|_, _| Err(String::new()), payload)
}

/// The same from a host that answers the calls of `lookups`.
pub fn validate_in(host: Host, payload: &[u8]) -> Reply {
    work::within(ALLOWANCE, || answer(host, payload))
}

fn answer(host: Host, payload: &[u8]) -> Reply {
    let unchecked = |subject| Reply::of_report(&ran_out(), &subject, Enforcement::Warn);
    let Payload { settings, request, .. } = match Payload::parse(payload) {
        Ok(parsed) => parsed,
        Err(_) if work::is_spent() => return unchecked(Subject::unread()),
        Err(error) => {
            let settings = Payload::settings_alone(payload).and_then(|text| read(text).ok());
            let enforcement = settings.map(|settings| settings.enforcement).unwrap_or_default();
            return Reply::of_failure(&error, enforcement);
        }
    };
    let subject = Subject::of(&request);
    // Each target gets a copy of the request before it pays for it.
    let is_affordable = work::afford(payload.len(), READING)
        && work::afford(settings.len(), READING_SETTINGS)
        && (payload.len() < QUICK_TO_COPY || work::require(price(&request)));
    match is_affordable.then(|| read(settings)) {
        Some(Ok(settings)) => {
            let (report, enforcement) = judge(host, &settings, request);
            Reply::of_report(&report, &subject, enforcement)
        }
        Some(Err(error)) if !work::is_spent() => Reply::of_failure(&error, Enforcement::Deny),
        _ => unchecked(subject),
    }
}

fn judge(host: Host, settings: &Settings, request: Request) -> (Report, Enforcement) {
    let asked = settings.lookups.as_ref().and_then(|it| Some((it, Workload::of(&request)?)));
    let mut report = admit(settings, request);
    let Some((lookups, workload)) = asked.filter(|_| !work::is_spent()) else {
        return (report, settings.enforcement);
    };
    let Outlook { denied, advice } = outlook(host, lookups, &workload);
    report.advice.splice(..0, advice);
    if denied.is_empty() {
        return (report.shortened(), settings.enforcement);
    }
    if settings.enforcement == Enforcement::Warn {
        report.warnings.splice(..0, std::mem::take(&mut report.errors));
    }
    report.errors.extend(denied);
    (Report { allowed: false, ..report }.shortened(), Enforcement::Deny)
}

fn outlook(host: Host, lookups: &Lookups, workload: &Workload) -> Outlook {
    let cluster = lookups::Cluster::new(host, workload.namespace());
    let mut outlook = workload.outlook(lookups, &cluster);
    if work::is_spent() {
        return Outlook { denied: Vec::new(), advice: ran_out().warnings };
    }
    if let Some(gap) = cluster.gap() {
        let denied = std::mem::take(&mut outlook.denied);
        outlook.advice.splice(..0, [gap].into_iter().chain(denied));
    }
    outlook
}

/// Whether the policy can run with these settings.
///
/// # Errors
/// If it cannot.
pub fn validate_settings(payload: &[u8]) -> Result<(), Error> {
    let text =
        str::from_utf8(payload).map_err(|_| Error::Settings("they are not UTF-8 text".into()))?;
    read(text).map(drop)
}

/// The object in the form that a payload holds, for a host that has read it from YAML.
pub fn as_sent(object: &Object) -> impl serde::Serialize {
    object
}

/// A webhook sees an object only after a server has filled it in.
fn read(settings: &str) -> Result<Settings, Error> {
    Settings::from_json_with_source(settings, ObjectSource::Cluster)
}
