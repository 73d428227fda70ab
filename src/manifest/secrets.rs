//! Keeps a Secret's values out of the source lines that are shown.

use super::place::Excerpt;

const HIDDEN: &str = "<hidden>";
const PUBLIC_FIELDS: [(&str, &str); 5] = [
    ("apiVersion", "apiVersion"),
    ("kind", "kind"),
    ("metadata.name", "name"),
    ("metadata.namespace", "namespace"),
    ("type", "type"),
];

pub(super) fn is_secret(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("Secret")
}

/// For text that does not parse, or holds several objects.
pub(super) fn may_hold_secret(text: &str) -> bool {
    let names_secret = |(at, key): (usize, &str)| {
        let value = text.get(at + key.len()..).unwrap_or_default();
        let value = value.trim_start_matches(|letter: char| !letter.is_alphabetic());
        value.get(.."Secret".len()).is_some_and(is_secret)
    };
    text.contains("stringData") || text.match_indices("ind").any(names_secret)
}

/// The line of a finding at `field` without its value. None if it does not start with a key.
pub(super) fn conceal(excerpt: Excerpt, field: &str) -> Option<Excerpt> {
    let Excerpt { line, marked } = &excerpt;
    let (head, value) = line.split_once(": ").or(line.strip_suffix(':').zip(Some("")))?;
    let key = head.trim_start_matches([' ', '\t', '-']);
    let key = key.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(key);
    if !key.chars().all(|letter| letter.is_alphanumeric() || " ._-/".contains(letter)) {
        return None;
    }
    if value.is_empty() || PUBLIC_FIELDS.contains(&(field, key)) && !value.contains([':', '#']) {
        return Some(excerpt);
    }
    let (line, value_start) = (format!("{head}: {HIDDEN}"), head.len() + ": ".len());
    let marked = match marked.start {
        start if start < head.len() => start..marked.end.min(head.len()),
        start if start == value_start => value_start..line.len(),
        _ => return None,
    };
    Some(Excerpt { line, marked })
}
