//! Pieces that messages share.

use std::fmt::{self, Display};

const LONGEST_QUOTE: usize = 80;

/// A user's value in quotes, escaped and shortened. Never for the value of a Secret or an env var.
pub(crate) fn quoted(value: &str) -> impl Display + Copy {
    Quoted(value)
}

#[derive(Clone, Copy)]
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, rest) = self.0.split_at(self.0.floor_char_boundary(LONGEST_QUOTE));
        write!(out, "{shown:?}{}", if rest.is_empty() { "" } else { "…" })
    }
}

/// `a, b or c`, with "or" or "and" as the `conjunction`.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    join(items.into_iter().map(|item| item.to_string()).collect(), conjunction)
}

fn join(mut items: Vec<String>, conjunction: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// `; did you mean "name"?` where a candidate is near enough, else nothing.
pub(crate) fn did_you_mean<'a>(
    given: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> String {
    nearest(given, &mut candidates.into_iter())
        .map(|name| format!("; did you mean {}?", quoted(name)))
        .unwrap_or_default()
}

fn nearest<'a>(given: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.trim().to_ascii_lowercase();
    let tolerance = (given.len() / 3).min(6);
    let plausible = candidates.filter(|name| name.len().abs_diff(given.len()) <= tolerance);
    let affordable =
        plausible.take_while(|name| crate::model::work::afford(name.len(), 8 * given.len()));
    let scored =
        affordable.map(|name| (strsim::osa_distance(&given, &name.to_ascii_lowercase()), name));
    scored
        .filter(|(distance, _)| *distance <= tolerance)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_is_one_short_line() {
        assert_eq!(quoted("a\n\u{1b}[31m").to_string(), r#""a\n\u{1b}[31m""#);
        assert_eq!(quoted(&"é".repeat(100)).to_string(), format!("\"{}\"…", "é".repeat(40)));
    }

    #[test]
    fn only_near_names_are_suggested() {
        let names = ["TCP", "UDP", "ClusterIP"];
        assert_eq!(did_you_mean("tcp", names), "; did you mean \"TCP\"?");
        assert_eq!(did_you_mean("ClustreIP", names), "; did you mean \"ClusterIP\"?");
        assert_eq!(did_you_mean("HTTP", names), "");
    }
}
