//! The formats of an Ingress's paths.

use crate::model::wording::quoted;

pub(super) fn absolute(text: &str) -> Result<(), String> {
    if text.starts_with('/') { Ok(()) } else { Err("must start with '/'".into()) }
}

/// What the types Prefix and Exact take.
pub(super) fn plain(text: &str) -> Result<(), String> {
    absolute(text)?;
    let inside = ["//", "/./", "/../", "%2f", "%2F"].into_iter().find(|part| text.contains(part));
    match inside.or_else(|| ["/..", "/."].into_iter().find(|end| text.ends_with(end))) {
        Some(part) => {
            Err(format!("has {}, which a Prefix or Exact path cannot have", quoted(part)))
        }
        None => Ok(()),
    }
}

/// A POSIX regular expression, as far as its brackets, escapes and Perl's `(?` go.
pub(super) fn posix_pattern(text: &str) -> Result<(), String> {
    let flaw = |what: &str| Err(format!("must be a POSIX regular expression, but has {what}"));
    let (mut characters, mut depth, mut in_class) = (text.chars().peekable(), 0_usize, false);
    while let Some(character) = characters.next() {
        match character {
            '\\' => match characters.next() {
                Some(next) if !next.is_alphabetic() || "afnrtvx".contains(next) => {}
                _ => return flaw("an escape that POSIX lacks, such as \\d"),
            },
            ']' => in_class = false,
            '[' if in_class && characters.next_if_eq(&':').is_some() => {
                // A named class, such as [:alpha:], has a ']' of its own.
                while characters.next_if(|&next| next.is_ascii_lowercase() || next == '^').is_some()
                {
                }
                characters.next_if_eq(&':').and_then(|_| characters.next_if_eq(&']'));
            }
            _ if in_class => {}
            '[' => {
                in_class = true;
                characters.next_if_eq(&'^');
                characters.next_if_eq(&']');
            }
            '(' if characters.peek() == Some(&'?') => return flaw("\"(?\""),
            '(' => depth += 1,
            ')' if depth == 0 => return flaw("a ')' that closes nothing"),
            ')' => depth -= 1,
            _ => {}
        }
    }
    if in_class || depth > 0 { flaw("a bracket that is not closed") } else { Ok(()) }
}
