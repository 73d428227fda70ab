//! Checks a value against the OpenAPI keywords of its schema.

use std::collections::BTreeSet;

use super::scalars;
use super::site::{Site, joined, or_root};
use super::words::{cut, some_of};
use crate::cel::schema::{Count, Others, Schema};
use crate::cel::text::formats::Format;
use crate::model::document::Raw;
use crate::server::rules::prelude::*;

/// A schema's alternatives, choices and patterns apply to each of a resource's values, so the work
/// can grow with the product of the two. A unit is one comparison.
const MOST_WORK: usize = 50_000_000;
/// A small resource gets less, so that many of them under a wide schema take linear time too.
const LEAST_WORK_ALLOWED: usize = 300_000;
const TIMES_EACH_VALUE_IS_READ: usize = 500;
const WORK_OF_A_VALUE: usize = 10;
const WORK_OF_AN_ERROR: usize = 100;
const MOST_MISSING_FIELDS: usize = 200;
/// What one such unit takes of a request's allowance.
const COMPARING: usize = 20;

/// Reports what `schema` finds at and below `site`.
pub(crate) fn validate(site: &Site, schema: &Schema, ratchets: bool, check: &mut Check) {
    let base = site.value.location().to_string();
    Validator { ratchets, ..Validator::new(site.value, or_root(&base), check) }.visit(site, schema);
}

pub(crate) fn validate_default(default: &Site, schema: &Schema, check: &mut Check) {
    let base = &default.value.location().to_string();
    Validator { is_default: true, ..Validator::new(default.value, base, check) }
        .visit(default, schema);
}

pub(super) fn work_of_reading(value: Cursor) -> usize {
    let own = |it: Cursor| WORK_OF_A_VALUE + (it.entry_key().len() + it.text().len()) / 10;
    let mut work = own(value);
    value.visit_descendants(&mut |inner| work += own(inner));
    work
}

pub(super) struct Validator<'v, 'c> {
    pub check: &'v mut Check<'c>,
    /// Where the server puts the errors for which it has no path.
    pub base: &'v str,
    ratchets: bool,
    /// In a definition's own default, int-or-string asks for no type.
    pub is_default: bool,
    work: usize,
    allowed: usize,
}

/// How many checks a value met. Of the alternatives that fail, the server explains the first of
/// those with the highest score, so the points are the server's own.
type Score = usize;

impl<'v, 'c> Validator<'v, 'c> {
    fn new(value: Cursor, base: &'v str, check: &'v mut Check<'c>) -> Self {
        let earned = work_of_reading(value).saturating_mul(TIMES_EACH_VALUE_IS_READ);
        let allowed = earned.saturating_add(LEAST_WORK_ALLOWED).min(MOST_WORK);
        Self { check, base, ratchets: false, is_default: false, work: 0, allowed }
    }

    fn visit(&mut self, site: &Site, schema: &Schema) -> Score {
        let start = self.check.errors.len();
        let score = self.keywords(site, schema);
        if self.ratchets && self.check.errors.len() > start && site.is_unchanged() {
            self.check.errors.truncate(start);
        }
        score
    }

    /// False once the work is over the limit. Whatever is then skipped counts as met.
    pub fn afford(&mut self, value: Cursor, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        if self.work > self.allowed && self.check.complete {
            let why = "was left unchecked, with all after it: the schema needs too much work, past the limit";
            self.check.leave_unchecked(value, why);
        }
        self.work <= self.allowed && crate::model::work::afford(work, COMPARING)
    }

    /// A pattern may be costly whatever the size of the resource.
    pub fn afford_pattern(&mut self, value: Cursor, work: usize) -> bool {
        if self.work <= self.allowed {
            self.allowed = self.allowed.saturating_add(work).min(MOST_WORK);
        }
        self.afford(value, work)
    }

    fn keywords(&mut self, site: &Site, schema: &Schema) -> Score {
        let value = site.value;
        let letters = value.text().len() + schema.format.len();
        if !self.afford(value, WORK_OF_A_VALUE + letters / 10) {
            return 0;
        }
        let format = match self.is_default {
            true => Format::enforced_in_default(&schema.format, self.check),
            false => Format::enforced(&schema.format, self.check),
        };
        let has_type = usize::from(scalars::shape(value, schema, format.is_some(), self));
        if value.raw() == Raw::Null {
            scalars::choice(value, schema, self);
            return has_type;
        }
        let own = match value.raw() {
            Raw::Text(_) => {
                scalars::text(value, schema, format, self);
                1 + usize::from(format.is_some())
            }
            Raw::Int(_) | Raw::Float(_) => {
                scalars::number(value, schema, self);
                2
            }
            Raw::List => 2 + self.children(site, schema, schema.item_count, "items"),
            Raw::Map => {
                self.keys(value, schema);
                1 + self.children(site, schema, schema.field_count, "fields")
            }
            _ => 0,
        };
        scalars::choice(value, schema, self);
        let for_type = if schema.shape.is_some() || format.is_some() { 1 + has_type } else { 0 };
        4 + for_type + own + self.junctors(site, schema)
    }

    fn path(&self, value: Cursor) -> String {
        let path = value.location().to_string();
        match path.strip_prefix(self.base) {
            Some(rest) if rest.starts_with('[') => joined(self.base, rest),
            _ => path,
        }
    }

    pub fn refuse(&mut self, value: Cursor, reason: Reason, message: String) {
        self.refuse_as(Code::SCHEMA_VIOLATED, value, reason, message);
    }

    /// For a fault that built-in kinds can have too, and which has its code from there.
    pub fn refuse_as(&mut self, code: Code, value: Cursor, reason: Reason, message: String) {
        let path = self.path(value);
        self.work += WORK_OF_AN_ERROR + path.len() + message.len();
        self.check.refuse(code, value, reason, message).reported_as(or_root(&path));
    }

    /// For a fault that the server reports without its path, which the message then supplies.
    pub fn refuse_at_base(&mut self, value: Cursor, message: &str) {
        let subject = if value.parent().is_some() {
            value.location().to_string()
        } else {
            "the object".into()
        };
        self.work += WORK_OF_AN_ERROR + subject.len() + message.len();
        self.check
            .invalid(Code::SCHEMA_VIOLATED, value, format_args!("{subject} {message}"))
            .reported_as(self.base);
    }

    fn children(&mut self, site: &Site, schema: &Schema, allowed: Count, noun: &str) -> Score {
        let (mut score, mut count) = (0, 0);
        let is_own = site.schema.is_some_and(|own| std::ptr::eq(own, schema));
        site.for_each_child(&mut |child| {
            count += 1;
            let own = if is_own { child.schema } else { schema.of_child(child.value) };
            score += own.map_or(0, |own| self.visit(child, own));
        });
        self.work += count as usize * 2;
        if count < allowed.least {
            let message = format!("has {count} {noun}; it needs at least {}", allowed.least);
            self.refuse(site.value, Reason::Invalid, message);
        }
        if let Some(most) = allowed.most.filter(|most| count > *most) {
            self.refuse_as(
                Code::FIELD_TOO_LARGE,
                site.value,
                Reason::TooMany,
                format!("has {count} {noun}; the limit is {most}"),
            );
        }
        score
    }

    fn keys(&mut self, map: Cursor, schema: &Schema) {
        if !schema.required.is_empty() {
            let given: BTreeSet<&str> = map.children().map(Cursor::entry_key).collect();
            self.work += WORK_OF_A_VALUE * given.len();
            let missing = schema.required.iter().filter(|name| !given.contains(name.as_str()));
            for name in missing.take(MOST_MISSING_FIELDS) {
                let path = joined(&self.path(map), cut(name));
                self.work += WORK_OF_AN_ERROR + path.len();
                self.check.missing(map, "must be set").reported_as(path);
            }
        }
        if matches!(schema.others, Others::Forbidden) {
            for key in
                map.children().map(Cursor::entry_key).filter(|key| schema.property(key).is_none())
            {
                self.refuse(
                    map,
                    Reason::Invalid,
                    format!("may not have the field {}", quoted(key)),
                );
            }
        }
    }

    /// Tries `schema`, and keeps its errors out of the report.
    fn attempt(&mut self, site: &Site, schema: &Schema) -> Attempt {
        let start = self.check.errors.len();
        let score = self.keywords(site, schema);
        Attempt { score, errors: self.check.errors.split_off(start) }
    }

    /// These see the whole value, changed or not.
    fn junctors(&mut self, site: &Site, schema: &Schema) -> Score {
        if !self.afford(site.value, schema.any_of.len() + schema.one_of.len() + schema.all_of.len())
        {
            return 0;
        }
        let ratchets = std::mem::replace(&mut self.ratchets, false);
        let mut score = self.alternatives(site, &schema.any_of, false);
        score += self.alternatives(site, &schema.one_of, true);
        let start = self.check.errors.len();
        score += schema.all_of.iter().map(|part| self.keywords(site, part)).sum::<Score>();
        if self.check.errors.len() > start {
            self.refuse_at_base(site.value, "must meet every part of its schema's allOf");
        }
        if let Some(not) = &schema.not
            && self.attempt(site, not).errors.is_empty()
            && self.check.complete
        {
            let message = match &not.required[..] {
                [] => "has a value that its schema excludes with \"not\"".into(),
                [name] => format!("may not have {} here", quoted(name)),
                names => format!(
                    "may not have {} together",
                    some_of(&mut names.iter().map(|name| quoted(name).to_string()), "and")
                ),
            };
            self.refuse_at_base(site.value, &message);
        }
        self.ratchets = ratchets;
        score
    }

    fn alternatives(&mut self, site: &Site, forms: &[Schema], only_one: bool) -> Score {
        let (mut met, mut nearest) = (Vec::new(), None::<Attempt>);
        for form in forms {
            let attempt = self.attempt(site, form);
            if attempt.errors.is_empty() && !only_one {
                return attempt.score;
            } else if attempt.errors.is_empty() {
                met.push(attempt.score);
            } else if nearest.as_ref().is_none_or(|best| attempt.score > best.score) {
                nearest = Some(attempt);
            }
        }
        match (&met[..], nearest) {
            ([], None) => 0,
            ([score], _) => *score,
            ([], Some(nearest)) => {
                self.refuse_at_base(site.value, &demand(forms, only_one, 0));
                self.check.errors.extend(nearest.errors);
                nearest.score
            }
            // A pattern that was not tried may have let too many through.
            (_, _) if !self.check.complete => 0,
            (several, _) => {
                self.refuse_at_base(site.value, &demand(forms, only_one, several.len()));
                0
            }
        }
    }
}

struct Attempt {
    score: Score,
    errors: Vec<crate::diagnostic::Finding>,
}

fn demand(forms: &[Schema], only_one: bool, met: usize) -> String {
    let how_many = if only_one { "exactly one" } else { "at least one" };
    let met = if met == 0 { "none".into() } else { met.to_string() };
    if forms.iter().all(|form| !form.required.is_empty() && form.properties.is_empty()) {
        let fields =
            |form: &Schema| some_of(&mut form.required.iter().map(|it| cut(it).into()), "with");
        let fields = some_of(&mut forms.iter().map(fields), "or");
        return format!("must have {how_many} of {fields}, but has {met}");
    }
    format!(
        "must fit {how_many} of the {} forms that its schema allows, but fits {met}",
        forms.len()
    )
}
