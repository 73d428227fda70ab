//! What Flux and Argo CD add to a kustomization before they build it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::reading::{Level, patches_in};
use super::{KUSTOMIZATIONS, Overlay, kustomization_in};
use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::render::programs::{Programs, digest, run};
use crate::hosts::cli::render::repository::{Repository, relative};
use crate::project::rendered::{Edits, File, Origins, Part, Recipe};

/// Keys of a kustomization. A list is added to the one that is there, and a map merged into it.
#[derive(Default)]
pub(in crate::hosts::cli::render) struct Amendments(Map<String, Value>);

impl Amendments {
    /// What is empty changes nothing.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        if ![json!(null), json!(""), json!([]), json!({})].contains(&value) {
            self.0.insert(key.into(), value);
        }
    }

    /// Only what Flux passes on, so that no patch names a file.
    pub fn of_flux(spec: &Part) -> Self {
        let written = [spec.get("patches").items(), spec.get("patchesJson6902").items()].concat();
        let as_text = |patch: Part| {
            if patch.is_list() || patch.is_map() {
                patch.to_json().to_string()
            } else {
                patch.text().into()
            }
        };
        let merges = spec.get("patchesStrategicMerge").items().into_iter();
        let patches = (written.iter())
            .map(|it| json!({"patch": as_text(it.get("patch")), "target": it.get("target").to_json()}))
            .chain(merges.map(|patch| json!({"patch": as_text(patch)})));
        let mut all = Self::default();
        all.set("patches", Value::from_iter(patches));
        all.set("images", spec.get("images").to_json());
        all
    }

    fn merge_into(self, kustomization: &mut Map<String, Value>) {
        for (key, added) in self.0 {
            match (kustomization.entry(&key).or_insert(Value::Null), added) {
                (Value::Array(own), Value::Array(added)) => {
                    for item in added {
                        let is_same =
                            |it: &&mut Value| key == "images" && it.get("name") == item.get("name");
                        match (own.iter_mut().find(is_same), item) {
                            (Some(Value::Object(same)), Value::Object(item)) => same.extend(item),
                            (_, item) => own.push(item),
                        }
                    }
                }
                (Value::Object(own), Value::Object(added)) => own.extend(added),
                (own, added) => *own = added,
            }
        }
    }
}

impl Overlay {
    /// For a folder that has no kustomization.
    pub fn listing(
        repository: &Arc<Repository>,
        folder: &Path,
        paths: &[PathBuf],
        may_fetch: bool,
    ) -> Self {
        let mut overlay = Self::empty(repository, folder, may_fetch);
        let mut names = Vec::new();
        for path in paths {
            let name = Path::new(".").join(relative(folder, path)).to_string_lossy().into_owned();
            let read = repository.resolve(folder, &name).and_then(|real| {
                overlay.links.extend((real != *path).then(|| (path.clone(), real.clone())));
                overlay.add_resource(&real, 1)
            });
            overlay.note(read);
            names.push(name);
        }
        overlay.own_edits = overlay.edits.len();
        let [name, ..] = KUSTOMIZATIONS;
        overlay.rewritten.insert(folder.join(name), json!({"resources": names}));
        overlay
    }

    /// `spec` is where the amendments are written.
    pub fn amend(&mut self, spec: &Part, amendments: Amendments) {
        let ([name, ..], folder) = (KUSTOMIZATIONS, self.folder.clone());
        let path = kustomization_in(&folder).unwrap_or_else(|| folder.join(name));
        let origins = Origins { home: spec.spot(), recipe: Recipe::Embedded };
        let added = File::new(None, Value::Object(amendments.0.clone()).to_string(), Some(origins));
        let mut patches = patches_in(spec);
        let read =
            self.read_spec(&added.first_root(), Level { folder: &folder, file: &path, depth: 1 });
        patches.extend(read.into_iter().filter(|patch| patch.body.file.path.is_some()));
        self.edits.push(Edits { spec: spec.clone(), patches });
        if !amendments.0.is_empty() {
            let written = self.files.get(&path).map(|file| file.first_root().to_json());
            let rewritten = self.rewritten.entry(path).or_insert(written.unwrap_or_default());
            rewritten.as_object_mut().map(|all| amendments.merge_into(all)).unwrap_or_default();
        }
    }
}

/// A chart's output, through the patches and images of one of a HelmRelease's post-renderers.
pub(in crate::hosts::cli::render) fn post_render(
    programs: &Programs,
    output: &Arc<File>,
    spec: &Part,
) -> Attempt<(String, Recipe)> {
    let mut amendments = Amendments::of_flux(spec);
    amendments.set("resources", json!(["chart.yaml"]));
    let kustomization = Value::Object(amendments.0).to_string();
    let text = programs.output(digest((output.digest(), &kustomization)), || {
        let stage = programs.folder()?;
        fs::write(stage.path().join("chart.yaml"), &output.text)?;
        fs::write(stage.path().join("kustomization.yaml"), &kustomization)?;
        run(programs.kustomize().arg(stage.path()))
    });
    let is_of_hooks = |it: &Obstacle| {
        ["already registered id", "missing metadata.name"]
            .iter()
            .any(|sign| it.message.contains(sign))
    };
    let text = text.map_err(|it| match is_of_hooks(&it) {
        true => it.in_doubt("Flux may keep hooks and definitions from its post-renderers"),
        false => it,
    });
    let edits = Edits { spec: spec.clone(), patches: patches_in(spec) };
    let recipe = Recipe::manifests(vec![output.clone()], vec![edits], Vec::new());
    Ok((text.map_err(|obstacle| obstacle.at(spec.spot()))?, recipe))
}
