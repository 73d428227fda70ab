//! URLs as Go's `net/url` reads them, which is far from how a browser does.

use std::net::Ipv6Addr;

use crate::model::cluster::{Release, Releases};

/// These follow the Go version with which each release is built.
const BRACKETS_HOLD_IPV6: Releases = Releases::since(34);
const BRACKET_COMES_FIRST: Releases = Releases::since(35);
const HOST_HAS_ONE_COLON: Releases = Releases::since(36);

#[derive(Default)]
pub(crate) struct Url<'a> {
    pub scheme: &'a str,
    pub has_user: bool,
    /// With its port.
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

/// A flaw quotes nothing, since a URL can hold a password.
type Flaw = &'static str;

pub(crate) fn parse(text: &str, release: Release) -> Result<Url<'_>, Flaw> {
    let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
    if text.contains(|character: char| character.is_ascii_control()) {
        return Err("has a line break or another control character");
    }
    escapes(fragment)?;
    let (scheme, rest) = split_scheme(text)?;
    let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
    let mut url = Url { scheme, query, fragment, ..Url::default() };
    if !scheme.is_empty() && !path.starts_with('/') {
        return Ok(url);
    }
    if path.split('/').next().is_some_and(|first| first.contains(':')) {
        return Err("has a ':' but no scheme");
    }
    if let Some(rest) = path.strip_prefix("//") {
        let authority;
        (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        (url.has_user, url.host) = (host.len() < authority.len(), host);
        user_info(user)?;
        host_and_port(&url, release)?;
    }
    escapes(path).map(|_| Url { path, ..url })
}

fn split_scheme(text: &str) -> Result<(&str, &str), Flaw> {
    let is_scheme = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && is_made_of(name, b"+-.")
    };
    match text.split_once(':') {
        Some(("", _)) => Err("starts with ':'"),
        Some((scheme, rest)) if is_scheme(scheme) => Ok((scheme, rest)),
        _ => Ok(("", text)),
    }
}

fn is_made_of(text: &str, punctuation: &[u8]) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || punctuation.contains(&byte))
}

/// The bytes that `text` writes as `%XX`.
fn escapes(text: &str) -> Result<Vec<u8>, Flaw> {
    let byte = |rest: &str| {
        let digits = rest.get(..2).filter(|digits| !digits.starts_with('+'))?;
        u8::from_str_radix(digits, 16).ok()
    };
    let bytes: Option<_> = text.split('%').skip(1).map(byte).collect();
    bytes.ok_or("has a '%' without two hexadecimal digits after it")
}

fn user_info(user: &str) -> Result<(), Flaw> {
    if !is_made_of(user, b"-._:~!$&'()*+,;=%@") {
        return Err("has a character before the '@' that cannot stand there");
    }
    escapes(user).map(drop)
}

fn host_and_port(url: &Url, release: Release) -> Result<(), Flaw> {
    let host = url.host;
    let bracket = match BRACKETS_HOLD_IPV6.contains(release) {
        true => host.rfind('['),
        false => host.starts_with('[').then_some(0),
    };
    let Some((before, bracketed)) = bracket.map(|index| host.split_at(index)) else {
        let is_web = ["http", "https"].iter().any(|web| url.scheme.eq_ignore_ascii_case(web));
        let is_strict = is_web && HOST_HAS_ONE_COLON.contains(release);
        let colon = if is_strict { host.find(':') } else { host.rfind(':') };
        port(host.split_at(colon.unwrap_or(host.len())).1)?;
        return host_name(host, |byte| !byte.is_ascii());
    };
    if !before.is_empty() && BRACKET_COMES_FIRST.contains(release) {
        return Err("has a '[' inside its host");
    }
    let (inside, after) = bracketed.rsplit_once(']').ok_or("has a '[' without a ']'")?;
    port(after)?;
    let (address, zone) = inside.split_at(inside.find("%25").unwrap_or(inside.len()));
    host_name(address, |byte| !byte.is_ascii())?;
    host_name(zone, |byte| byte == b' ' || byte.is_ascii() && is_host_byte(byte))?;
    let is_ipv6 = address.trim_start_matches('[').parse::<Ipv6Addr>().is_ok() && zone != "%25";
    if !is_ipv6 && BRACKETS_HOLD_IPV6.contains(release) {
        return Err("has brackets around a host that is no IPv6 address");
    }
    Ok(())
}

fn port(suffix: &str) -> Result<(), Flaw> {
    let is_number = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_port = suffix.is_empty() || suffix.strip_prefix(':').is_some_and(is_number);
    if is_port { Ok(()) } else { Err("has a port that is not a number") }
}

fn is_host_byte(byte: u8) -> bool {
    !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"-_.~!$&'()*+,;=:[]<>\"%".contains(&byte)
}

fn host_name(name: &str, may_be_escaped: fn(u8) -> bool) -> Result<(), Flaw> {
    let escapes_fit = escapes(name)?.into_iter().all(|byte| byte == b'%' || may_be_escaped(byte));
    if escapes_fit && name.bytes().all(is_host_byte) {
        return Ok(());
    }
    Err("has a space or another character that a host cannot have")
}
