//! A number of Pods, or a percentage of them.

use crate::server::rules::prelude::*;

pub(super) const NO_ROOM_TO_ROLL: &str =
    "maxUnavailable and maxSurge both count as 0, so no Pod could be replaced; raise one";

pub(crate) fn validate(count: At<IntOrString>, check: &mut Check) {
    match count.get() {
        IntOrStr::Int(_) => check.non_negative(count.cast()),
        IntOrStr::Str(_) => check.format(count.cast(), percentage),
    };
}

/// `validate`, and no more than 100%.
pub(crate) fn up_to_all(count: At<IntOrString>, check: &mut Check) {
    validate(count, check);
    let text = count.text();
    if digits(text).is_some_and(|digits| !matches!(digits.parse::<u8>(), Ok(0..=100))) {
        check.invalid(
            Code::FIELD_OUT_OF_RANGE,
            count,
            format_args!("must be 100% or less, not {}", quoted(text)),
        );
    }
}

/// The server also takes a string that it cannot read for 0.
pub(crate) fn is_zero(count: At<IntOrString>) -> bool {
    match count.get() {
        IntOrStr::Int(number) => number == 0,
        IntOrStr::Str(text) => match digits(text) {
            Some(digits) => digits.bytes().all(|digit| digit == b'0'),
            None => text.parse::<i64>().unwrap_or(0) == 0,
        },
    }
}

fn digits(percentage: &str) -> Option<&str> {
    let is_number =
        |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    percentage.strip_suffix('%').filter(is_number)
}

fn percentage(text: &str) -> Result<(), String> {
    match (digits(text), text.parse::<u32>()) {
        (Some(_), _) => Ok(()),
        (None, Ok(_)) => {
            Err("is a string; remove the quotes for a number, or add % for a percentage".into())
        }
        (None, Err(_)) => Err("is neither a number nor a whole percentage such as \"25%\"".into()),
    }
}
