//! Names: of objects, labels, ports and hosts.

use crate::model::wording::quoted;

pub(crate) fn max_length(text: &str, limit: usize) -> Result<(), String> {
    if text.len() <= limit {
        return Ok(());
    }
    let unit = if text.is_ascii() { "characters" } else { "bytes" };
    Err(format!("is {} {unit}; the limit is {limit}", text.len()))
}

pub(crate) fn not_empty(text: &str) -> Result<(), String> {
    if text.is_empty() { Err("is empty".into()) } else { Ok(()) }
}

/// Names the first character that is not `allowed`, and then the `alphabet`.
pub(crate) fn only(
    text: &str,
    allowed: impl Fn(char) -> bool,
    alphabet: &str,
) -> Result<(), String> {
    let plain = text.bytes().take_while(|&byte| byte.is_ascii() && allowed(byte.into())).count();
    (text.split_at(plain).1.chars())
        .find(|&character| !allowed(character))
        .map_or(Ok(()), |stray| Err(stray_character(stray, alphabet)))
}

fn stray_character(stray: char, alphabet: &str) -> String {
    match stray {
        'A'..='Z' => format!("has an uppercase letter; use only {alphabet}"),
        ' ' => format!("has a space; use only {alphabet}"),
        _ => format!("has the character {stray:?}; use only {alphabet}"),
    }
}

fn alphanumeric_ends(text: &str) -> Result<(), String> {
    for (end, character) in [("start", text.chars().next()), ("end", text.chars().next_back())] {
        if let Some(character) = character.filter(|character| !character.is_ascii_alphanumeric()) {
            return Err(format!("{end}s with {character:?}; it must {end} with a letter or digit"));
        }
    }
    Ok(())
}

fn is_dns_character(character: char) -> bool {
    matches!(character, 'a'..='z' | '0'..='9' | '-')
}

/// An RFC 1123 label, such as `web-1`.
pub(crate) fn dns_label(text: &str) -> Result<(), String> {
    not_empty(text)?;
    only(text, is_dns_character, "lowercase letters, digits and '-'")?;
    alphanumeric_ends(text)?;
    max_length(text, 63)
}

/// An RFC 1035 label: a DNS label that starts with a letter.
pub(crate) fn dns_1035_label(text: &str) -> Result<(), String> {
    dns_label(text)?;
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return Err("starts with a digit; it must start with a letter".into());
    }
    Ok(())
}

/// An RFC 1123 subdomain, such as `web.example.com`. The server does not limit its single parts.
pub(crate) fn dns_subdomain(text: &str) -> Result<(), String> {
    not_empty(text)?;
    only(
        text,
        |character| character == '.' || is_dns_character(character),
        "lowercase letters, digits, '-' and '.'",
    )?;
    alphanumeric_ends(text)?;
    let pairs = if text.contains('.') { &["..", ".-", "-."][..] } else { &[] };
    if let Some(pair) = pairs.iter().find(|pair| text.contains(*pair)) {
        return Err(format!("has {pair:?}; a dot needs a letter or digit on each side"));
    }
    max_length(text, 253)
}

/// The value of a label, which may be empty.
pub(crate) fn label_value(text: &str) -> Result<(), String> {
    let allowed =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
    only(text, allowed, "letters, digits, '-', '_' and '.'")?;
    alphanumeric_ends(text)?;
    max_length(text, 63)
}

/// The key of a label: `name` or `example.com/name`.
pub(crate) fn qualified_name(text: &str) -> Result<(), String> {
    let name_part = |name: &str| not_empty(name).and_then(|()| label_value(name));
    let Some((prefix, name)) = text.split_once('/') else { return name_part(text) };
    if name.contains('/') {
        return Err("has more than one '/'; write it like \"name\" or \"example.com/name\"".into());
    }
    dns_subdomain(prefix).map_err(|flaw| format!("has a prefix, before the '/', that {flaw}"))?;
    name_part(name).map_err(|flaw| format!("has a name, after the '/', that {flaw}"))
}

/// The name of a controller, such as `example.com/ingress`.
pub(crate) fn domain_and_path(text: &str) -> Result<(), String> {
    const PUNCTUATION: &str = "/-._~%!$&'()*+,;=:";
    let Some((domain, path)) = text.split_once('/').filter(|(_, path)| !path.is_empty()) else {
        return Err("must be a domain and a path, such as \"example.com/controller\"".into());
    };
    dns_subdomain(domain).map_err(|flaw| format!("has a domain that {flaw}"))?;
    let allowed =
        |character: char| character.is_ascii_alphanumeric() || PUNCTUATION.contains(character);
    only(path, allowed, "the characters of a URL's path")
}

/// A name as in C or CEL.
pub(crate) fn identifier(text: &str) -> Result<(), String> {
    let allowed = |character: char| character.is_ascii_alphanumeric() || character == '_';
    only(text, allowed, "letters, digits and '_'")?;
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return Err("starts with a digit; it must start with a letter or '_'".into());
    }
    Ok(())
}

/// One character for each, as in Go: `İ` becomes a plain `i`.
pub(crate) fn lowercase(text: &str) -> String {
    text.chars().filter_map(|character| character.to_lowercase().next()).collect()
}

/// Whether Go's lenient JSON reader takes `key` for the field `name`. Beyond ASCII, the Kelvin
/// sign stands for `k` and the long s for `s`.
pub(crate) fn is_json_key(key: &str, name: &str) -> bool {
    let folded = |letter: char| match letter {
        '\u{212a}' => 'k',
        'ſ' => 's',
        _ => letter.to_ascii_lowercase(),
    };
    key.chars().map(folded).eq(name.chars().map(folded))
}

/// An IANA service name, as a container's port has.
pub(crate) fn port_name(text: &str) -> Result<(), String> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(
            "is a number in quotes, and so is taken for a port's name; remove the quotes".into()
        );
    }
    max_length(text, 15)?;
    dns_label(text)?;
    if text.contains("--") {
        return Err("has two '-' in a row".into());
    }
    if !text.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return Err("has no letter; a port's name needs one".into());
    }
    Ok(())
}

/// What can stand in a URL as an object's name. Empty passes.
pub(crate) fn path_segment(text: &str) -> Result<(), String> {
    if matches!(text, "." | "..") {
        return Err("cannot be a name, since it has a meaning in a URL".into());
    }
    match text.matches(['/', '%']).next() {
        Some(stray) => Err(format!("has {}, which a name cannot have", quoted(stray))),
        None => Ok(()),
    }
}

/// The key of a ConfigMap or Secret, which becomes a file's name.
pub(crate) fn config_key(text: &str) -> Result<(), String> {
    not_empty(text)?;
    let allowed =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.');
    only(text, allowed, "letters, digits, '-', '_' and '.'")?;
    not_a_parent_folder(text)?;
    max_length(text, 253)
}

pub(crate) fn not_a_parent_folder(text: &str) -> Result<(), String> {
    if text == "." || text.starts_with("..") {
        return Err("cannot be \".\" or start with \"..\"".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flaw_is_about_this_value() {
        assert_eq!(
            dns_label("Web").unwrap_err(),
            "has an uppercase letter; use only lowercase letters, digits and '-'"
        );
        assert_eq!(port_name("metrics-exporter").unwrap_err(), "is 16 characters; the limit is 15");
        assert_eq!(
            dns_subdomain("a.b-").unwrap_err(),
            "ends with '-'; it must end with a letter or digit"
        );
        assert_eq!(
            qualified_name("a.io/").unwrap_err(),
            "has a name, after the '/', that is empty"
        );
    }
}
