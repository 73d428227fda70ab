//! Flux's Kustomizations, as kustomize-controller builds them.

mod release;
mod sources;

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
pub(super) use release::release;
use serde_json::{Value, json};

use super::kustomize::{Amendments, Overlay, kustomization_in};
use super::obstacle::{Attempt, Obstacle};
use super::scene::{Place, Scene};
use super::unit::{Build, Unit};
use crate::project::Apply;
use crate::project::manifest::unknown::is_encrypted;
use crate::project::rendered::{Part, Variables};

/// What source-controller leaves out of every artifact.
const ALWAYS_IGNORED: [&str; 12] = [
    ".github/",
    ".circleci/",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    ".goreleaser.yml",
    ".sops.yaml",
    ".flux.yaml",
];

pub(super) fn kustomization(scene: &Scene, object: &Part) -> Unit {
    let spec = object.get("spec");
    let source = sources::Reference::of(object, &spec.get("sourceRef"));
    let at_path = |obstacle: Obstacle| match spec.get("path").is_present() {
        true => obstacle.at(spec.get("path").spot()),
        false => obstacle,
    };
    let place = source.locate(scene, &spec.text_at("path")).map_err(at_path);
    let doubt = place.as_ref().ok().and_then(|place| place.doubt);
    let ignored = source.object(scene).map(|it| it.text_at("spec.ignore")).unwrap_or_default();
    let build = place.and_then(|place| overlay(scene, &spec, &place, &ignored).map_err(at_path));
    let mut unit = scene.unit(object, &cluster(object), "", build);
    (unit.doubt, unit.apply) = (doubt, Some(Apply::Flux));
    unit.options.forces = spec.get("force").is_true();
    unit
}

/// Empty for the one that Flux itself runs in.
fn cluster(object: &Part) -> String {
    let own = object.at("spec.kubeConfig");
    if own.is_present() { own.to_json().to_string() } else { String::new() }
}

fn overlay(scene: &Scene, spec: &Part, place: &Place, ignored: &str) -> Attempt<Build> {
    let Place { repository, path: folder, .. } = place;
    let mut overlay = match kustomization_in(folder) {
        _ if !folder.is_dir() => return Err(Obstacle::broken("the path must be a folder")),
        Some(_) => Overlay::read(repository, folder, scene.may_fetch()),
        None => {
            Overlay::listing(repository, folder, &manifests(place, ignored)?, scene.may_fetch())
        }
    };
    let mut amendments = Amendments::of_flux(spec);
    for (key, own) in [
        ("namespace", "targetNamespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
    ] {
        amendments.set(key, spec.text_at(own));
    }
    let is_kept = |it: &Part| {
        !spec.get("ignoreMissingComponents").is_true()
            || repository.resolve(folder, it.text()).is_ok()
    };
    let components = spec.get("components").items().into_iter().filter(is_kept);
    amendments.set("components", Value::from_iter(components.map(|it| it.to_json())));
    let labels = Some(spec.at("commonMetadata.labels")).filter(Part::is_present);
    amendments.set("labels", labels.map(|labels| json!([{"pairs": labels.to_json()}])));
    overlay.amend(spec, amendments);
    Ok(Build::Kustomize(Box::new(overlay)))
}

/// What Flux lists in the kustomization that it generates: each YAML file, and each folder that has its own.
fn manifests(
    Place { repository, path: folder, .. }: &Place,
    ignored: &str,
) -> Attempt<Vec<PathBuf>> {
    let patterns = |folder: &Path, lines: &mut dyn Iterator<Item = &str>| {
        let mut patterns = GitignoreBuilder::new(folder);
        lines.for_each(|line| _ = patterns.add_line(None, line));
        patterns.build().unwrap_or_else(|_| Gitignore::empty())
    };
    let own = |folder: &Path| {
        let text = repository.read(&folder.join(".sourceignore")).ok()?;
        Some(patterns(folder, &mut text.lines()))
    };
    let mut rules = vec![patterns(&repository.root, &mut ALWAYS_IGNORED.into_iter())];
    let above =
        Vec::from_iter(folder.ancestors().take_while(|it| it.starts_with(&repository.root)));
    rules.extend(above.into_iter().rev().filter_map(own));
    let (last, mut folders) = (patterns(&repository.root, &mut ignored.lines()), Vec::new());
    let files = repository.walk(folder, &mut |path, is_folder| {
        let nearest =
            [&last].into_iter().chain(rules.iter().rev()).filter(|it| path.starts_with(it.path()));
        let mut matches = nearest.map(|it| it.matched_path_or_any_parents(path, is_folder));
        let is_ignored = matches.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore());
        drop(matches);
        if !is_folder {
            return !is_ignored && path.extension().is_some_and(|it| it == "yaml" || it == "yml");
        }
        let has_own = kustomization_in(path).is_some();
        folders.extend((has_own && !is_ignored).then(|| path.to_path_buf()));
        rules.extend(own(path));
        !has_own && !path.is_symlink()
    })?;
    let mut all = [files, folders].concat();
    all.sort();
    Ok(all)
}

/// The ConfigMaps and Secrets that a Kustomization takes variables from.
pub(super) fn variable_sources(unit: &Unit) -> Vec<Part> {
    unit.declarer.iter().flat_map(|it| it.at("spec.postBuild.substituteFrom").items()).collect()
}

/// None if nothing is substituted. The values of a Secret are never taken, so that none can be shown.
pub(super) fn variables(scene: &Scene, unit: &Unit) -> Option<Variables> {
    let Some(object) = &unit.declarer else {
        let may_be_meant =
            matches!(unit.build, Ok(Build::Kustomize(_))) && scene.survey.has_variables();
        return may_be_meant.then(|| Variables {
            is_partial: true,
            is_guessed: true,
            ..Variables::default()
        });
    };
    let object = Some(object).filter(|_| unit.apply == Some(Apply::Flux))?;
    let (is_partial, is_guessed) =
        (scene.survey.injects_variables, !object.at("spec.postBuild").is_present());
    let mut variables = Variables { is_partial, is_guessed, ..Variables::default() };
    for source in variable_sources(unit) {
        let kind = source.text_at("kind");
        let Some(found) =
            scene.find(&kind, &object.text_at("metadata.namespace"), &source.text_at("name"))
        else {
            variables.is_partial = true;
            continue;
        };
        for entry in [found.get("data").children(), found.get("stringData").children()].concat() {
            let is_final = found.file.origins.is_some() || !entry.text().contains("${");
            let is_known = kind == "ConfigMap" && is_final && !is_encrypted(entry.text());
            variables
                .set
                .insert(entry.key().into(), is_known.then(|| entry.scalar().replace('\n', "")));
        }
    }
    for entry in object.at("spec.postBuild.substitute").children() {
        let value = Some(entry.scalar().replace('\n', "")).filter(|it| !is_encrypted(it));
        variables.set.insert(entry.key().into(), value);
    }
    let is_always = object.text_at("spec.postBuild.substituteStrategy") == "Always";
    (variables.is_partial || !variables.set.is_empty() || is_always).then_some(variables)
}
