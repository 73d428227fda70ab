//! Functions on IP addresses, CIDRs and URLs.

use std::collections::HashMap;
use std::net::IpAddr;

use cel::Env;
use cel::common::types::{CelMap, CelMapKey};
use ipnet::IpNet;

use super::special::{ADDRESS, RANGE};
use super::{Answer, Operands, Special, boolean, int, list, special, text};
use crate::cel::text::url::{Url, unescape};
use crate::model::cluster::Release;

pub(super) fn declare(env: &mut Env) {
    let _ = [&ADDRESS, &RANGE].map(|own| env.add_type(own.to_owned()));
    functions! { env;
        "isIP" / 1 => |of| boolean(parse_address(of.text(0)?).is_some()),
        "ip" / 1 => |of| special(Special::Address(parse_address(of.text(0)?)?)),
        "ip.isCanonical" / 1 => |of| boolean(address(of, 0)?.to_string() == of.text(0)?),
        ".family" / 1 => |of| int(if address(of, 0)?.is_ipv4() { 4 } else { 6 }),
        ".isUnspecified" / 1 => |of| boolean(address(of, 0)?.is_unspecified()),
        ".isLoopback" / 1 => |of| boolean(address(of, 0)?.is_loopback()),
        ".isLinkLocalUnicast" / 1 => |of| boolean(is_link_local(address(of, 0)?)),
        ".isLinkLocalMulticast" / 1 => |of| boolean(match address(of, 0)? {
            IpAddr::V4(short) => matches!(short.octets(), [224, 0, 0, _]),
            IpAddr::V6(long) => matches!(long.octets(), [0xff, scope, ..] if scope & 0xf == 2),
        }),
        ".isGlobalUnicast" / 1 => |of| boolean(is_global(address(of, 0)?)),
        "isCIDR" / 1 => |of| boolean(parse_range(of.text(0)?).is_some()),
        "cidr" / 1 => |of| special(Special::Range(parse_range(of.text(0)?)?)),
        ".containsIP" / 2 => |of| boolean(range(of, 0)?.contains(&address(of, 1)?)),
        ".containsCIDR" / 2 => |of| boolean(range(of, 0)?.contains(&range(of, 1)?)),
        ".ip" / 1 => |of| special(Special::Address(range(of, 0)?.addr())),
        ".masked" / 1 => |of| special(Special::Range(range(of, 0)?.trunc())),
        ".prefixLength" / 1 => |of| int(range(of, 0)?.prefix_len()),
        "isURL" / 2 => |of| boolean(Url::is_request_in(of.text(0)?, release(of)?)),
        "url" / 2 => |of| {
            let (text, release) = (of.text(0)?, release(of)?);
            special(Special::Url(Url::parse_in(text, release).filter(|_| Url::is_request_in(text, release))?))
        },
        ".getScheme" / 1 => |of| text(&url(of)?.scheme),
        ".getHost" / 1 => |of| text(&url(of)?.host),
        ".getHostname" / 1 => |of| text(host_and_port(url(of)?).0),
        ".getPort" / 1 => |of| text(host_and_port(url(of)?).1),
        ".getEscapedPath" / 1 => |of| text(&escaped_path(&url(of)?.path)?),
        ".getQuery" / 1 => |of| query(&url(of)?.query),
    }
}

fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address)
}

fn parse_range(text: &str) -> Option<IpNet> {
    let (address, digits) = text.split_once('/')?;
    let length = digits.parse::<u8>().ok().filter(|length| length.to_string() == digits)?;
    IpNet::new(parse_address(address)?, length).ok()
}

fn address(of: Operands, index: usize) -> Option<IpAddr> {
    match of.special(index) {
        Some(Special::Address(address)) => Some(*address),
        _ => parse_address(of.text(index)?),
    }
}

fn range(of: Operands, index: usize) -> Option<IpNet> {
    match of.special(index) {
        Some(Special::Range(range)) => Some(*range),
        _ => parse_range(of.text(index)?),
    }
}

fn is_link_local(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(short) => short.is_link_local(),
        IpAddr::V6(long) => long.is_unicast_link_local(),
    }
}

fn is_global(address: IpAddr) -> bool {
    let is_broadcast = matches!(address, IpAddr::V4(short) if short.is_broadcast());
    !(is_broadcast
        || address.is_unspecified()
        || address.is_loopback()
        || address.is_multicast()
        || is_link_local(address))
}

fn release(of: Operands) -> Option<Release> {
    match of.special(1)? {
        Special::Release(release) => Some(*release),
        _ => None,
    }
}

fn url<'a>(of: Operands<'a, '_>) -> Option<&'a Url> {
    match of.special(0)? {
        Special::Url(url) => Some(url),
        _ => None,
    }
}

fn host_and_port(url: &Url) -> (&str, &str) {
    let split = url.host.rsplit_once(':').filter(|(_, port)| !port.contains(']'));
    let (host, port) = split.unwrap_or((&url.host, ""));
    (host.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')).unwrap_or(host), port)
}

/// As written if that is properly escaped, and else escaped anew.
fn escaped_path(path: &str) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte);
    if path.bytes().all(|byte| is_plain(byte) || b"!'()*[]%".contains(&byte)) {
        return Some(path.into());
    }
    let spell =
        |byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") };
    Some(unescape(path)?.into_iter().map(spell).collect::<Vec<String>>().concat())
}

fn query<'v>(query: &str) -> Answer<'v> {
    let read = |part: &str| {
        Some(String::from_utf8_lossy(&unescape(&part.replace('+', " "))?).into_owned())
    };
    let mut values: HashMap<String, Vec<String>> = HashMap::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        if let Some((key, value)) = read(key).zip(read(value)) {
            values.entry(key).or_default().push(value);
        }
    }
    let entry = |(key, values): (String, Vec<String>)| {
        Some((CelMapKey::from(key), list(values.iter().map(|value| text(value)))?))
    };
    Some(Box::new(CelMap::from(values.into_iter().map(entry).collect::<Option<HashMap<_, _>>>()?)))
}
