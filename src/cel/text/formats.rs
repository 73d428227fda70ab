//! The values of `format` that the server checks in a custom resource.

use std::net::Ipv6Addr;

use super::email;
use super::pattern::Pattern;
use super::times::{self, has_layout};
use super::url::Url;
use crate::diagnostic::Check;
use crate::model::cluster::Releases;
use crate::model::formats::{ip, names};

/// Added in 1.34, and used from the next release on so that a server can be rolled back.
const CHECKS_KUBERNETES_NAMES: Releases = Releases::since(35);
/// A definition's own defaults are held to every format that the server has.
const HAS_KUBERNETES_NAMES: Releases = Releases::since(34);

pub(crate) struct Format {
    name: &'static str,
    /// Completes "is not …".
    pub description: &'static str,
    pub accepts: fn(&str) -> bool,
}

const fn format(
    name: &'static str,
    description: &'static str,
    accepts: fn(&str) -> bool,
) -> Format {
    Format { name, description, accepts }
}

const FORMATS: &[Format] = &[
    format("bsonobjectid", "24 hexadecimal digits", |text| text.len() == 24 && is_hex(text)),
    format("byte", "base64, on one line and with its padding", is_base64),
    format("cidr", "a CIDR such as 10.0.0.0/8", |text| ip::parse_cidr(text).is_some()),
    format("creditcard", "a credit card number", is_credit_card),
    format("date", "a date such as 2026-01-31", |text| times::date(text).is_some()),
    format("datetime", "a time such as 2026-01-31T12:00:00Z", times::is_date_time),
    format("duration", "a duration such as 1h30m", |text| times::loose_duration(text).is_some()),
    format("email", "an email address", email::is_address),
    format("hexcolor", "a colour such as #ff8800", |text| {
        let digits = text.strip_prefix('#').unwrap_or(text);
        matches!(digits.len(), 3 | 6) && is_hex(digits)
    }),
    format("hostname", "a host name such as www.example.com", is_hostname),
    format("ipv4", "an IPv4 address", |text| {
        text.contains('.') && ip::parse_address(text).is_some()
    }),
    format("ipv6", "an IPv6 address", |text| text.parse::<Ipv6Addr>().is_ok()),
    format("isbn", "an ISBN", |text| is_isbn10(text) || is_isbn13(text)),
    format("isbn10", "an ISBN of 10 digits", is_isbn10),
    format("isbn13", "an ISBN of 13 digits", is_isbn13),
    format("k8slongname", "a lower-case DNS subdomain", |text| names::dns_subdomain(text).is_ok()),
    format("k8sshortname", "a lower-case DNS label", |text| names::dns_label(text).is_ok()),
    format("mac", "a MAC address such as 00:00:5e:00:53:01", is_mac),
    format("password", "a password", |_| true),
    format("rgbcolor", "a colour such as rgb(255,136,0)", is_rgb),
    format("ssn", "a number such as 000-00-0000", |text| {
        has_layout(&text.replace(' ', "-"), "000-00-0000")
    }),
    format("uri", "an absolute URL or path", Url::is_request),
    format("uuid", "a UUID", |text| uuid_digits(text).is_some()),
    format("uuid3", "a UUID of version 3", |text| {
        uuid_digits(text).is_some_and(|(version, _)| version == '3')
    }),
    format("uuid4", "a UUID of version 4", |text| is_uuid_of('4', text)),
    format("uuid5", "a UUID of version 5", |text| is_uuid_of('5', text)),
];

impl Format {
    /// Dashes in the name do not count.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS
            .iter()
            .find(|format| name.bytes().filter(|byte| *byte != b'-').eq(format.name.bytes()))
    }

    /// None if this release ignores the format.
    pub fn enforced(name: &str, check: &Check) -> Option<&'static Self> {
        Self::among(name, check.release_in(CHECKS_KUBERNETES_NAMES))
    }

    pub fn enforced_in_default(name: &str, check: &Check) -> Option<&'static Self> {
        Self::among(name, check.release_in(HAS_KUBERNETES_NAMES))
    }

    fn among(name: &str, has_kubernetes_names: bool) -> Option<&'static Self> {
        let is_too_new = name.starts_with('k') && !has_kubernetes_names;
        if name.is_empty() || is_too_new { None } else { Self::named(name) }
    }
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - digits.len() <= 2
        && digits.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

fn is_hostname(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic() || !c.is_ascii();
    let is_inner = |c: char| is_letter(c) || c.is_ascii_digit() || "$+<=>^`|~-".contains(c);
    let is_label = |label: &str| {
        (1..=63).contains(&label.len()) && !label.starts_with('-') && label.chars().all(is_inner)
    };
    let has_form = match text.rsplit_once('.') {
        // A lone label may have a dash only as its second character.
        None => is_label(text) && !text.chars().skip(2).any(|letter| letter == '-'),
        Some((labels, top)) => {
            text.len() <= 255
                && labels.split('.').all(|label| is_label(label) && !label.ends_with('-'))
                && is_label(top)
                && top.chars().count() >= 2
                && top.chars().all(is_letter)
                && foreign_letters_fit(top, r"^\pL*$")
        }
    };
    has_form && foreign_letters_fit(text, r"^[\pL\pS]*$")
}

/// Whether the characters outside ASCII match the pattern, where it can be tried.
fn foreign_letters_fit(text: &str, pattern: &str) -> bool {
    let foreign: String = text.chars().filter(|letter| !letter.is_ascii()).collect();
    foreign.is_empty() || Pattern::shared(pattern).matches(&foreign) != Some(false)
}

fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)].into_iter().any(|(separator, width)| {
        text.split(separator).all(|group| group.len() == width && is_hex(group))
            && matches!(text.split(separator).count() * width / 2, 6 | 8 | 20)
    })
}

fn is_rgb(text: &str) -> bool {
    let is_level =
        |level: &str| level.parse::<u8>().is_ok_and(|number| number.to_string() == level);
    let levels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')'));
    levels.is_some_and(|levels| {
        levels.split(',').count() == 3 && levels.split(',').map(str::trim_ascii).all(is_level)
    })
}

/// The digits for the version and the variant. Each dash may be left out.
fn uuid_digits(text: &str) -> Option<(char, char)> {
    let (mut rest, mut firsts) = (text, Vec::new());
    for width in [8, 4, 4, 4] {
        let (group, tail) = rest.split_at_checked(width).filter(|(group, _)| is_hex(group))?;
        firsts.extend(group.chars().next());
        rest = tail.strip_prefix('-').unwrap_or(tail);
    }
    (rest.len() == 12 && is_hex(rest)).then_some((*firsts.get(2)?, *firsts.get(3)?))
}

fn is_uuid_of(version: char, text: &str) -> bool {
    uuid_digits(text).is_some_and(|(found, variant)| found == version && "89abAB".contains(variant))
}

/// `X` is ten.
fn isbn_digits(text: &str) -> Option<Vec<u32>> {
    let letters = text.chars().filter(|letter| *letter != '-' && !letter.is_ascii_whitespace());
    letters.map(|letter| if letter == 'X' { Some(10) } else { letter.to_digit(10) }).collect()
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        digits.len() == 10
            && digits.iter().take(9).all(|digit| *digit < 10)
            && digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>() % 11 == 0
    })
}

fn is_isbn13(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        let weights = [1, 3].into_iter().cycle();
        digits.len() == 13
            && !digits.contains(&10)
            && digits.iter().zip(weights).map(|(digit, weight)| digit * weight).sum::<u32>() % 10
                == 0
    })
}

fn is_credit_card(text: &str) -> bool {
    const ISSUERS: [(usize, &str); 4] = [
        (13, "4"),
        (14, "300 301 302 303 304 305 36 38"),
        (15, "34 37 1800 2131"),
        (16, "4 35 51 52 53 54 55 6011 65"),
    ];
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    let is_issued = ISSUERS.iter().any(|(length, starts)| {
        number.len() == *length && starts.split(' ').any(|start| number.starts_with(start))
    });
    let weighted = number.bytes().rev().zip([1, 2].into_iter().cycle());
    let products = weighted.map(|(digit, weight)| u32::from(digit - b'0') * weight);
    is_issued && products.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}
