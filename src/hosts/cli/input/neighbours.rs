//! Files that look like manifests, but that a chart or a kustomization next to them claims.

use std::collections::{HashMap, HashSet};
use std::env;
use std::path::{Path, PathBuf};

use super::{Input, decode, read_regular};
use crate::hosts::cli::render::{KUSTOMIZATIONS, joined};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::document::limits::LARGEST_OBJECT;
use crate::project::manifest::NonManifest;

/// The keys of a kustomization whose strings name files that are not manifests.
const LISTS_OF_INPUTS: [&str; 6] = [
    "configurations",
    "generators",
    "patches",
    "patchesStrategicMerge",
    "transformers",
    "validators",
];
/// The same, in an entry of one of its other keys.
const KEYS_OF_INPUTS: [&str; 6] =
    ["additionalValuesFiles", "env", "envs", "files", "path", "valuesFile"];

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
    let parents: Vec<PathBuf> = parents.into_iter().map(|path| joined(&here, path)).collect();
    let folders: HashSet<&Path> = parents.iter().flat_map(|path| path.ancestors()).collect();
    let (mut claimed, mut resources) = (HashMap::new(), HashSet::new());
    folders.iter().for_each(|folder| claim(folder, &mut claimed, &mut resources));
    if claimed.is_empty() {
        return;
    }
    for input in candidates {
        let path = joined(&here, &input.path);
        let claim = path.ancestors().find_map(|holder| claimed.get(holder).copied());
        let claim = claim
            .or_else(|| is_spare_patch(&path, &claimed).then_some(NonManifest::KustomizeInput));
        input.non_manifest =
            claim.filter(|&why| why != NonManifest::KustomizeInput || !resources.contains(&path));
    }
}

/// Scaffolds such as kubebuilder's leave patches beside a kustomization that does not list them yet.
fn is_spare_patch(path: &Path, claimed: &HashMap<PathBuf, NonManifest>) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folder = match path.parent() {
        Some(own) if own.ends_with("patches") => own.parent(),
        own => own.filter(|_| stem.rsplit(['-', '_', '.']).next() == Some("patch")),
    };
    folder.is_some_and(|it| KUSTOMIZATIONS.iter().any(|name| claimed.contains_key(&it.join(name))))
}

fn claim(
    folder: &Path,
    claimed: &mut HashMap<PathBuf, NonManifest>,
    resources: &mut HashSet<PathBuf>,
) {
    if folder.join("Chart.yaml").exists() {
        claimed.insert(folder.join("templates"), NonManifest::Template);
        claimed.insert(folder.join("values.yaml"), NonManifest::ToolConfiguration);
    }
    for file in KUSTOMIZATIONS.map(|name| folder.join(name)) {
        let Ok(bytes) = read_regular(&file, LARGEST_OBJECT) else { continue };
        let inputs = named_files(folder, &bytes, resources).into_iter().chain([file]);
        claimed.extend(inputs.map(|path| (path, NonManifest::KustomizeInput)));
    }
}

/// The patches and other inputs that the kustomization in `folder` names, apart from its resources.
pub(in crate::hosts::cli) fn kustomize_inputs(folder: &Path, bytes: &[u8]) -> Vec<PathBuf> {
    let mut resources = HashSet::new();
    let mut inputs = named_files(folder, bytes, &mut resources);
    inputs.retain(|path| !resources.contains(path));
    inputs
}

/// Gives its inputs, and adds its resources to the others.
fn named_files(folder: &Path, bytes: &[u8], resources: &mut HashSet<PathBuf>) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for kustomization in Object::from_manifest(&decode(bytes)).unwrap_or_default() {
        kustomization.0.root().visit_descendants(&mut |node| {
            let holders = std::iter::successors(Some(node), |node| node.parent());
            let keys = Vec::from_iter(holders.map(Cursor::entry_key).filter(|key| !key.is_empty()));
            // A generator's file may be written as `key=path`.
            let name = Path::new(node.text().rsplit('=').next().unwrap_or_default());
            match keys.as_slice() {
                _ if !super::has_manifest_extension(name) => {}
                ["resources" | "bases"] => _ = resources.insert(joined(folder, name)),
                [key] if LISTS_OF_INPUTS.contains(key) => inputs.push(joined(folder, name)),
                [_, "commonAnnotations" | "commonLabels"] => {}
                [key, _] if KEYS_OF_INPUTS.contains(key) => inputs.push(joined(folder, name)),
                _ => {}
            }
        });
    }
    inputs
}
