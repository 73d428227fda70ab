//! Looks for a kind's schema in each location, in their order.

use std::collections::BTreeSet;
use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;

use super::download::{Downloader, Network};
use super::location::{self, Edition, Location};
use super::{LARGEST_SCHEMA, Wanted};
use crate::hosts::cli::input;
use crate::server::catalog::{Address, SchemaFile, SchemaFiles};

type Text = Result<Option<Arc<String>>, String>;

pub(super) struct Files {
    pub locations: Vec<Location>,
    editions: Vec<Edition>,
    is_wanted: Box<Wanted>,
    downloader: Downloader,
    /// The downloads, and the files that references name.
    kept: FrozenMap<String, Box<OnceLock<Text>>>,
    /// Whether an offline run has found no schema of some kind.
    pub misses_offline: AtomicBool,
}

impl Files {
    pub fn new(
        locations: Vec<Location>,
        editions: Vec<Edition>,
        network: Network,
        is_wanted: Box<Wanted>,
    ) -> Self {
        let (downloader, kept, misses_offline) =
            (Downloader::new(network), FrozenMap::new(), AtomicBool::new(false));
        Self { locations, editions, is_wanted, downloader, kept, misses_offline }
    }

    /// Only then is it worth asking ahead.
    pub fn makes_requests(&self) -> bool {
        self.locations.iter().any(Location::is_remote) && !self.downloader.is_offline()
    }

    /// The local folders that do not exist, which is more likely a slip than an empty catalog.
    pub fn missing_folders(&self) -> BTreeSet<&str> {
        let local = self.locations.iter().filter(|it| !it.is_remote()).map(|it| it.root.as_str());
        local.filter(|root| !root.is_empty() && !Path::new(root).is_dir()).collect()
    }

    fn read_once(&self, address: &Address) -> Text {
        let key = [&*address.root, &address.rest].concat();
        let slot = self.kept.get(&key).unwrap_or_else(|| self.kept.insert(key, Box::default()));
        slot.get_or_init(|| self.read(address)).clone()
    }

    fn read(&self, address: &Address) -> Text {
        if location::is_url(&address.root) {
            let bytes = self.downloader.get(address).map_err(|why| format!("{address}: {why}"))?;
            return Ok(bytes.map(text));
        }
        let path = address.to_string();
        match std::fs::metadata(&path).map_err(|error| (error.kind(), error)) {
            Err((NotFound | NotADirectory | InvalidFilename, _)) => Ok(None),
            Err((_, error)) => Err(format!("{path}: {error}")),
            Ok(_) => input::read_regular(path.as_ref(), LARGEST_SCHEMA)
                .map(|bytes| Some(text(bytes)))
                .map_err(|error| error.to_string()),
        }
    }
}

/// Most schemas are large and plain, and are not copied.
fn text(bytes: Vec<u8>) -> Arc<String> {
    Arc::new(match String::from_utf8(bytes) {
        Ok(plain) if !plain.starts_with('\u{feff}') => plain,
        Ok(marked) => input::decode(marked.as_bytes()).into(),
        Err(other) => input::decode(other.as_bytes()).into(),
    })
}

impl SchemaFiles for Files {
    fn find(&self, api_version: &str, kind: &str) -> Result<Option<SchemaFile>, String> {
        let mut was_offline = false;
        for location in self.locations.iter().filter(|_| (self.is_wanted)(api_version, kind)) {
            for address in location.addresses(api_version, kind, &self.editions) {
                let is_remote = location.is_remote();
                let text = if is_remote { self.read_once(&address) } else { self.read(&address) };
                if let Some(text) = text? {
                    return Ok(Some(SchemaFile { address, text }));
                }
                was_offline |= is_remote && self.downloader.is_offline();
            }
        }
        self.misses_offline.fetch_or(was_offline, Relaxed);
        Ok(None)
    }

    fn follow(&self, from: &Address, reference: &str) -> Result<Option<SchemaFile>, String> {
        let Some(address) = location::resolve(from, reference) else { return Ok(None) };
        match self.read_once(&address)? {
            Some(text) => Ok(Some(SchemaFile { address, text })),
            None => Err(format!("refers to {address}, which is not found")),
        }
    }
}
