//! One email address of RFC 5322, as Go reads it.

use std::net::IpAddr;

const BLANKS: [char; 2] = [' ', '\t'];

/// `someone@example.com`, also with a display name, comments, or as a group of one.
pub(super) fn is_address(text: &str) -> bool {
    let in_group = || {
        let member = after_name(text)?.strip_prefix(':')?;
        after_comments(after_mailbox(member)?)?.strip_prefix(';')
    };
    after_mailbox(text).or_else(in_group).and_then(after_comments) == Some("")
}

// Each of these takes its part off the start of the text, and returns the rest.

fn after_mailbox(text: &str) -> Option<&str> {
    let Some(rest) = after_bare_address(text) else {
        let text = text.trim_start_matches(BLANKS);
        let inner = text.strip_prefix('<').or_else(|| after_name(text)?.strip_prefix('<'))?;
        return after_bare_address(inner)?.strip_prefix('>');
    };
    // Here a comment stands for the name, and must be readable.
    let comment = rest.trim_start_matches(BLANKS).strip_prefix('(').unwrap_or_default();
    let mut words = comment.split(')').take(1).flat_map(|words| words.split(BLANKS));
    (!words.any(has_unknown_charset)).then_some(rest)
}

fn after_bare_address(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(BLANKS);
    let rest = after_quote(text).filter(|_| !text.starts_with("\"\""));
    let domain = rest.or_else(|| after_dotted(text))?.strip_prefix('@')?.trim_start_matches(BLANKS);
    match domain.strip_prefix('[').and_then(|literal| literal.split_once(']')) {
        Some((address, rest)) => address.parse::<IpAddr>().is_ok().then_some(rest),
        None => after_dotted(domain),
    }
}

fn after_name(text: &str) -> Option<&str> {
    let mut rest = after_word(text.trim_start_matches(BLANKS))?;
    loop {
        rest = after_comments(rest)?;
        match after_word(rest) {
            Some(tail) => rest = tail,
            // A word that cannot be decoded ends the name.
            None => return Some(split_atom(rest).1.trim_start_matches(BLANKS)),
        }
    }
}

fn after_word(text: &str) -> Option<&str> {
    let (atom, rest) = split_atom(text);
    if atom.is_empty() { after_quote(text) } else { (!has_unknown_charset(atom)).then_some(rest) }
}

fn after_dotted(text: &str) -> Option<&str> {
    let (atom, rest) = split_atom(text);
    atom.split('.').all(|part| !part.is_empty()).then_some(rest)
}

fn split_atom(text: &str) -> (&str, &str) {
    let ends = |letter: char| letter.is_ascii_control() || " ()<>[]:;@\\,\"".contains(letter);
    text.split_at(text.find(ends).unwrap_or(text.len()))
}

fn after_quote(text: &str) -> Option<&str> {
    let mut letters = text.strip_prefix('"')?.chars();
    loop {
        let letter = match letters.next()? {
            '"' => return Some(letters.as_str()),
            '\\' => letters.next()?,
            other => other,
        };
        if letter.is_ascii_control() && letter != '\t' {
            return None;
        }
    }
}

/// Blanks, and comments, which may nest.
fn after_comments(text: &str) -> Option<&str> {
    let (mut letters, mut depth) = (text.chars(), 0usize);
    loop {
        let rest = letters.as_str();
        match (letters.next(), depth) {
            (Some('('), _) => depth += 1,
            (Some(' ' | '\t'), _) => {}
            (_, 0) => return Some(rest),
            (Some(')'), _) => depth -= 1,
            (Some('\\'), _) => _ = letters.next(),
            (Some(_), _) => {}
            (None, _) => return None,
        }
    }
}

/// Whether it is an encoded word, such as `=?koi8-r?q?text?=`, that Go cannot decode.
fn has_unknown_charset(word: &str) -> bool {
    let inner = word.strip_prefix("=?").and_then(|rest| rest.strip_suffix("?="));
    let parts: Vec<&str> = inner.unwrap_or_default().split('?').collect();
    let [charset, "q" | "Q" | "b" | "B", text] = parts[..] else { return false };
    text.bytes().all(|byte| byte.is_ascii_graphic())
        && !["", "utf-8", "iso-8859-1", "us-ascii"]
            .iter()
            .any(|known| charset.eq_ignore_ascii_case(known))
}
