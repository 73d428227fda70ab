//! `--schema-location`: catalogs of JSON schemas, on disk and on the network.

mod cache;
mod download;
mod files;
mod location;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(super) use cache::Cache;
pub(super) use download::Network;
use files::Files;
pub(super) use location::{Edition, Location};
use rayon::prelude::*;

use super::input::{self, Input};
use super::tell;
use crate::model::schema::{Resource, group_of};
use crate::server::catalog::{Catalog, OtherFields, SchemaFiles};
use crate::server::{Settings, is_for_a_program};

const LARGEST_SCHEMA: usize = 32 << 20;
const REQUESTS_AT_ONCE: usize = 16;
const MOST_FAILURES_TOLD: usize = 10;
const CACHE_LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
pub(super) const USUAL_TIMEOUT_SECONDS: u64 = 30;

/// Whether to look for the schema of this `apiVersion` and kind.
type Wanted = dyn Fn(&str, &str) -> bool + Send + Sync;

#[derive(clap::Args)]
#[command(next_help_heading = "Custom resources without a definition")]
pub(super) struct SchemaFlags {
    /// JSON schemas: crds-catalog for datreeio/CRDs-catalog, or a folder, URL or template as in kubeconform
    #[arg(long, value_name = "TEMPLATE")]
    schema_location: Vec<String>,
    /// Where downloaded schemas are kept for a day [default: in the user's cache folder]
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    schema_cache: Option<PathBuf>,
    /// For the download of one schema, with its retries
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_TIMEOUT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    schema_timeout: u64,
    /// Downloads no schema, and takes the cached ones whatever their age
    #[arg(long)]
    offline: bool,
}

impl SchemaFlags {
    /// Makes `settings` consult the locations. Nothing is read yet. `asked` are the releases as
    /// they were written, with any patch number.
    pub fn open(&self, settings: &mut Settings, asked: &[String]) -> std::io::Result<Schemas> {
        let parse =
            |it: &String| Location::parse(it).map_err(|why| format!("--schema-location: {why}"));
        let locations: Result<Vec<_>, _> = self.schema_location.iter().map(parse).collect();
        let lifetime = if self.offline { Duration::MAX } else { CACHE_LIFETIME };
        let folder = self.schema_cache.clone().or_else(cache::usual_folder);
        let network = Network {
            cache: folder.map(|folder| Cache { folder, lifetime }),
            is_offline: self.offline,
            timeout: Duration::from_secs(self.schema_timeout),
            trusts_any_certificate: false,
        };
        let minor = format!("{}.", settings.cluster.release);
        let patches = asked.iter().filter_map(|it| it.trim_start_matches('v').strip_prefix(&minor));
        let patches = patches.filter_map(|patch| patch.parse().ok()).chain([0u32]);
        let releases = patches.map(|patch| format!("v{minor}{patch}")).chain(["master".into()]);
        let both =
            |it: String| [true, false].map(|is_strict| Edition { release: it.clone(), is_strict });
        let search = Search {
            locations: locations.map_err(std::io::Error::other)?,
            editions: releases.flat_map(both).collect(),
            network,
            other_fields: OtherFields::MayBeNewer,
            // The advice that no cluster serves such a file says more than its schema would.
            is_wanted: Box::new(|api_version, _| !is_for_a_program(group_of(api_version))),
        };
        let schemas = search.open(settings);
        for folder in schemas.0.iter().flat_map(|(files, _)| files.missing_folders()) {
            tell(format_args!("--schema-location: there is no folder {folder}"));
        }
        Ok(schemas)
    }
}

/// Where and how schemas are looked for.
pub(super) struct Search {
    pub locations: Vec<Location>,
    pub editions: Vec<Edition>,
    pub network: Network,
    pub other_fields: OtherFields,
    pub is_wanted: Box<Wanted>,
}

impl Search {
    pub fn open(self, settings: &mut Settings) -> Schemas {
        if self.locations.iter().all(Location::is_built_in) {
            return Schemas(None);
        }
        let files = Files::new(self.locations, self.editions, self.network, self.is_wanted);
        let files = Arc::new(files);
        let catalog = Catalog::new(files.clone(), self.other_fields);
        settings.consult(&catalog);
        Schemas(Some((files, catalog)))
    }
}

/// The catalogs of a run, if it has any.
pub(super) struct Schemas(Option<(Arc<Files>, Arc<Catalog>)>);

impl Schemas {
    /// Downloads side by side what checking `inputs` would wait for one by one. A failure counts
    /// only once an object needs that schema.
    pub fn download_ahead(&self, settings: &Settings, inputs: &[Input]) {
        let Some((files, _)) = self.0.as_ref().filter(|it| it.0.makes_requests()) else { return };
        let kinds = undefined_kinds(settings, inputs);
        let threads = kinds.len().min(REQUESTS_AT_ONCE);
        let queue = Mutex::new(kinds.iter());
        let next = || queue.lock().ok()?.next();
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope
                    .spawn(|| std::iter::from_fn(next).for_each(|it| _ = files.find(&it.0, &it.1)));
            }
        });
    }

    /// Whether some location has a schema of this kind.
    pub fn has(&self, api_version: &str, kind: &str) -> Result<bool, &str> {
        self.0.as_ref().map_or(Ok(false), |(_, catalog)| catalog.has(api_version, kind))
    }

    pub fn failure(&self, api_version: &str, kind: &str) -> Option<&str> {
        self.0.as_ref()?.1.failure(api_version, kind)
    }

    /// Tells why the schemas that objects needed could not be had. False if there were such.
    pub fn finish(&self) -> bool {
        let Some((files, catalog)) = &self.0 else { return true };
        if files.misses_offline.load(Relaxed) {
            tell("--offline: the kinds whose schema is not in the cache are unchecked");
        }
        let failures = catalog.failures();
        failures.iter().take(MOST_FAILURES_TOLD).for_each(tell);
        if let more @ 1.. = failures.len().saturating_sub(MOST_FAILURES_TOLD) {
            tell(format_args!("and {more} more schemas failed"));
        }
        failures.is_empty()
    }
}

/// Whether this value of `--schema-location` can make a request.
pub(super) fn reaches_network(location: &str) -> bool {
    Location::parse(location).is_ok_and(|location| location.is_remote())
}

/// The way out of unchecked kinds.
pub(super) fn hint(settings: &Settings) -> String {
    let catalog =
        format!(", or download their schemas with --schema-location {}", location::SHORT_NAME);
    let is_news = settings.definitions.catalog.is_none();
    format!("give the definitions with --crds{}", if is_news { &catalog } else { "" })
}

/// The `apiVersion` and kind of the custom resources that neither the settings nor the inputs define.
fn undefined_kinds(settings: &Settings, inputs: &[Input]) -> Vec<(String, String)> {
    let of_input = |input| {
        let (mut used, mut defined) = (BTreeSet::new(), Vec::new());
        // What cannot be read is reported when it is checked.
        _ = input::each_source(std::slice::from_ref(input), &mut |source| {
            source.each_object(&mut |object, _| match (object.api_version(), object.kind()) {
                (_, "CustomResourceDefinition") => defined.push(
                    [&["spec", "group"][..], &["spec", "names", "kind"]]
                        .map(|path| object.text_at(path).to_owned()),
                ),
                (version, kind) => _ = used.insert((version.to_owned(), kind.to_owned())),
            });
            Ok(())
        });
        (used, defined)
    };
    let (used, defined): (Vec<_>, Vec<_>) = inputs.par_iter().map(of_input).unzip();
    let defined = defined.iter().flatten().map(|[group, kind]| (group.as_str(), kind.as_str()));
    let defined: BTreeSet<_> = defined.chain(settings.definitions.kinds()).collect();
    let is_undefined = |(version, kind): &(String, String)| {
        !defined.contains(&(group_of(version), kind))
            && Resource::explain_unserved(version, kind, &settings.cluster).is_none()
    };
    BTreeSet::from_iter(used.into_iter().flatten()).into_iter().filter(is_undefined).collect()
}
