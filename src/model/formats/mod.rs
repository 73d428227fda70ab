//! The syntax of single values. A format says what is wrong with one value, and needs no regex.

pub(crate) mod bytes;
pub(crate) mod cron;
pub(crate) mod der;
pub(crate) mod duration;
pub(crate) mod ip;
pub(crate) mod json;
pub(crate) mod names;
pub(crate) mod pem;
pub(crate) mod quantity;
pub(crate) mod time;
pub(crate) mod time_zone;
pub(crate) mod url;
pub(crate) mod x509;

/// The flaw continues a sentence that starts with the value: "has an uppercase letter; …".
pub(crate) type Format = fn(&str) -> Result<(), String>;
