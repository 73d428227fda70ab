//! Regular expressions and named formats.

use std::sync::Arc;

use cel::Env;
use regex::Regex;

use super::super::budget::spend;
use super::{Answer, Operands, Special, boolean, list, optional, special, text};
use crate::custom::text::formats::Format;
use crate::custom::text::pattern::{Pattern, translate};
use crate::formats::names;

/// About what it takes to compile a pattern that is not a constant, for each part of it.
const COMPILING: usize = 20;

pub(super) fn declare(env: &mut Env) {
    functions! { env;
        "matches" / 2 => |of| with_regex(of, |regex, subject| boolean(regex.is_match(subject))),
        ".matches" / 2 => |of| with_regex(of, |regex, subject| boolean(regex.is_match(subject))),
        ".find" / 2 => |of| with_regex(of, |regex, subject| text(regex.find(subject).map_or("", |found| found.as_str()))),
        ".findAll" / 2 => find_all,
        ".findAll" / 3 => find_all,
        "format.named" / 1 => |of| optional(named(of.text(0)?)),
        "format.byte" / 0 => |_| named("byte"),
        "format.date" / 0 => |_| named("date"),
        "format.datetime" / 0 => |_| named("datetime"),
        "format.dns1035Label" / 0 => |_| named("dns1035Label"),
        "format.dns1035LabelPrefix" / 0 => |_| named("dns1035LabelPrefix"),
        "format.dns1123Label" / 0 => |_| named("dns1123Label"),
        "format.dns1123LabelPrefix" / 0 => |_| named("dns1123LabelPrefix"),
        "format.dns1123Subdomain" / 0 => |_| named("dns1123Subdomain"),
        "format.dns1123SubdomainPrefix" / 0 => |_| named("dns1123SubdomainPrefix"),
        "format.labelValue" / 0 => |_| named("labelValue"),
        "format.qualifiedName" / 0 => |_| named("qualifiedName"),
        "format.uri" / 0 => |_| named("uri"),
        "format.uuid" / 0 => |_| named("uuid"),
        ".validate" / 2 => |of| match of.special(0)? {
            Special::Format(name) => optional(flaw(name, of.text(1)?).and_then(|flaw| list([text(&flaw)].into_iter()))),
            _ => None,
        },
    }
}

fn pattern(of: Operands) -> Option<Arc<Pattern>> {
    if let Some(Special::Pattern(constant)) = of.special(1) {
        return Some(constant.clone());
    }
    spend(translate(of.text(1)?).ok()?.size.saturating_mul(COMPILING)).ok()?;
    Some(Pattern::shared(of.text(1)?))
}

/// A valid pattern that we cannot try uses up the budget, so that the rule counts as unchecked.
fn with_regex<'v>(of: Operands, work: impl FnOnce(&Regex, &str) -> Answer<'v>) -> Answer<'v> {
    let (subject, pattern) = (of.text(0)?, pattern(of)?);
    let regex = pattern.regex();
    let servers_fee = (subject.len() / 10 + 1).saturating_mul(pattern.source.len() / 4 + 1);
    spend(regex.map_or(usize::MAX, |_| servers_fee.max(pattern.work(subject) / 400))).ok()?;
    work(regex?, subject)
}

fn find_all<'v>(of: Operands<'_, 'v>) -> Answer<'v> {
    let most = of.int(2).and_then(|most| usize::try_from(most).ok()).unwrap_or(usize::MAX);
    with_regex(of, |regex, subject| {
        // Each search may read all the rest of the text.
        let paid = |found: regex::Match| {
            spend(1 + (subject.len() - found.start()) / 1000).ok().and(text(found.as_str()))
        };
        list(regex.find_iter(subject).take(most).map(paid))
    })
}

fn named<'v>(name: &str) -> Answer<'v> {
    let mut known = super::super::signatures::function_names()
        .filter_map(|function| function.strip_prefix("format."));
    special(Special::Format(known.find(|known| *known == name && name != "named")?))
}

fn flaw(format: &str, text: &str) -> Option<String> {
    // A prefix may end in a dash.
    let prefix =
        text.strip_suffix('-').filter(|stem| !stem.is_empty() && format.ends_with("Prefix"));
    let text = prefix.map_or(text.into(), |stem| {
        format!("{}a", stem.split_at(stem.floor_char_boundary(stem.len() - 1)).0)
    });
    let check = match format.trim_end_matches("Prefix") {
        "dns1035Label" => names::dns_1035_label,
        "dns1123Label" => names::dns_label,
        "dns1123Subdomain" => names::dns_subdomain,
        "labelValue" => names::label_value,
        "qualifiedName" => names::qualified_name,
        other => {
            let format = Format::named(other).filter(|format| !(format.accepts)(&text))?;
            return Some(format!("is not {}", format.description));
        }
    };
    check(&text).err()
}
