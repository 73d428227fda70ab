//! Timestamps: RFC 3339, as strictly as Go reads it.

use chrono::{DateTime, Timelike};

/// Microseconds since 1970.
pub(crate) fn parse(text: &str) -> Option<i64> {
    let time = DateTime::parse_from_rfc3339(text).ok()?;
    let is_leap_second = time.nanosecond() >= 1_000_000_000;
    (text.contains('T') && !text.ends_with('z') && !is_leap_second).then(|| time.timestamp_micros())
}

/// A MicroTime has exactly six digits after the second.
pub(crate) fn is_micro_time(text: &str) -> bool {
    let fraction = text.split_once('.').map_or("", |(_, rest)| rest);
    parse(text).is_some() && fraction.bytes().take_while(u8::is_ascii_digit).count() == 6
}
