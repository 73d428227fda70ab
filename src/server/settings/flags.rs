//! Values that are written as kube-apiserver's own flags take them.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use ipnet::IpNet;

use super::keys::Switches;
use super::reader::Either;
use crate::model::wording::quoted;

/// A bare name has no value.
pub(super) fn switches(written: &Switches) -> Result<Vec<(&str, Option<bool>)>, String> {
    match written {
        Either::One(entries) => entries
            .iter()
            .map(|(name, on)| match on {
                Either::One(on) => Ok((name.as_str(), Some(*on))),
                Either::Other(on) => switch(name, on),
            })
            .collect(),
        Either::Other(flag) => comma_separated(flag)
            .map(|pair| {
                pair.split_once('=')
                    .map_or(Ok((pair, None)), |(name, on)| switch(name.trim(), on.trim()))
            })
            .collect(),
    }
}

fn switch<'a>(name: &'a str, on: &str) -> Result<(&'a str, Option<bool>), String> {
    match on {
        "true" | "True" | "TRUE" | "t" | "T" | "1" => Ok((name, Some(true))),
        "false" | "False" | "FALSE" | "f" | "F" | "0" => Ok((name, Some(false))),
        _ => Err(format!("{} must be true or false", quoted(name))),
    }
}

fn comma_separated(flag: &str) -> impl Iterator<Item = &str> {
    flag.split(',').map(str::trim).filter(|part| !part.is_empty())
}

pub(super) fn service_ranges(written: &Either<Vec<String>, String>) -> Result<Vec<IpNet>, String> {
    let texts: Vec<&str> = match written {
        Either::One(items) => items.iter().map(String::as_str).collect(),
        Either::Other(flag) => comma_separated(flag).collect(),
    };
    let parse = |text: &str| match text.parse::<IpNet>() {
        Ok(range) => Ok(range.trunc()),
        Err(_) => {
            let address = text.split('/').next().and_then(|it| it.parse::<IpAddr>().ok());
            let cause = match address {
                None => "",
                Some(_) if !text.contains('/') => "; it lacks the prefix length",
                Some(IpAddr::V4(_)) => "; the prefix length must be from 0 to 32",
                Some(IpAddr::V6(_)) => "; the prefix length must be from 0 to 128",
            };
            Err(format!("{} is not a CIDR such as 10.96.0.0/12{cause}", quoted(text)))
        }
    };
    let ranges = texts.into_iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    match ranges[..] {
        [] | [_] => Ok(ranges),
        [first, second] if first.addr().is_ipv4() != second.addr().is_ipv4() => Ok(ranges),
        _ => Err("give one range, or one IPv4 and one IPv6 range".into()),
    }
}

/// `30000-32767`, `30000+2767` or a single port, as the server's flag takes them.
pub(super) fn port_range(text: &str) -> Result<RangeInclusive<i64>, String> {
    let port = |part: &str| part.trim().parse::<u16>().ok().map(i64::from);
    let bounds = match (text.split_once('-'), text.split_once('+')) {
        (Some((first, last)), _) => port(first).zip(port(last)),
        (_, Some((first, more))) => {
            port(first).zip(port(more)).map(|(first, more)| (first, first + more))
        }
        _ => port(text).zip(port(text)),
    };
    match bounds {
        Some((first, last)) if first > last => {
            Err(format!("{} ends before it starts; write {last}-{first}", quoted(text)))
        }
        Some((first, last @ ..=65535)) => Ok(first..=last),
        _ => Err(format!(
            "{} is not a range of ports up to 65535, such as \"30000-32767\"",
            quoted(text)
        )),
    }
}
