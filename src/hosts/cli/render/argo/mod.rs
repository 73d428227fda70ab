//! Argo CD's Applications, as its repo-server builds them.

mod generators;
mod template;
mod tools;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use generators::application_set;
use globset::Glob;

use super::kustomize::kustomization_in;
use super::obstacle::{Attempt, Obstacle};
use super::scene::{Place, Scene};
use super::unit::{Build, Unit};
use crate::hosts::cli::input::has_manifest_extension;
use crate::project::Apply;
use crate::project::rendered::{File, Part, Spot};

/// One for each of its sources that gives objects.
pub(super) fn application(scene: &Scene, object: &Part) -> Vec<Unit> {
    let spec = object.get("spec");
    let cluster = match spec.text_or("destination.name", &spec.text_at("destination.server")) {
        own if own == "in-cluster" || own.contains("kubernetes.default.svc") => String::new(),
        other => other,
    };
    let options = spec.at("syncPolicy.syncOptions").items();
    let is_on = |name: &str| options.iter().any(|it| it.text().strip_suffix("=true") == Some(name));
    let gives_objects = |it: &&Part| {
        it.is_present() && (!it.get("ref").is_present() || it.get("path").is_present())
    };
    let sources = sources(object);
    let sources = Vec::from_iter(sources.iter().filter(gives_objects));
    let unit = |(number, source): (usize, &&Part)| {
        let suffix =
            if sources.len() > 1 { format!(", source {}", number + 1) } else { String::new() };
        let mut doubt = None;
        let build = build(scene, object, source, &mut doubt);
        let mut unit = scene.unit(object, &cluster, &suffix, build);
        unit.creates_namespace = is_on("CreateNamespace");
        unit.options.forces = is_on("Force");
        unit.options.replaces = is_on("Replace");
        unit.options.is_server_side = is_on("ServerSideApply");
        Unit {
            doubt,
            apply: Some(Apply::Argo),
            namespace: spec.text_at("destination.namespace"),
            ..unit
        }
    };
    sources.iter().enumerate().map(unit).collect()
}

fn sources(application: &Part) -> Vec<Part> {
    let several = application.at("spec.sources").items();
    let single = [application.at("spec.source"), application.at("spec.sourceHydrator.drySource")];
    if several.is_empty() {
        single.into_iter().filter(Part::is_present).take(1).collect()
    } else {
        several
    }
}

fn locate(scene: &Scene, source: &Part, path: &str) -> Attempt<Place> {
    scene.in_git(&source.text_at("repoURL"), &source.text_at("targetRevision"), path)
}

fn build(
    scene: &Scene,
    application: &Part,
    source: &Part,
    doubt: &mut Option<&'static str>,
) -> Attempt<Build> {
    if source.get("plugin").is_present() {
        // At the root, its files cannot be told from all others.
        let place = locate(scene, source, &source.text_at("path")).ok();
        let place = place.filter(|place| place.path != place.repository.root);
        return Ok(Build::Plugin(
            place.map(|place| all_files(&place)).transpose()?.unwrap_or_default(),
        ));
    } else if source.get("chart").is_present() {
        return tools::helm(scene, application, std::slice::from_ref(source), None);
    }
    let at_path = |it: Obstacle| {
        if source.get("path").is_present() { it.at(source.get("path").spot()) } else { it }
    };
    let place = locate(scene, source, &source.text_at("path")).map_err(at_path)?;
    *doubt = place.doubt;
    // Files beside the source override its parameters.
    let names = [
        ".argocd-source.yaml".into(),
        format!(".argocd-source-{}.yaml", application.text_at("metadata.name")),
    ];
    let overrides = names.iter().filter_map(|name| {
        place.repository.file(&place.repository.resolve(&place.path, name).ok()?).ok()
    });
    let layers =
        Vec::from_iter([source.clone()].into_iter().chain(overrides.map(|file| file.first_root())));
    let is_directory = source.get("directory").is_present();
    let is_kustomized = kustomization_in(&place.path).is_some() && !source.get("helm").is_present();
    if !place.path.is_dir() {
        Err(at_path(Obstacle::broken("the path must be a folder")))
    } else if is_kustomized && !is_directory {
        Ok(tools::kustomize(scene, &layers, &place))
    } else if place.path.join("Chart.yaml").is_file() && !is_directory {
        tools::helm(scene, application, &layers, Some(&place))
    } else {
        directory(&source.get("directory"), &place).map(Build::Directory).map_err(at_path)
    }
}

fn all_files(Place { repository, path, .. }: &Place) -> Attempt<Vec<(PathBuf, Arc<File>)>> {
    let paths =
        repository.walk(path, &mut |path, is_folder| is_folder || has_manifest_extension(path))?;
    paths.into_iter().map(|path| Ok((path.clone(), repository.file(&path)?))).collect()
}

fn directory(
    options: &Part,
    Place { repository, path: folder, .. }: &Place,
) -> Attempt<Vec<(PathBuf, Arc<File>)>> {
    let pattern = |key| {
        let written = Some(options.text_at(key)).filter(|it| !it.is_empty());
        written
            .map(|it| Glob::new(&it).map(|it| it.compile_matcher()))
            .transpose()
            .map_err(Obstacle::unknown)
    };
    let (include, exclude) = (pattern("include")?, pattern("exclude")?);
    let paths = repository.walk(folder, &mut |path, is_folder| {
        let inner = path.strip_prefix(folder).unwrap_or(path);
        match is_folder {
            true => options.get("recurse").is_true() && !path.is_symlink(),
            false => {
                path.extension().is_some_and(|own| {
                    ["yaml", "yml", "json", "jsonnet"].iter().any(|it| own == *it)
                }) && include.as_ref().is_none_or(|it| it.is_match(inner))
                    && !exclude.as_ref().is_some_and(|it| it.is_match(inner))
            }
        }
    })?;
    let mut files = Vec::new();
    for path in paths {
        if path.extension().is_some_and(|it| it == "jsonnet") {
            return Err(Obstacle::unknown("it has Jsonnet, which is not rendered"));
        }
        let file = repository.file(&path)?;
        let is_manifest =
            ["apiVersion", "kind", "metadata"].iter().all(|key| file.text.contains(key));
        if is_manifest && !file.text.contains("+argocd:skip-file-rendering") {
            if let Some(flaw) = file.flaw() {
                return Err(Obstacle::broken(&flaw.message).at(Spot::new(&file, flaw.span)));
            }
            files.extend((!file.heads().is_empty()).then(|| (path, file.clone())));
        }
    }
    Ok(files)
}
