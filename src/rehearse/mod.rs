//! What the cluster does after the server says yes. `docs/rehearse.md` says what is modelled.
//!
//! A [`Rehearsal`] plays a [`Plan`] against a snapshot. Each part also works alone, on [`Stored`]
//! objects: [`services`], [`scheduling`], [`eviction`], [`node_ranges`], [`kubelet`] and
//! [`mirroring`]. None does any I/O, and the same input always gives the same answer.
//!
//! ```
//! use kubeverdict::rehearse::{Plan, Rehearsal};
//! use kubeverdict::{Object, Settings};
//!
//! let service = |name: &str| {
//!     Object::from_json(&format!(
//!         r#"{{"apiVersion": "v1", "kind": "Service", "metadata": {{"name": "{name}"}},
//!             "spec": {{"type": "NodePort", "ports": [{{"port": 80, "nodePort": 30080}}]}}}}"#
//!     ))
//! };
//! let mut plan = Plan::default();
//! plan.manifests.push(service("second")?);
//! let mut rehearsal = Rehearsal::new(&Settings::default(), plan);
//! rehearsal.observe(service("first")?)?;
//! let steps = rehearsal.play();
//! assert!(!steps[0].ok);
//! assert!(steps[0].errors[0].contains("Service default/first"));
//! # Ok::<(), kubeverdict::Error>(())
//! ```

pub mod eviction;
mod inventory;
pub mod kubelet;
#[cfg(feature = "cli")]
pub(crate) mod manifests;
pub mod mirroring;
pub mod node_ranges;
mod play;
pub mod scheduling;
mod selector;
pub mod services;
mod step;
mod stored;
mod work;

pub use inventory::Inventory;
pub use play::{Plan, Rehearsal};
#[cfg(feature = "cli")]
pub(crate) use step::counted;
pub use step::{Action, Failure, Step};
pub use stored::Stored;
