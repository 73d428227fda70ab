//! The controller manager's own range.

use ipnet::IpNet;

use super::range::Family;
use crate::model::Error;
use crate::model::wording::quoted;

/// The controller keeps a bit for each block, and refuses more IPv6 blocks than this many bits count.
const MOST_IPV6_BLOCK_BITS: u8 = 16;

/// `--cluster-cidr`, with the size of each Node's block.
#[derive(Clone, Debug)]
pub struct ClusterCidr(pub(super) Vec<Family>);

impl ClusterCidr {
    /// Reads one CIDR, or one of each family with a comma between. The mask sizes are those of
    /// `--node-cidr-mask-size-ipv4` and `-ipv6`, by default 24 and 64.
    ///
    /// # Errors
    /// If the controller manager would not start with these.
    pub fn new(cidrs: &str, ipv4_mask: Option<u8>, ipv6_mask: Option<u8>) -> Result<Self, Error> {
        let family = |text: &str| {
            let cidr = text.trim().parse::<IpNet>().map(|cidr| cidr.trunc());
            let cidr =
                cidr.map_err(|_| format!("{} is not a CIDR such as 10.244.0.0/16", quoted(text)))?;
            let (block_length, longest) = match cidr {
                IpNet::V4(_) => (ipv4_mask.unwrap_or(24), 32),
                IpNet::V6(_) => {
                    (ipv6_mask.unwrap_or(64), (cidr.prefix_len() + MOST_IPV6_BLOCK_BITS).min(128))
                }
            };
            if !(cidr.prefix_len()..=longest).contains(&block_length) {
                return Err(format!(
                    "{cidr} cannot be cut into blocks of /{block_length}; the node mask size must be {} to {longest}",
                    cidr.prefix_len()
                ));
            }
            Ok(Family { cidr, block_length })
        };
        let families = cidrs.split(',').map(family).collect::<Result<Vec<_>, String>>();
        let checked = families.and_then(|families| match families.as_slice() {
            [_] => Ok(families),
            [one, other] if one.cidr.addr().is_ipv4() != other.cidr.addr().is_ipv4() => {
                Ok(families)
            }
            _ => Err("give one range, or one IPv4 and one IPv6 range".into()),
        });
        checked.map(Self).map_err(|problem| Error::Settings(format!("the cluster CIDR: {problem}")))
    }
}
