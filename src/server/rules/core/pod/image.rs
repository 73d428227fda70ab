//! References to images. The server reads one only to choose a default pull policy.

/// `Always` for a well-formed reference to `latest`, whether it says so or names no version.
pub(crate) fn default_pull_policy(reference: &str) -> &'static str {
    let (versioned, digest) = split(reference, reference.find('@'));
    let colon =
        versioned.rfind([':', '/']).filter(|&at| versioned.as_bytes().get(at) == Some(&b':'));
    let (name, tag) = split(versioned, colon);
    let is_latest = tag.map_or(digest.is_none(), |tag| tag == "latest");
    let is_bare_id = tag.is_none() && is_hex(name, 64);
    if is_latest && is_name(name) && !is_bare_id && digest.is_none_or(is_digest) {
        "Always"
    } else {
        "IfNotPresent"
    }
}

fn split(text: &str, separator: Option<usize>) -> (&str, Option<&str>) {
    separator.map_or((text, None), |at| (text.split_at(at).0, text.get(at + 1..)))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .iter()
        .any(|(prefix, length)| digest.strip_prefix(prefix).is_some_and(|hex| is_hex(hex, *length)))
}

fn is_name(name: &str) -> bool {
    const LONGEST_PATH: usize = 255;
    let path = match name.split_once('/') {
        Some((registry, path)) if is_registry(registry) => path,
        Some(_) => name,
        None if name.len() + "library/".len() > LONGEST_PATH => return false,
        None => name,
    };
    path.len() <= LONGEST_PATH && path.split('/').all(is_path_part)
}

fn is_registry(registry: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = registry
        .rsplit_once(':')
        .filter(|(_, port)| is_port(port))
        .map_or(registry, |(host, _)| host);
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte == b'-' || byte.is_ascii_alphanumeric())
    };
    host.starts_with('[') && host.ends_with(']') || host.split('.').all(is_label)
}

fn is_path_part(part: &str) -> bool {
    let is_plain = |character: char| matches!(character, 'a'..='z' | '0'..='9');
    let is_separator =
        |gap: &str| matches!(gap, "." | "_" | "__") || gap.bytes().all(|byte| byte == b'-');
    part.starts_with(is_plain) && part.ends_with(is_plain) && part.split(is_plain).all(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_latest_is_always_pulled() {
        for image in ["nginx", "nginx:latest", "Host.io:5000/a/b__c", "localhost:80/a:latest"] {
            assert_eq!(default_pull_policy(image), "Always", "{image}");
        }
        let pinned = format!("nginx@sha256:{}", "0".repeat(64));
        for image in ["nginx:1", "", "Nginx", "a b", "a..b:latest", "a:latest@b", &pinned] {
            assert_eq!(default_pull_policy(image), "IfNotPresent", "{image}");
        }
    }
}
