//! The core group. Volumes and claims are with `storage`, and Endpoints with `networking`.

pub(crate) mod cluster;
pub(crate) mod config;
pub(crate) mod pod;
pub(crate) mod service;
