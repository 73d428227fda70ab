//! `-schema-location` and `-cache`.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::flags::{Flags, names_kind};
use super::go_error;
use crate::hosts::cli::schemas::{
    Cache, Edition, Location, Network, Schemas, Search, USUAL_TIMEOUT_SECONDS,
};
use crate::model::schema::Resource;
use crate::project::{Identity, Status, Verdict};
use crate::server::Settings;
use crate::server::catalog::OtherFields;

pub(super) struct Registries {
    pub schemas: Schemas,
    /// Without `default` among the locations, a built-in kind needs a schema like any other.
    asks_for_built_in: bool,
}

/// The error is a line in kubeconform's form.
pub(super) fn locations(flags: &Flags) -> Result<Vec<Location>, String> {
    if let Some(folder) = cache_folder(flags) {
        let is_folder = |found: std::fs::Metadata| {
            found.is_dir().then_some(()).ok_or(io::ErrorKind::NotADirectory.into())
        };
        folder.metadata().and_then(is_folder).map_err(|error| {
            let cause = go_error("stat", folder, &error);
            format!("failed opening cache folder {}: {cause}", folder.display())
        })?;
    }
    let locations = flags.schema_location.iter().map(|written| Location::parse(written));
    let locations: Result<_, _> = locations.collect();
    locations.map_err(|why| format!("failed initialising schema location registry: {why}"))
}

pub(super) fn lacks_default(locations: &[Location]) -> bool {
    !locations.is_empty() && !locations.iter().any(Location::is_built_in)
}

fn cache_folder(flags: &Flags) -> Option<&Path> {
    flags.cache.as_deref().filter(|folder| !folder.is_empty()).map(Path::new)
}

impl Registries {
    pub fn open(flags: &Flags, locations: Vec<Location>, settings: &mut Settings) -> Self {
        let asks_for_built_in = lacks_default(&locations) && !flags.ignore_missing_schemas;
        let release = match flags.kubernetes_version.as_str() {
            "master" => "master".into(),
            release => format!("v{release}"),
        };
        let cache = |folder: &Path| Cache { folder: folder.into(), lifetime: Duration::MAX };
        let unwanted = [&*flags.skip, &flags.reject].join(",");
        let search = Search {
            locations,
            editions: vec![Edition { release, is_strict: flags.strict }],
            network: Network {
                cache: cache_folder(flags).map(cache),
                is_offline: false,
                timeout: Duration::from_secs(USUAL_TIMEOUT_SECONDS),
                trusts_any_certificate: flags.insecure_skip_tls_verify,
            },
            other_fields: if flags.strict { OtherFields::Unknown } else { OtherFields::Forbidden },
            is_wanted: Box::new(move |api_version, kind| !names_kind(&unwanted, api_version, kind)),
        };
        Self { schemas: search.open(settings), asks_for_built_in }
    }

    /// Why the object's schema is at fault, in a way that `-ignore-missing-schemas` does not excuse.
    pub fn failure(&self, verdict: &Verdict, object: &Identity) -> Option<String> {
        let Identity { api_version, kind, .. } = object;
        if self.asks_for_built_in && Resource::find(api_version, kind).is_some() {
            return match self.schemas.has(api_version, kind) {
                Ok(true) => None,
                Ok(false) => Some(format!("could not find schema for {kind}")),
                Err(why) => Some(why.into()),
            };
        }
        let failure = || self.schemas.failure(api_version, kind).map(String::from);
        (verdict.status == Status::Unchecked).then(failure).flatten()
    }
}
