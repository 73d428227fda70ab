//! What an Application tells Helm and kustomize. Each takes the source, and then the files that override it.

use serde_json::{Map, Value, json};

use crate::hosts::cli::render::helm::{Chart, ChartSource, Release, RemoteChart};
use crate::hosts::cli::render::kustomize::{Amendments, Overlay};
use crate::hosts::cli::render::obstacle::{Attempt, Cause, Obstacle};
use crate::hosts::cli::render::scene::{Place, Scene};
use crate::hosts::cli::render::unit::Build;
use crate::project::rendered::Part;

/// The last one that is given.
fn option(layers: &[Part], path: &str) -> Option<Part> {
    layers.iter().rev().map(|layer| layer.at(path)).find(Part::is_present)
}

fn items(layers: &[Part], path: &str) -> Vec<Part> {
    option(layers, path).map(|list| list.items()).unwrap_or_default()
}

/// `place` is None for a chart in a repository of charts.
pub(super) fn helm(
    scene: &Scene,
    application: &Part,
    layers: &[Part],
    place: Option<&Place>,
) -> Attempt<Build> {
    let text = |path| option(layers, path).map(|it| it.scalar().into_owned());
    let is_on = |path| option(layers, path).is_some_and(|it| it.is_true());
    let chart = match place {
        Some(place) => ChartSource::Local(Chart::read(&place.repository, &place.path)?),
        None => {
            let [address, name, version] =
                ["repoURL", "chart", "targetRevision"].map(|it| text(it).unwrap_or_default());
            let address =
                if address.contains("://") { address } else { format!("oci://{address}") };
            ChartSource::Remote(RemoteChart { address, name, version })
        }
    };
    let name = text("helm.releaseName").unwrap_or_else(|| application.text_at("metadata.name"));
    let namespace = text("helm.namespace")
        .unwrap_or_else(|| application.text_or("spec.destination.namespace", "default"));
    let mut release = Release::new(chart, &name, &namespace);
    for file in items(layers, "helm.valueFiles") {
        match add_file(
            scene,
            application,
            &mut release,
            place,
            &with_environment(application, file.text()),
        ) {
            Err(it)
                if it.cause == Cause::Broken
                    && it.spot.is_none()
                    && is_on("helm.ignoreMissingValueFiles") => {}
            added => added.map_err(|obstacle| obstacle.at(file.spot()))?,
        }
    }
    match (option(layers, "helm.valuesObject"), option(layers, "helm.values")) {
        (Some(values), _) => release.values.push(values),
        (None, Some(text)) => release.add_values(&text.embedded())?,
        (None, None) => {}
    }
    for parameter in items(layers, "helm.parameters") {
        let value = with_environment(application, &parameter.text_at("value"));
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list { value } else { value.replace("\\,", ",").replace(',', "\\,") };
        let flag = if parameter.get("forceString").is_true() { "--set-string" } else { "--set" };
        release.options.push((
            format!("{flag}={}={value}", parameter.text_at("name")),
            parameter.get("value"),
        ));
    }
    for parameter in items(layers, "helm.fileParameters") {
        let place = place
            .ok_or_else(|| Obstacle::unknown("it takes a file parameter from a remote chart"))?;
        let text = place
            .repository
            .read(&place.repository.resolve(&place.path, &parameter.text_at("path"))?)?;
        release.options.push((
            format!("--set-literal={}={text}", parameter.text_at("name")),
            parameter.missing(),
        ));
    }
    let versions = items(layers, "helm.apiVersions")
        .into_iter()
        .map(|it| format!("--api-versions={}", it.text()));
    let switches = [
        (true, "--skip-tests"),
        (is_on("helm.skipCrds"), "--skip-crds"),
        (is_on("helm.skipSchemaValidation"), "--skip-schema-validation"),
    ];
    let switches = switches.into_iter().filter(|(is_on, _)| *is_on).map(|(_, flag)| flag.into());
    release.options.extend(versions.chain(switches).map(|flag| (flag, application.missing())));
    Ok(Build::Helm(Box::new(release)))
}

fn add_file(
    scene: &Scene,
    application: &Part,
    release: &mut Release,
    chart: Option<&Place>,
    name: &str,
) -> Attempt<()> {
    if name.contains("://") || name.contains('*') {
        release.add_unknown_values();
    } else if let Some((reference, path)) = name.strip_prefix('$').and_then(|it| it.split_once('/'))
    {
        let source =
            super::sources(application).into_iter().find(|it| it.text_at("ref") == reference);
        let source = source.ok_or_else(|| Obstacle::broken("no source has this ref"))?;
        let place = super::locate(scene, &source, path)?;
        release.add_values_file(&place.repository, &place.path)?;
    } else if let Some(Place { repository, path, .. }) = chart {
        let from = if name.starts_with('/') { &repository.root } else { path };
        release.add_values_file(
            repository,
            &repository.resolve(from, name.trim_start_matches('/'))?,
        )?;
    } else {
        release.own_values_files.push(name.into());
    }
    Ok(())
}

/// Argo CD's build environment. A revision is any, and so is a word that passes for one.
fn with_environment(application: &Part, text: &str) -> String {
    let known = [
        ("ARGOCD_APP_NAMESPACE", application.text_at("spec.destination.namespace")),
        ("ARGOCD_APP_NAME", application.text_at("metadata.name")),
        ("ARGOCD_APP_PROJECT_NAME", application.text_at("spec.project")),
        ("ARGOCD_APP_REVISION_SHORT_8", "a".repeat(8)),
        ("ARGOCD_APP_REVISION_SHORT", "a".repeat(7)),
        ("ARGOCD_APP_REVISION", "a".repeat(40)),
        (
            "ARGOCD_APP_SOURCE_TARGET_REVISION",
            application.text_or("spec.source.targetRevision", "HEAD"),
        ),
    ];
    known.iter().fold(text.into(), |text, (name, value)| {
        text.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
    })
}

pub(super) fn kustomize(scene: &Scene, layers: &[Part], place: &Place) -> Build {
    let mut overlay = Overlay::read(&place.repository, &place.path, scene.may_fetch());
    for spec in layers.iter().map(|layer| layer.get("kustomize")).filter(Part::is_present) {
        let mut amendments = Amendments::default();
        for key in ["namePrefix", "nameSuffix", "namespace", "patches"] {
            amendments.set(key, spec.get(key).to_json());
        }
        let is_kept = |it: &Part| {
            !spec.get("ignoreMissingComponents").is_true()
                || place.repository.resolve(&place.path, it.text()).is_ok()
        };
        let components = spec.get("components").items().into_iter().filter(is_kept);
        amendments.set("components", Value::from_iter(components.map(|it| it.to_json())));
        amendments.set("commonAnnotations", spec.get("commonAnnotations").to_json());
        amendments.set(
            "images",
            Value::from_iter(spec.get("images").items().iter().map(|it| image(it.text()))),
        );
        let count = |it: &Part| json!({"name": it.text_at("name"), "count": it.text_at("count").parse::<i64>().ok()});
        amendments
            .set("replicas", Value::from_iter(spec.get("replicas").items().iter().map(count)));
        let labels = Some(spec.get("commonLabels")).filter(Part::is_present).map(|pairs| {
            let (selects, templates) = (!spec.get("labelWithoutSelector").is_true(), spec.get("labelIncludeTemplates").is_true());
            json!([{"pairs": pairs.to_json(), "includeSelectors": selects, "includeTemplates": templates}])
        });
        amendments.set("labels", labels);
        overlay.amend(&spec, amendments);
    }
    Build::Kustomize(Box::new(overlay))
}

/// As `kustomize edit set image` reads `[OLD=]NAME[:TAG][@DIGEST]`.
fn image(text: &str) -> Value {
    let (old, new) = text.split_once('=').unwrap_or(("", text));
    let (rest, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) =
        rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((rest, ""));
    let (old, name) = if old.is_empty() { (name, "") } else { (old, name) };
    let entries = [("name", old), ("newName", name), ("newTag", tag), ("digest", digest)];
    let given = entries.into_iter().filter(|(_, value)| !["", "*"].contains(value));
    Map::from_iter(given.map(|(key, value)| (key.into(), value.into()))).into()
}
