//! Files that look like manifests, but that a chart or a kustomization next to them claims.

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Component, Path, PathBuf};

use super::{Input, decode, read_regular};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::document::limits::LARGEST_OBJECT;
use crate::project::manifest::NonManifest;

const KUSTOMIZATIONS: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// The keys of a kustomization whose files are whole manifests.
const MANIFEST_KEYS: [&str; 4] = ["resources", "bases", "components", "crds"];

pub(super) fn mark_non_manifests(inputs: &mut [Input]) {
    let candidates: Vec<&mut Input> = inputs
        .iter_mut()
        .filter(|input| input.skips_others && input.non_manifest.is_none())
        .collect();
    if candidates.is_empty() {
        return;
    }
    let here = env::current_dir().unwrap_or_default();
    let mut parents: Vec<&Path> =
        candidates.iter().filter_map(|input| input.path.parent()).collect();
    parents.dedup();
    let parents: Vec<PathBuf> = parents.into_iter().map(|path| resolve(&here, path)).collect();
    let folders: HashSet<&Path> = parents.iter().flat_map(|path| path.ancestors()).collect();
    let mut claimed = HashMap::new();
    folders.iter().for_each(|folder| claim(folder, &mut claimed));
    if claimed.is_empty() {
        return;
    }
    for input in candidates {
        let path = resolve(&here, &input.path);
        input.non_manifest = path.ancestors().find_map(|holder| claimed.get(holder).copied());
    }
}

fn claim(folder: &Path, claimed: &mut HashMap<PathBuf, NonManifest>) {
    if folder.join("Chart.yaml").exists() {
        claimed.insert(folder.join("templates"), NonManifest::Template);
        claimed.insert(folder.join("values.yaml"), NonManifest::ToolConfiguration);
    }
    for file in KUSTOMIZATIONS.map(|name| folder.join(name)) {
        let Ok(bytes) = read_regular(&file, LARGEST_OBJECT) else { continue };
        let mut claim_named = |node: Cursor| {
            // A generator's file may be written as `key=path`.
            let path = Path::new(node.text().rsplit('=').next().unwrap_or_default());
            if super::has_manifest_extension(path) {
                claimed.insert(resolve(folder, path), NonManifest::KustomizeInput);
            }
        };
        for kustomization in Object::from_manifest(&decode(&bytes)).unwrap_or_default() {
            let entries = kustomization.0.root().children();
            for entry in entries.filter(|entry| !MANIFEST_KEYS.contains(&entry.entry_key())) {
                entry.visit_descendants(&mut claim_named);
            }
        }
        claimed.insert(file, NonManifest::KustomizeInput);
    }
}

/// By the names alone, so that both sides agree however links are laid.
fn resolve(folder: &Path, path: &Path) -> PathBuf {
    let mut resolved = folder.to_path_buf();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            part => resolved.push(part),
        }
    }
    resolved
}
