//! The Kubernetes API server's verdict, without the API server.
//!
//! ```
//! use kubeverdict::{Object, Request, Settings, admit};
//!
//! let settings = Settings::from_json(r#"{"kubernetesVersion": "1.34"}"#)?;
//! let service = Object::from_json(
//!     r#"{"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"},
//!         "spec": {"type": "NodePort", "ports": [{"port": 80, "nodePort": 80}]}}"#,
//! )?;
//! let report = admit(&settings, Request::create(service));
//! assert!(!report.allowed);
//! assert_eq!(report.errors[0].field, "spec.ports[0].nodePort");
//! # Ok::<(), kubeverdict::Error>(())
//! ```

#![warn(missing_docs)]
// A build without the command line uses only part of the core. The full build finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
// In the policy, a panic denies a valid request.
#![cfg_attr(
    not(test),
    deny(
        clippy::expect_used,
        clippy::indexing_slicing,
        clippy::panic,
        clippy::string_slice,
        clippy::unreachable,
        clippy::unwrap_used
    )
)]

mod admit;
#[cfg(feature = "yaml")]
mod apply;
mod check;
mod cluster;
mod custom;
mod document;
mod error;
mod fleet;
mod formats;
mod generated;
#[doc(hidden)]
pub mod hosts;
#[cfg(feature = "yaml")]
mod manifest;
#[cfg(all(test, feature = "cli"))]
#[path = "../tests/properties/mod.rs"]
mod properties;
#[cfg(feature = "rehearse")]
pub mod rehearse;
mod report;
mod request;
mod rules;
mod schema;
mod secrecy;
mod view;
mod wording;
mod work;

pub use cluster::Settings;
pub use error::Error;
pub use fleet::admit;
pub use report::{Finding, Reason, Report};
pub use request::{Object, Request};
pub use rules::{IpFamily, validate_service_ip_family};
