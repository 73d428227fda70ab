//! The Kubernetes API server's verdict, without the API server.
//!
//! [`review`] takes one request through a server's stages, and [`admit`] is its short form. With the
//! feature `yaml`, `Project::check` takes manifests from text to findings with lines and columns.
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

// The layers, each of which uses only those before it. `tests/layers.rs` holds them to that.
mod model;

mod diagnostic;

mod cel;

mod server;

#[cfg(feature = "yaml")]
mod project;

#[cfg(feature = "rehearse")]
pub mod rehearse;

#[doc(hidden)]
pub mod hosts;

#[cfg(all(test, feature = "cli"))]
#[path = "../tests/properties/mod.rs"]
mod properties;

pub use diagnostic::{Code, Finding, Reason, Related, Report, Severity};
pub use model::{Error, Object};
#[cfg(feature = "yaml")]
pub use project::{
    Apply, Change, Diagnostic, Identity, Mutation, NonManifest, Project, Source, Status, Verdict,
};
pub use server::rules::{IpFamily, validate_service_ip_family};
pub use server::{
    Collection, Context, Lookup, Objects, OtherObject, Request, Review, Settings, admit, review,
};
