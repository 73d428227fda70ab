//! IP addresses and CIDRs. Older fields take forms that a strict parser refuses, such as `010.0.0.1`.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::model::wording::quoted;

/// Longer than any address, however many zeros pad it.
const LONGEST: usize = 1024;

/// An address or range as the server's lenient parser reads it.
#[derive(Clone, Copy)]
pub(crate) struct Lenient<T> {
    /// An IPv4-mapped IPv6 address counts as IPv4.
    pub value: T,
    pub leading_zeros: bool,
    pub mapped: bool,
}

pub(crate) fn parse_address(text: &str) -> Option<Lenient<IpAddr>> {
    let strict = text.parse::<IpAddr>().ok();
    let address = strict.or_else(|| without_leading_zeros(text)?.parse().ok())?;
    let value = address.to_canonical();
    Some(Lenient { value, leading_zeros: strict.is_none(), mapped: value != address })
}

/// The range keeps the bits of its address that lie beyond the prefix.
pub(crate) fn parse_cidr(text: &str) -> Option<Lenient<IpNet>> {
    let (address, digits) = text.split_once('/').filter(|(_, digits)| !digits.starts_with('+'))?;
    let (address, length) = (parse_address(address)?, digits.parse::<u8>().ok()?);
    let value = match (address.value, address.mapped) {
        (IpAddr::V4(short), true) if length < 96 => {
            IpNet::new(short.to_ipv6_mapped().into(), length)
        }
        (value, mapped) => IpNet::new(value, if mapped { length - 96 } else { length }),
    };
    let leading_zeros = address.leading_zeros || digits.len() > 1 && digits.starts_with('0');
    Some(Lenient { value: value.ok()?, leading_zeros, mapped: address.mapped })
}

fn without_leading_zeros(text: &str) -> Option<String> {
    let groups = text.split_inclusive(['.', ':']).map(|group| {
        let digits = group.trim_end_matches(['.', ':']).len();
        let zeros = group.bytes().take_while(|byte| *byte == b'0').count();
        group.split_at(zeros.min(digits.saturating_sub(1))).1
    });
    (text.len() <= LONGEST).then(|| groups.collect())
}

impl<T: ToString> Lenient<T> {
    /// Why programs may read this spelling differently, if they may.
    pub fn ambiguity(&self) -> Option<String> {
        let flaw = match (self.leading_zeros, self.mapped) {
            (true, _) => "has leading zeros, which some programs read as octal",
            (_, true) => "is IPv4 written as IPv6",
            _ => return None,
        };
        Some(format!("{flaw}; write {}", quoted(&self.value.to_string())))
    }

    /// How `text` differs from the one canonical spelling, if it does.
    pub fn deviation(&self, text: &str) -> Option<String> {
        let canonical = self.value.to_string();
        self.ambiguity().or_else(|| {
            (canonical != text)
                .then(|| format!("is not in canonical form; write {}", quoted(&canonical)))
        })
    }
}

impl Lenient<IpNet> {
    /// What is wrong with `10.0.0.1/8`, if this is such a range.
    pub fn host_bits(&self) -> Option<String> {
        let (range, single) = (self.value.trunc(), IpNet::from(self.value.addr()));
        (range != self.value).then(|| format!("has bits set beyond its prefix; write \"{range}\" for the range or \"{single}\" for the address"))
    }
}

fn address_or_flaw(text: &str) -> Result<Lenient<IpAddr>, String> {
    parse_address(text).ok_or_else(|| match parse_cidr(text) {
        Some(_) => "is a range; give a single address, without the '/'".into(),
        None => "is not an IP address such as 10.0.0.7 or fd00::7".into(),
    })
}

fn cidr_or_flaw(text: &str) -> Result<Lenient<IpNet>, String> {
    parse_cidr(text).ok_or_else(|| match parse_address(text) {
        Some(address) => format!(
            "has no prefix length; for this one address write \"{}\"",
            IpNet::from(address.value)
        ),
        None => "is not a CIDR such as 10.0.0.0/24 or fd00::/64".into(),
    })
}

pub(crate) fn lenient_address(text: &str) -> Result<(), String> {
    address_or_flaw(text).map(drop)
}

pub(crate) fn strict_address(text: &str) -> Result<(), String> {
    address_or_flaw(text)?.ambiguity().map_or(Ok(()), Err)
}

pub(crate) fn canonical_address(text: &str) -> Result<(), String> {
    address_or_flaw(text)?.deviation(text).map_or(Ok(()), Err)
}

pub(crate) fn lenient_cidr(text: &str) -> Result<(), String> {
    cidr_or_flaw(text).map(drop)
}

pub(crate) fn strict_cidr(text: &str) -> Result<(), String> {
    let range = cidr_or_flaw(text)?;
    range.ambiguity().or_else(|| range.host_bits()).map_or(Ok(()), Err)
}

pub(crate) fn canonical_cidr(text: &str) -> Result<(), String> {
    strict_cidr(text)?;
    cidr_or_flaw(text)?.deviation(text).map_or(Ok(()), Err)
}

/// An address to which traffic from elsewhere can be sent.
pub(crate) fn reachable_address(text: &str) -> Result<(), String> {
    let address = address_or_flaw(text)?.value;
    let is_link_local = match address {
        IpAddr::V4(address) => {
            address.is_link_local() || matches!(address.octets(), [224, 0, 0, _])
        }
        IpAddr::V6(address) => {
            address.is_unicast_link_local()
                || matches!(address.octets(), [0xff, scope, ..] if scope & 0xf == 2)
        }
    };
    let flaws = [
        (address.is_unspecified(), "the unspecified"),
        (address.is_loopback(), "a loopback"),
        (is_link_local, "a link-local"),
    ];
    match flaws.into_iter().find(|(applies, _)| *applies) {
        Some((_, what)) => {
            Err(format!("is {what} address, which cannot be reached from elsewhere"))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_zeros_are_decimal() {
        let address = parse_address("010.000.0.01").unwrap();
        assert_eq!((address.value.to_string().as_str(), address.leading_zeros), ("10.0.0.1", true));
        assert_eq!(parse_cidr("::ffff:10.0.0.0/0104").unwrap().value.to_string(), "10.0.0.0/8");
        for text in ["10.0.0.256", "10.0.0", "fe80::1%eth0", " 10.0.0.1", ""] {
            assert!(parse_address(text).is_none(), "{text}");
        }
    }
}
