//! URLs as Go reads them in the first line of an HTTP request: absolute, or an absolute path.

use crate::model::cluster::Release;
use crate::model::formats::url::parse;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Url {
    pub scheme: String,
    /// With its port.
    pub host: String,
    pub path: String,
    pub query: String,
    /// With its `@`.
    user: String,
    fragment: String,
}

impl Url {
    /// Newer releases refuse a few more hosts with brackets or colons, which pass here.
    pub fn is_request(text: &str) -> bool {
        Self::is_request_in(text, Release::OLDEST)
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::parse_in(text, Release::OLDEST)
    }

    /// Here a `#` starts no fragment, and `//` no host unless a scheme comes first.
    pub fn is_request_in(text: &str, release: Release) -> bool {
        let root = if text.starts_with('/') { "/." } else { "" };
        let url = Self::parse_in(&format!("{root}{}", text.replace('#', "%23")), release);
        text == "*" || url.is_some_and(|url| !root.is_empty() || !url.scheme.is_empty())
    }

    pub fn parse_in(text: &str, release: Release) -> Option<Self> {
        let url = parse(text, release).ok()?;
        let authority =
            text.split_once("//").and_then(|(_, rest)| rest.split(['/', '?', '#']).next());
        let user = authority.filter(|_| url.has_user).and_then(|own| own.strip_suffix(url.host));
        Some(Self {
            scheme: url.scheme.to_ascii_lowercase(),
            host: String::from_utf8_lossy(&unescape(url.host)?).into(),
            path: url.path.into(),
            query: url.query.into(),
            user: user.unwrap_or_default().into(),
            fragment: url.fragment.into(),
        })
    }

    #[cfg(feature = "crds")]
    pub fn byte_count(&self) -> usize {
        let Self { scheme, host, path, query, user, fragment } = self;
        [scheme, host, path, query, user, fragment].iter().map(|part| part.len()).sum()
    }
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
