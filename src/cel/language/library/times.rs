//! Timestamps, durations and time zones, as Go reads and writes them.

use cel::Env;
use cel::common::types::{CelDuration, CelTimestamp, Kind};
use chrono::{DateTime, Datelike, FixedOffset, TimeDelta, Timelike};

use super::super::budget::out_of_range;
use super::{Answer, int, text};
use crate::model::formats;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "@duration" / 1 => |of| match of.at(0)?.get_type().kind() {
            Kind::Duration => Some(of.at(0)?.clone_as_boxed()),
            _ => duration(formats::duration::nanos(of.text(0)?)?),
        },
        "@timestamp" / 1 => |of| {
            let time = match (of.at(0)?.downcast_ref::<CelTimestamp>(), of.int(0)) {
                (Some(time), _) => *time.inner(),
                (_, Some(seconds)) => DateTime::from_timestamp(seconds, 0)?.fixed_offset(),
                _ => parse(of.text(0)?)?,
            };
            (1..=9999).contains(&time.to_utc().year()).then(|| Box::new(CelTimestamp::from(time)) as _)
        },
        "int" / 1 => |of| int(of.at(0)?.downcast_ref::<CelDuration>()?.inner().num_nanoseconds()?),
        "@utc" / 1 => |of| match of.at(0)?.downcast_ref::<CelTimestamp>() {
            Some(time) => Some(Box::new(CelTimestamp::from(time.inner().to_utc().fixed_offset()))),
            None => Some(of.at(0)?.clone_as_boxed()),
        },
        "@zone" / 1 => |of| text(&zone(of.text(0)?)?),
    }
}

pub(in crate::cel::language) fn duration<'v>(nanoseconds: i64) -> Answer<'v> {
    Some(Box::new(CelDuration::from(TimeDelta::nanoseconds(nanoseconds))))
}

/// Keeps the nanoseconds, and the offset if it is less than a day.
pub(in crate::cel::language) fn parse(text: &str) -> Option<DateTime<FixedOffset>> {
    let time = DateTime::from_timestamp_micros(formats::time::parse(text)?)?;
    let fraction = text.split_once(['.', ',']).map_or("", |(_, rest)| rest);
    let digits = fraction.bytes().take_while(u8::is_ascii_digit).chain([b'0'; 9]).take(9);
    let nanoseconds = digits.fold(0, |sum, digit| sum * 10 + u32::from(digit - b'0'));
    let minutes = text.get(text.len().checked_sub("+00:00".len())?..).and_then(offset_minutes);
    let offset =
        minutes.and_then(|minutes| FixedOffset::east_opt(i32::try_from(minutes).ok()? * 60));
    let time = time.with_nanosecond(nanoseconds)?;
    Some(offset.map_or(time.fixed_offset(), |offset| time.with_timezone(&offset)))
}

fn offset_minutes(text: &str) -> Option<i64> {
    let (hours, minutes) = text.split_once(':')?;
    let (hours, minutes) = (hours.parse::<i64>().ok()?, minutes.parse::<i64>().ok()?);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some(hours.saturating_mul(60).saturating_add(minutes.saturating_mul(sign)))
}

/// A zone's name or offset, in the form that the crate reads. A server's own zone is taken for UTC.
fn zone(name: &str) -> Option<String> {
    if !name.contains(':') {
        return Some(if name == "Local" { "UTC" } else { name }.into());
    }
    let minutes = offset_minutes(name)?;
    match minutes.unsigned_abs() {
        size @ ..1440 => Some(format!(
            "{}{:02}:{:02}",
            if minutes < 0 { '-' } else { '+' },
            size / 60,
            size % 60
        )),
        _ => out_of_range(),
    }
}

pub(super) fn spell_time(time: &DateTime<FixedOffset>) -> String {
    let full = time.to_rfc3339_opts(chrono::SecondsFormat::Nanos, true);
    let (clock, zone) = full.split_at(full.rfind(['Z', '+', '-']).unwrap_or(full.len()));
    [clock.trim_end_matches('0').trim_end_matches('.'), zone].concat()
}

pub(super) fn spell_duration(duration: &TimeDelta) -> String {
    format!("{}s", duration.num_seconds() as f64 + f64::from(duration.subsec_nanos()) / 1e9)
}
