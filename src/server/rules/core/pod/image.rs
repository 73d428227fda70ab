//! References to images. The server reads one only to choose a default pull policy.

/// `Always` for a well-formed reference to `latest`, whether it says so or names no version.
pub(crate) fn default_pull_policy(reference: &str) -> &'static str {
    let (name, tag, digest) = parts(reference);
    let is_latest = tag.map_or(digest.is_none(), |tag| tag == "latest");
    let is_bare_id = tag.is_none() && is_hex(name, 64);
    if is_latest && is_name(name) && !is_bare_id && digest.is_none_or(is_digest) {
        "Always"
    } else {
        "IfNotPresent"
    }
}

/// Why a kubelet cannot parse the reference.
#[cfg(feature = "yaml")]
pub(crate) fn flaw(reference: &str) -> Option<&'static str> {
    const LONGEST_TAG: usize = 128;
    let (name, tag, digest) = parts(reference);
    let is_in_tag = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    Some(match tag {
        _ if reference.contains("://") => "it must not start with a scheme",
        _ if reference.contains(['$', '{', '<']) => "nothing has filled in its placeholder",
        _ if name.is_empty() => "its name is empty",
        _ if name.split('/').any(str::is_empty) => "its name has an empty part between slashes",
        _ if !is_name(name) && is_name(&name.to_ascii_lowercase()) => {
            "its name must be in lower case"
        }
        _ if !is_name(name) => {
            "its name may have 255 lower-case letters and digits, joined by '.', '_', '-' or '/'"
        }
        Some("") => "its tag is empty",
        Some(tag) if tag.len() > LONGEST_TAG => "its tag is longer than 128 characters",
        Some(tag) if tag.starts_with(['.', '-']) || !tag.bytes().all(is_in_tag) => {
            "a tag may have only letters, digits, '_', and after its start '.' and '-'"
        }
        _ if !digest.is_none_or(is_digest) => {
            "a digest is \"sha256:\" and 64 lower-case hexadecimal digits"
        }
        _ if is_hex(reference, 64) => "it is an image's ID, and no name",
        _ => return None,
    })
}

/// The name, the tag and the digest.
fn parts(reference: &str) -> (&str, Option<&str>, Option<&str>) {
    let (versioned, digest) = split(reference, reference.find('@'));
    let colon =
        versioned.rfind([':', '/']).filter(|&at| versioned.as_bytes().get(at) == Some(&b':'));
    let (name, tag) = split(versioned, colon);
    (name, tag, digest)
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
