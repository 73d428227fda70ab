//! Where the API server reaches a Node's kubelet, for logs, exec and port forwarding.

use std::fmt;

use serde::Serialize;

use super::step::some_of;
use super::{Failure, Stored};
use crate::model::generated::views::core_v1::Node;
use crate::model::wording::listed;

pub(crate) const ADDRESS_TYPES: [&str; 5] =
    ["Hostname", "InternalDNS", "InternalIP", "ExternalDNS", "ExternalIP"];

/// The API server's flags. The default is the server's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preferences {
    /// `--kubelet-preferred-address-types`, best first.
    pub address_types: Vec<String>,
    /// `--kubelet-port`, for a Node that reports none.
    pub port: u16,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { address_types: ADDRESS_TYPES.map(String::from).into(), port: 10250 }
    }
}

/// Displayed as `host:port`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Endpoint {
    /// A host name or an IP address.
    pub address: String,
    /// Such as `InternalIP`.
    pub address_type: String,
    /// The Node's own, or the preferred one.
    pub port: i64,
}

/// The first address of the first preferred type that the Node has.
///
/// # Errors
/// If it has none of them. The server does not fall back on the Node's name.
pub fn endpoint(node: &Stored, preferences: &Preferences) -> Result<Endpoint, Failure> {
    let status = node.view::<Node>().status();
    let (addresses, wanted) = (status.addresses(), &preferences.address_types);
    let of_type = |name: &String| addresses.iter().find(|it| it.type_() == name.as_str());
    let Some(found) = wanted.iter().find_map(of_type) else {
        let own = match some_of(addresses.iter().map(|it| it.type_().get())) {
            none if none.is_empty() => "status.addresses is empty".into(),
            types => format!("it has only {types}"),
        };
        return Err(Failure(format!(
            "the server cannot reach its kubelet, so logs and exec fail: no address is of a preferred type ({}); {own}",
            listed(wanted, "or")
        )));
    };
    let own_port = status.daemon_endpoints().kubelet_endpoint().port().get();
    Ok(Endpoint {
        address: found.address().get().into(),
        address_type: found.type_().get().into(),
        port: if own_port > 0 { own_port } else { preferences.port.into() },
    })
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { address, port, .. } = self;
        if address.contains(':') {
            write!(out, "[{address}]:{port}")
        } else {
            write!(out, "{address}:{port}")
        }
    }
}
