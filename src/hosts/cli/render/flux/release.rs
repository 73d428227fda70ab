//! Flux's HelmReleases, as helm-controller installs them.

use super::sources::Reference;
use crate::hosts::cli::render::helm::{Chart, ChartSource, Release, RemoteChart};
use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::render::programs::digest;
use crate::hosts::cli::render::scene::Scene;
use crate::hosts::cli::render::unit::{Build, Unit};
use crate::project::Apply;
use crate::project::manifest::unknown::{is_encrypted, mark};
use crate::project::rendered::Part;

const LONGEST_NAME: usize = 53;

pub(in crate::hosts::cli::render) fn release(scene: &Scene, object: &Part) -> Unit {
    let spec = object.get("spec");
    let namespace =
        spec.text_or("targetNamespace", &object.text_or("metadata.namespace", "default"));
    let mut unit = scene.unit(object, &super::cluster(object), "", Err(Obstacle::unknown("")));
    unit.build = chart(scene, object, &namespace, &mut unit).and_then(|mut release| {
        add_values(scene, object, &mut release, &mut unit.unknown)?;
        let switches = [
            (!spec.at("test.enable").is_true(), "--skip-tests"),
            (spec.at("install.disableHooks").is_true(), "--no-hooks"),
            (
                spec.text_at("install.crds") == "Skip" || spec.at("install.skipCRDs").is_true(),
                "--skip-crds",
            ),
            (spec.at("install.disableSchemaValidation").is_true(), "--skip-schema-validation"),
        ];
        switches
            .iter()
            .filter(|(is_on, _)| *is_on)
            .for_each(|(_, it)| release.options.push(((*it).into(), spec.missing())));
        let renderers = spec.get("postRenderers").items().into_iter().map(|it| it.get("kustomize"));
        release.post_renderers = renderers.filter(Part::is_present).collect();
        Ok(Build::Helm(Box::new(release)))
    });
    // Since it has Helm 4, helm-controller installs by server-side apply.
    let is_server_side = object.text_at("apiVersion").ends_with("/v2")
        && spec.text_at("upgrade.serverSideApply") != "disabled"
        && spec.text_at("install.serverSideApply") != "false";
    unit.creates_namespace = spec.at("install.createNamespace").is_true();
    unit.apply = Some(if is_server_side { Apply::Helm4 } else { Apply::Helm3 });
    (unit.options.replaces, unit.options.forces_conflicts) =
        (spec.at("upgrade.force").is_true(), true);
    unit.options.takes_ownership = !spec.at("upgrade.disableTakeOwnership").is_true();
    Unit { namespace, ..unit }
}

fn name(object: &Part) -> String {
    let (own, target) = (object.text_at("metadata.name"), object.text_at("spec.targetNamespace"));
    let name = object.text_or(
        "spec.releaseName",
        &if target.is_empty() { own } else { format!("{target}-{own}") },
    );
    // Flux ends a long name with a hash of the same length.
    match name.get(..40).filter(|_| name.len() > LONGEST_NAME) {
        Some(start) => format!("{start}-{:012x}", digest(&name) >> 16),
        None => name,
    }
}

fn chart(scene: &Scene, object: &Part, namespace: &str, unit: &mut Unit) -> Attempt<Release> {
    let new = |chart| Release::new(chart, &name(object), namespace);
    let (mut holder, mut spec) = (object.clone(), object.at("spec.chart.spec"));
    let reference = Reference::of(object, &object.at("spec.chartRef"));
    let unknown = |what: &str| {
        Obstacle::unknown(format!("the {what} of its chart is not in this repository"))
    };
    match reference.kind.as_str() {
        "OCIRepository" => {
            let source =
                reference.object(scene).ok_or_else(|| unknown("OCIRepository"))?.get("spec");
            let url = source.text_at("url");
            let (address, name) = url.rsplit_once('/').unwrap_or_default();
            let pins = ["digest", "semver", "tag"].map(|key| source.get("ref").text_at(key));
            let version = pins.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
            return Ok(new(ChartSource::Remote(RemoteChart {
                address: address.into(),
                name: name.into(),
                version,
            })));
        }
        "HelmChart" => {
            holder = reference.object(scene).ok_or_else(|| unknown("HelmChart"))?;
            spec = holder.get("spec");
        }
        _ => {}
    }
    let source =
        if spec.is_present() { Reference::of(&holder, &spec.get("sourceRef")) } else { reference };
    let files = [spec.get("valuesFiles").items(), vec![spec.get("valuesFile")]].concat();
    let files = files.into_iter().filter(Part::is_present);
    if source.kind == "HelmRepository" {
        let address = source.object(scene).map(|it| it.text_at("spec.url")).unwrap_or_default();
        let (name, version) = (spec.text_at("chart"), spec.text_at("version"));
        let own_values_files = files.map(|file| file.text().into()).collect();
        return Ok(Release {
            own_values_files,
            ..new(ChartSource::Remote(RemoteChart { address, name, version }))
        });
    }
    let at_chart =
        |it: Obstacle| if spec.is_present() { it.at(spec.get("chart").spot()) } else { it };
    let place = source.locate(scene, &spec.text_at("chart")).map_err(at_chart)?;
    unit.doubt = place.doubt;
    let mut release =
        new(ChartSource::Local(Chart::read(&place.repository, &place.path).map_err(at_chart)?));
    for file in files {
        match source.locate(scene, file.text()) {
            Ok(place) => release.add_values_file(&place.repository, &place.path)?,
            Err(_) if spec.get("ignoreMissingValuesFiles").is_true() => {}
            Err(obstacle) => return Err(obstacle.at(file.spot())),
        }
    }
    Ok(release)
}

/// The values of a Secret are never taken, so that none can be shown.
fn add_values(
    scene: &Scene,
    object: &Part,
    release: &mut Release,
    unknown: &mut Vec<String>,
) -> Attempt<()> {
    for source in object.at("spec.valuesFrom").items() {
        let (kind, name) = (source.text_at("kind"), source.text_at("name"));
        let found = (kind == "ConfigMap")
            .then(|| scene.find(&kind, &object.text_at("metadata.namespace"), &name));
        let value = found
            .flatten()
            .map(|it| it.get("data").get(&source.text_or("valuesKey", "values.yaml")));
        let is_final = |it: &Part| it.file.origins.is_some() || !it.text().contains("${");
        let value = value.filter(|it| it.is_present() && is_final(it) && !is_encrypted(it.text()));
        match (value, source.text_at("targetPath").as_str()) {
            (Some(values), "") => release.add_values(&values.embedded())?,
            (None, "") => release.add_unknown_values(),
            (Some(value), path) => {
                let bare = value.text().trim_matches(['"', '\'']);
                let flag = match () {
                    () if source.get("literal").is_true() => {
                        format!("--set-literal={path}={}", value.text())
                    }
                    () if bare.len() + 2 <= value.text().len() => {
                        format!("--set-string={path}={bare}")
                    }
                    () => format!("--set={path}={}", value.text()),
                };
                release.options.push((flag, value));
            }
            (None, path) => {
                release.options.push((format!("--set={path}={}", mark(path)), source.missing()));
                unknown.push(path.into());
            }
        }
    }
    let values = object.at("spec.values");
    if values.any(&|it| is_encrypted(it.text())) {
        release.add_unknown_values();
    }
    release.values.push(values);
    Ok(())
}
