//! The checks that every kind needs. Each returns what it found, which may be nothing.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::diagnostic::{Check, Code, Found};
use crate::model::document::{Cursor, Raw};
use crate::model::formats::{Format, names};
use crate::model::view::{At, Int, IntOrStr, IntOrString, List, Str};
use crate::model::wording::{did_you_mean, listed, quoted};

/// The values met so far, and where.
pub(crate) struct Seen<'a, K = &'a str>(BTreeMap<K, Cursor<'a>>);

impl<K> Default for Seen<'_, K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<'a, K: Ord> Seen<'a, K> {
    /// Notes `key`, and returns where it stood first if this is not the first time.
    pub fn earlier(&mut self, key: K, at: impl Into<Cursor<'a>>) -> Option<Cursor<'a>> {
        let known = self.0.len();
        let first = *self.0.entry(key).or_insert(at.into());
        (self.0.len() == known).then_some(first)
    }

    pub fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }
}

impl Check<'_> {
    /// Runs `report` only if there is a `fault`.
    #[inline]
    fn when(&mut self, fault: bool, report: impl FnOnce(&mut Self) -> Found<'_>) -> Found<'_> {
        if fault { report(self) } else { self.group(|_| {}) }
    }

    /// Required, unless the field is set.
    #[inline]
    pub fn required<'a>(&mut self, at: impl Into<Cursor<'a>>) -> Found<'_> {
        self.required_because(at, "must be set")
    }

    #[inline]
    pub fn required_because<'a>(
        &mut self,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        let at = at.into();
        self.when(!at.is_set(), |check| check.missing(at, message))
    }

    /// Forbidden, if the field is set.
    #[inline]
    pub fn unset_because<'a>(
        &mut self,
        at: impl Into<Cursor<'a>>,
        message: impl Display,
    ) -> Found<'_> {
        let at = at.into();
        self.when(at.is_set(), |check| check.forbidden(Code::FIELD_CONFLICT, at, message))
    }

    /// Invalid, unless the value has the format. An unset value is checked as `""`.
    pub fn format(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        self.format_as(Code::FIELD_MALFORMED, at, format)
    }

    /// `format` for a name, be it an object's own, a part's or one that is referred to.
    pub fn name(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        self.format_as(Code::NAME_INVALID, at, format)
    }

    /// `name`, if the field is set.
    pub fn optional_name(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        self.when(at.is_set(), |check| check.name(at, format))
    }

    /// Required if the field is unset, else `name`.
    pub fn required_name(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        if at.is_set() { self.name(at, format) } else { self.required(at) }
    }

    fn format_as(&mut self, code: Code, at: At<Str>, format: Format) -> Found<'_> {
        match (at.get(), at.is_present()) {
            ("", _) if format("").is_ok() => self.group(|_| {}),
            ("", false) => self.invalid(Code::FIELD_REQUIRED, at, "must be set"),
            ("", true) => self.invalid(code, at, "is empty; give it a value"),
            (text, _) => self.text_format(*at, text, format).coded(code),
        }
    }

    /// `format`, if the field is set.
    pub fn optional_format(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        self.when(at.is_set(), |check| check.format(at, format))
    }

    /// Required if the field is unset, else `format`.
    pub fn required_format(&mut self, at: At<Str>, format: Format) -> Found<'_> {
        if at.is_set() { self.format(at, format) } else { self.required(at) }
    }

    /// `format` for the key of a map's entry.
    pub fn key_format<'a>(&mut self, entry: impl Into<Cursor<'a>>, format: Format) -> Found<'_> {
        let entry = entry.into();
        self.text_format(entry, entry.entry_key(), format).at_key(entry)
    }

    /// `format` for a part of the value, or for something derived from it.
    pub fn text_format(&mut self, at: Cursor, text: &str, format: Format) -> Found<'_> {
        match format(text) {
            Ok(()) => self.group(|_| {}),
            Err(flaw) => {
                self.invalid(Code::FIELD_MALFORMED, at, format_args!("{} {flaw}", quoted(text)))
            }
        }
    }

    /// NotSupported, unless the value is one of `allowed`. An unset value is checked as `""`.
    pub fn one_of(&mut self, at: At<Str>, allowed: &[&str]) -> Found<'_> {
        let value = at.get();
        self.when(!allowed.contains(&value), |check| {
            let choices = listed(allowed.iter().map(|choice| quoted(choice)), "or");
            let hint = did_you_mean(value, allowed.iter().copied());
            check.unsupported(at, format_args!("must be {choices}, not {}{hint}", quoted(value)))
        })
    }

    /// `one_of`, if the field is set.
    pub fn optional_one_of(&mut self, at: At<Str>, allowed: &[&str]) -> Found<'_> {
        self.when(at.is_set(), |check| check.one_of(at, allowed))
    }

    /// Required if the field is unset, else `one_of`.
    pub fn required_one_of(&mut self, at: At<Str>, allowed: &[&str]) -> Found<'_> {
        if at.is_set() {
            return self.one_of(at, allowed);
        }
        self.missing(
            at,
            format_args!(
                "must be set to {}",
                listed(allowed.iter().map(|choice| quoted(choice)), "or")
            ),
        )
    }

    /// Duplicate, if the value has been seen.
    pub fn unique<'a>(&mut self, at: At<'a, Str>, seen: &mut Seen<'a>) -> Found<'_> {
        match seen.earlier(at.get(), at) {
            Some(first) => self.duplicate(
                at,
                format_args!("{} is already used by {}", quoted(at.get()), first.location()),
            ),
            None => self.group(|_| {}),
        }
    }

    /// Invalid, unless the number is in `range`. An unset number is checked as 0.
    pub fn in_range(&mut self, at: At<Int>, range: RangeInclusive<i64>) -> Found<'_> {
        let (value, first, last) = (at.get(), *range.start(), *range.end());
        self.when(!range.contains(&value), |check| match at.is_present() {
            true => check.invalid(
                Code::FIELD_OUT_OF_RANGE,
                at,
                format_args!("must be from {first} to {last}, not {value}"),
            ),
            false => check.invalid(
                Code::FIELD_REQUIRED,
                at,
                format_args!("must be set, to a number from {first} to {last}"),
            ),
        })
    }

    /// Invalid, if the number is below `least`. An unset number is checked as 0.
    pub fn at_least(&mut self, at: At<Int>, least: i64) -> Found<'_> {
        self.when(at.get() < least, |check| {
            check.invalid(
                Code::FIELD_OUT_OF_RANGE,
                at,
                format_args!("must be {least} or more, not {}", at.get()),
            )
        })
    }

    pub fn non_negative(&mut self, at: At<Int>) -> Found<'_> {
        self.at_least(at, 0)
    }

    pub fn port_number(&mut self, at: At<Int>) -> Found<'_> {
        self.in_range(at, 1..=65535).coded(Code::PORT_INVALID)
    }

    pub fn port_number_or_name(&mut self, at: At<IntOrString>) -> Found<'_> {
        match at.get() {
            IntOrStr::Int(_) => self.port_number(at.cast()),
            IntOrStr::Str(_) => self.format_as(Code::PORT_INVALID, at.cast(), names::port_name),
        }
    }

    /// TooLong, if the value has more than `limit` bytes. The message leaves the value out.
    pub fn max_length(&mut self, at: At<Str>, limit: usize) -> Found<'_> {
        match names::max_length(at.get(), limit) {
            Ok(()) => self.group(|_| {}),
            Err(flaw) => self.too_long(at, flaw),
        }
    }

    /// TooMany, if the list has more than `limit` items.
    pub fn max_items<T>(&mut self, list: At<List<T>>, limit: usize) -> Found<'_> {
        let count = list.len();
        self.when(count > limit, |check| {
            check.too_many(list, format_args!("has {count} items; the limit is {limit}"))
        })
    }

    /// Invalid, if the value differs from the old one. The message names the part that changed,
    /// and quotes the old value only if `old` itself is a string or number.
    #[inline]
    pub fn immutable<T>(&mut self, new: At<T>, old: At<T>) -> Found<'_> {
        self.unchanged(*new, *old)
    }

    fn unchanged(&mut self, new: Cursor, old: Cursor) -> Found<'_> {
        const WAY_OUT: &str = "restore it, or delete the object and create it again";
        let Some(changed) = new.first_difference(old, &[]) else { return self.group(|_| {}) };
        let (whole, part) = (new.location().to_string(), changed.location().to_string());
        if whole == part {
            let stored = match old.raw() {
                _ if !old.is_set() => ", and is not set in the stored object".into(),
                Raw::Text(text) => format!(" from {}", quoted(text)),
                Raw::Int(number) => format!(" from {number}"),
                _ => String::new(),
            };
            return self.invalid(
                Code::FIELD_IMMUTABLE,
                new,
                format_args!("cannot be changed{stored}; {WAY_OUT}"),
            );
        }
        self.invalid(
            Code::FIELD_IMMUTABLE,
            changed,
            format_args!("cannot be changed, but {part} differs; {WAY_OUT}"),
        )
        .reported_as(whole)
    }
}
