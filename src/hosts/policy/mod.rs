//! The Kubewarden policy. All but the exports is plain Rust, which tests also run natively.

#[cfg(feature = "policy")]
mod exports;
mod reply;
mod warnings;

pub use reply::Reply;

use super::payload::Payload;
use crate::model::cluster::{Enforcement, ObjectSource};
use crate::model::{Error, Object, work};
use crate::server::{Settings, admit, price, ran_out};

/// policy-server refuses a request that takes a second, even under `enforcement: warn`.
const ALLOWANCE: usize = 180_000_000;
/// The `work` of reading one byte of the payload, and that of the settings on top of it.
const READING: usize = 8;
const READING_SETTINGS: usize = 16;
/// In bytes.
const QUICK_TO_COPY: usize = 100_000;

/// The answer to Kubewarden's `{"settings": …, "request": …}`.
pub fn validate(payload: &[u8]) -> Reply {
    let Payload { settings, request, .. } = match Payload::parse(payload) {
        Ok(parsed) => parsed,
        Err(error) => {
            let settings = Payload::settings_alone(payload).and_then(|text| read(text).ok());
            let enforcement = settings.map(|settings| settings.enforcement).unwrap_or_default();
            return Reply::of_failure(&error, enforcement);
        }
    };
    let subject = reply::Subject::of(&request);
    work::within(ALLOWANCE, || {
        // Each target gets a copy of the request before it pays for it.
        let is_affordable = work::afford(payload.len(), READING)
            && work::afford(settings.len(), READING_SETTINGS)
            && (payload.len() < QUICK_TO_COPY || work::require(price(&request)));
        if !is_affordable {
            return Reply::of_report(&ran_out(), &subject, Enforcement::Warn);
        }
        match read(settings) {
            Ok(settings) => {
                Reply::of_report(&admit(&settings, request), &subject, settings.enforcement)
            }
            Err(error) => Reply::of_failure(&error, Enforcement::Deny),
        }
    })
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
