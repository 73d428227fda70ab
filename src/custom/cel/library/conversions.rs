//! Where the crate's standard functions differ from the server's.

use cel::Env;
use cel::common::types::{CelDouble, CelDuration, CelTimestamp, Kind};

use super::super::constants::truth;
use super::{Answer, Operands, boolean, duration, int, text};

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "@duration" / 1 => |of| match of.at(0)?.get_type().kind() {
            Kind::Duration => Some(of.at(0)?.clone_as_boxed()),
            _ => duration(crate::formats::duration::parse(of.text(0)?)?),
        },
        "@bool" / 1 => |of| match of.at(0)?.get_type().kind() {
            Kind::Boolean => Some(of.at(0)?.clone_as_boxed()),
            _ => boolean(truth(of.text(0)?)?),
        },
        "int" / 1 => |of| int(of.at(0)?.downcast_ref::<CelDuration>()?.inner().num_nanoseconds()?),
        "@utc" / 1 => |of| match of.at(0)?.downcast_ref::<CelTimestamp>() {
            Some(time) => Some(Box::new(CelTimestamp::from(time.inner().to_utc().fixed_offset()))),
            None => Some(of.at(0)?.clone_as_boxed()),
        },
        "@spelt" / 1 => spelt,
        ".@indexOf" / 3 => |of| search(of, |subject, wanted, start| Some(start + subject.get(start..)?.find(wanted)?)),
        ".@lastIndexOf" / 3 => |of| search(of, |subject, wanted, start| {
            subject.get(..subject.floor_char_boundary(start + wanted.len()))?.rfind(wanted)
        }),
    }
}

/// A double or a time as Go writes it. Other values pass through.
fn spelt<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let value = of.at(0)?;
    if let Some(time) = value
        .downcast_ref::<CelTimestamp>()
        .filter(|time| time.inner().offset().local_minus_utc() != 0)
    {
        return text(&time.inner().to_rfc3339());
    }
    let number = value.downcast_ref::<CelDouble>().map(|number| format!("{:e}", number.inner()));
    let parts = number.as_ref().and_then(|number| number.split_once('e'));
    match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent @ (..-4 | 6..))) => text(&format!("{digits}e{exponent:+03}")),
        _ => Some(value.clone_as_boxed()),
    }
}

/// A search from an offset, which like the result counts characters. One past the end finds nothing.
fn search<'v>(of: Operands, find: fn(&str, &str, usize) -> Option<usize>) -> Answer<'v> {
    let (subject, wanted, offset) = (of.text(0)?, of.text(1)?, usize::try_from(of.int(2)?).ok()?);
    let start = subject.char_indices().nth(offset).map(|(start, _)| start);
    match start.and_then(|start| find(subject, wanted, start)) {
        _ if wanted.is_empty() => int(offset),
        Some(found) => int(subject.get(..found)?.chars().count()),
        None => int(-1),
    }
}
