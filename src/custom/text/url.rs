//! URLs as Go's `net/url` reads them, which is not as browsers do.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    pub scheme: String,
    /// With its port.
    pub host: String,
    pub path: String,
    pub query: String,
}

impl Url {
    /// An absolute URL or an absolute path, as in the first line of an HTTP request.
    pub fn of_request(text: &str) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        let (scheme, rest) = match text.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => (scheme, rest),
            _ => ("", text),
        };
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (host, path) = match rest.strip_prefix("//").filter(|_| !scheme.is_empty()) {
            Some(rest) => {
                let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                (host_of(authority)?, path)
            }
            None if rest.starts_with('/') || text == "*" => (String::new(), rest),
            // An opaque URL, such as `mailto:someone`.
            None if !scheme.is_empty() => (String::new(), ""),
            None => return None,
        };
        unescape(path)?;
        let scheme = scheme.to_ascii_lowercase();
        Some(Self { scheme, host, path: path.into(), query: query.into() })
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic()) && only(text, "+-.")
}

fn only(text: &str, punctuation: &str) -> bool {
    text.chars().all(|letter| letter.is_ascii_alphanumeric() || punctuation.contains(letter))
}

fn host_of(authority: &str) -> Option<String> {
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    unescape(user).filter(|_| only(user, "-._:~!$&'()*+,;=%@"))?;
    let port = match host.strip_prefix('[') {
        Some(rest) => rest.rsplit_once(']')?.1,
        None => host.split_at(host.rfind(':').unwrap_or(host.len())).1,
    };
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let has_valid_port = port.is_empty() || port.strip_prefix(':').is_some_and(is_number);
    let ascii: String = host.chars().filter(char::is_ascii).collect();
    // Only bytes beyond ASCII may be escaped here, and the percent sign before a zone.
    let escapes_rightly = host
        .split('%')
        .skip(1)
        .all(|code| code.starts_with("25") || !code.starts_with(|digit| digit < '8'));
    let is_valid = has_valid_port && escapes_rightly && only(&ascii, "-_.~!$&'()*+,;=:[]<>\"%");
    Some(String::from_utf8_lossy(&unescape(host).filter(|_| is_valid)?).into())
}

/// None if a `%` lacks its two digits.
pub(crate) fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (code, rest) = part.split_at_checked(2).filter(|_| !part.starts_with('+'))?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}
