//! The Applications that an ApplicationSet generates from lists, folders and files.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde_json::{Value, json};

use super::template::{Template, normalized};
use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::render::repository::Repository;
use crate::hosts::cli::render::scene::{Scene, TAKEN_FOR_THIS_ONE};
use crate::hosts::cli::render::unit::Unit;
use crate::model::wording::quoted;
use crate::project::rendered::{Edits, File, Origins, Part, Patch, Recipe};

const MOST_APPLICATIONS: usize = 10_000;

pub(in crate::hosts::cli::render) fn application_set(scene: &Scene, set: &Part) -> Vec<Unit> {
    let template = Template { is_go: set.at("spec.goTemplate").is_true() };
    let mut units = Vec::new();
    for (number, generator) in set.at("spec.generators").items().iter().enumerate() {
        let generated = parameters(scene, template, generator, 0).and_then(|all| {
            all.iter().map(|parameters| application(set, template, generator, parameters)).collect()
        });
        let applications: Vec<Part> = generated.unwrap_or_else(|obstacle| {
            let suffix = format!(", generator {}", number + 1);
            units.push(scene.unit(set, "", &suffix, Err(obstacle.at(generator.spot()))));
            Vec::new()
        });
        units.extend(applications.iter().flat_map(|it| super::application(scene, it)));
    }
    units
}

/// An output of its own, which leads back to the template.
fn application(
    set: &Part,
    template: Template,
    generator: &Part,
    parameters: &Value,
) -> Attempt<Part> {
    if set.at("spec.templatePatch").is_present() {
        return Err(Obstacle::unknown("a templatePatch is not rendered"));
    }
    let mut written = set.at("spec.template").to_json();
    let own =
        generator.children().into_iter().map(|it| it.get("template")).filter(Part::is_present);
    own.for_each(|own| merge(&mut written, own.to_json()));
    let mut object = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"});
    merge(&mut object, template.fill(&written, parameters)?);
    merge(&mut object, json!({"metadata": {"namespace": set.text_at("metadata.namespace")}}));
    let patches = vec![Patch { body: set.at("spec.template"), target: generator.clone() }];
    let recipe =
        Recipe::manifests(Vec::new(), vec![Edits { spec: generator.clone(), patches }], Vec::new());
    let origins = Origins { home: set.at("spec.template").spot(), recipe };
    Ok(File::new(None, format!("{object:#}"), Some(origins)).first_root())
}

/// What is empty in `above` leaves `below` as it is.
fn merge(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            above
                .into_iter()
                .for_each(|(key, value)| merge(below.entry(key).or_insert(Value::Null), value));
        }
        (below, above) if below.is_null() || !above.is_null() && above != "" => *below = above,
        _ => {}
    }
}

fn parameters(
    scene: &Scene,
    template: Template,
    generator: &Part,
    depth: usize,
) -> Attempt<Vec<Value>> {
    let kind = generator.children().into_iter().find(|it| it.key() != "selector");
    let kind = kind.unwrap_or_else(|| generator.missing());
    let mut all = match kind.key() {
        "list" if !kind.get("elementsYaml").is_present() => {
            kind.get("elements").items().iter().map(Part::to_json).collect()
        }
        "git" => from_git(scene, template, &kind)?,
        "matrix" if depth < 2 => matrix(scene, template, &kind, depth)?,
        other => {
            return Err(Obstacle::unknown(format!(
                "the generator {} is not rendered",
                quoted(other)
            )));
        }
    };
    if generator.at("selector.matchExpressions").is_present() {
        return Err(Obstacle::unknown("a generator's matchExpressions are not rendered"));
    }
    let labels = generator.at("selector.matchLabels").children();
    all.retain(|own| {
        labels
            .iter()
            .all(|label| template.look_up(label.key(), own).is_some_and(|it| it == label.scalar()))
    });
    Ok(all)
}

fn matrix(scene: &Scene, template: Template, matrix: &Part, depth: usize) -> Attempt<Vec<Value>> {
    let (generators, mut all) = (matrix.get("generators"), Vec::new());
    for first in parameters(scene, template, &generators.item(0), depth + 1)? {
        let second = template.fill(&generators.item(1).to_json(), &first)?;
        let second = File::new(None, second.to_string(), None).first_root();
        for mut both in parameters(scene, template, &second, depth + 1)? {
            merge(&mut both, first.clone());
            all.push(both);
        }
        if all.len() > MOST_APPLICATIONS {
            return Err(Obstacle::unknown(format!(
                "it generates past the limit of {MOST_APPLICATIONS} applications"
            )));
        }
    }
    Ok(all)
}

fn from_git(scene: &Scene, template: Template, git: &Part) -> Attempt<Vec<Value>> {
    let address = git.text_at("repoURL");
    let is_own = scene.is_own(&address);
    let repository = match is_own {
        Some(false) => scene.cloned(&address, &git.text_at("revision"), "")?.repository,
        _ => scene.survey.repository.clone(),
    };
    let mut all = Vec::new();
    for folder in matching(&repository, &git.get("directories"), true)? {
        all.push(json!({"path": path_parameters(template, repository.inner(&folder), None)}));
    }
    for path in matching(&repository, &git.get("files"), false)? {
        let (inner, root) = (repository.inner(&path), repository.file(&path)?.first_root());
        for entry in if root.is_list() { root.items() } else { vec![root] } {
            let mut own = if entry.is_map() { entry.to_json() } else { json!({}) };
            let name = inner.file_name().map(|it| it.to_string_lossy());
            merge(
                &mut own,
                json!({"path": path_parameters(template, inner.parent().unwrap_or(inner), name.as_deref())}),
            );
            all.push(own);
        }
    }
    if all.is_empty() && is_own.is_none() {
        return Err(Obstacle::broken("nothing matches").in_doubt(TAKEN_FOR_THIS_ONE));
    }
    for own in &mut all {
        let prefix = git.text_at("pathParamPrefix");
        if let Some(own) = own.as_object_mut().filter(|_| !prefix.is_empty()) {
            let path = own.remove("path");
            own.insert(prefix, json!({"path": path}));
        }
        let values = template.fill(&git.get("values").to_json(), own)?;
        merge(own, json!({"values": values}));
    }
    Ok(all)
}

fn path_parameters(template: Template, folder: &Path, file: Option<&str>) -> Value {
    let segments = Vec::from_iter(folder.iter().map(|it| it.to_string_lossy()));
    let base = segments.last().cloned().unwrap_or_default();
    let mut all = json!({"path": segments.join("/"), "basename": base, "basenameNormalized": normalized(&base), "segments": segments});
    merge(&mut all, json!({"filename": file, "filenameNormalized": file.map(normalized)}));
    if !template.is_go {
        merge(&mut all, json!({"": segments.join("/")}));
    }
    all
}

/// The folders or files that some entry names and none excludes.
fn matching(repository: &Repository, entries: &Part, are_folders: bool) -> Attempt<Vec<PathBuf>> {
    let compile = |entry: &Part| {
        let pattern = entry.text_at("path");
        // For files, Argo CD asks git, to which a star matches a slash too.
        let glob = GlobBuilder::new(pattern.trim_start_matches("./"))
            .literal_separator(are_folders)
            .build();
        Ok((glob.map_err(Obstacle::unknown)?.compile_matcher(), entry.get("exclude").is_true()))
    };
    let (patterns, mut found) =
        (entries.items().iter().map(compile).collect::<Attempt<Vec<_>>>()?, Vec::new());
    repository.walk(&repository.root, &mut |path, is_folder| {
        let is_hidden =
            is_folder && path.file_name().is_some_and(|it| it.to_string_lossy().starts_with('.'));
        let own = Vec::from_iter(
            patterns.iter().filter(|(glob, _)| glob.is_match(repository.inner(path))),
        );
        let is_wanted = !own.is_empty()
            && own.iter().all(|(_, excludes)| !excludes)
            && is_folder == are_folders;
        found.extend((is_wanted && !is_hidden).then(|| path.to_path_buf()));
        let is_passed_over = patterns.is_empty() || path.is_symlink() || is_hidden && are_folders;
        is_folder && !is_passed_over
    })?;
    found.sort();
    Ok(found)
}
