//! Downloaded schemas on disk. A file is named as in kubeconform's cache, so that the two can share one.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use etcetera::BaseStrategy;
use ring::digest::{SHA256, digest};

use super::LARGEST_SCHEMA;
use crate::hosts::cli::{about, input};

pub(in crate::hosts::cli) struct Cache {
    pub folder: PathBuf,
    /// After this, a schema is downloaded again.
    pub lifetime: Duration,
}

/// In the user's folder for caches.
pub(super) fn usual_folder() -> Option<PathBuf> {
    let caches = etcetera::choose_base_strategy().ok()?.cache_dir();
    Some(caches.join("kubeverdict").join("schemas-v1"))
}

impl Cache {
    fn path(&self, url: &str) -> PathBuf {
        let hash = digest(&SHA256, url.as_bytes());
        self.folder.join(String::from_iter(hash.as_ref().iter().map(|it| format!("{it:02x}"))))
    }

    /// None also for a file that is too old or damaged.
    pub(super) fn get(&self, url: &str) -> Option<Vec<u8>> {
        let path = self.path(url);
        let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
        let bytes = (age < self.lifetime).then(|| input::read_regular(&path, LARGEST_SCHEMA))?;
        bytes.ok().filter(|bytes| is_json(bytes))
    }

    /// Another run sees the whole file or none. An error page is not kept.
    pub(super) fn put(&self, url: &str, schema: Option<&[u8]>) -> io::Result<()> {
        let path = self.path(url);
        let written = match schema {
            Some(bytes) if is_json(bytes) => std::fs::create_dir_all(&self.folder).and_then(|()| {
                let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
                file.write_all(bytes)?;
                file.persist(path).map(drop).map_err(|failure| failure.error)
            }),
            None if path.exists() => std::fs::remove_file(path),
            _ => Ok(()),
        };
        written.map_err(|error| about(&self.folder, error))
    }
}

fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(&input::decode(bytes)).is_ok()
}
