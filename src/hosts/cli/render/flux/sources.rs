//! Where a path in one of Flux's sources is: in this repository, or in another.

use std::path::Path;

use crate::hosts::cli::render::obstacle::{Attempt, Cause, Obstacle};
use crate::hosts::cli::render::repository::{joined, nearness};
use crate::hosts::cli::render::scene::{Place, Scene};
use crate::model::wording::quoted;
use crate::project::rendered::Part;

/// What `flux bootstrap` and the Flux Operator call the repository that holds Flux's own objects.
const BOOTSTRAPPED: &str = "flux-system";

pub(super) struct Reference {
    pub kind: String,
    namespace: String,
    pub name: String,
}

impl Reference {
    /// `holder` is the object in which it stands.
    pub fn of(holder: &Part, reference: &Part) -> Self {
        let namespace = reference.text_or("namespace", &holder.text_at("metadata.namespace"));
        Self { kind: reference.text_at("kind"), namespace, name: reference.text_at("name") }
    }

    pub fn object(&self, scene: &Scene) -> Option<Part> {
        scene.find(&self.kind, &self.namespace, &self.name)
    }

    pub fn locate(&self, scene: &Scene, path: &str) -> Attempt<Place> {
        if self.kind == "ExternalArtifact" {
            return self.generated(scene, path);
        }
        let source = self.object(scene);
        let address = source.as_ref().map(|it| it.text_at("spec.url")).unwrap_or_default();
        let is_git = self.kind == "GitRepository";
        let includes = source.as_ref().is_some_and(|it| it.at("spec.include").is_present());
        let place = match &source {
            _ if self.name == BOOTSTRAPPED => scene.local(path, is_git),
            Some(source) if is_git => {
                let pins = ["commit", "name", "tag", "branch"]
                    .map(|key| source.at("spec.ref").text_at(key));
                let revision = pins.into_iter().find(|it| !it.is_empty()).unwrap_or_default();
                let own = Self {
                    kind: self.kind.clone(),
                    namespace: String::new(),
                    name: BOOTSTRAPPED.into(),
                };
                let own = own.object(scene);
                let reference = |it: &Part| it.at("spec.ref").to_json();
                match own.as_ref().map(|it| it.text_at("spec.url") == address) {
                    Some(true) if own.as_ref().map(reference) == Some(reference(source)) => {
                        scene.local(path, true)
                    }
                    Some(true) => scene.at_revision(&address, &revision, path),
                    Some(false) if scene.is_own(&address).is_none() => {
                        scene.cloned(&address, &revision, path)
                    }
                    _ => scene.in_git(&address, &revision, path),
                }
            }
            _ => scene.guessed(path).ok_or_else(|| self.elsewhere()),
        };
        match place {
            Err(obstacle) if includes || !is_git => {
                Err(obstacle.in_doubt("its source may hold more than this repository"))
            }
            Ok(place) if includes => {
                Ok(Place { doubt: Some("its source includes other repositories"), ..place })
            }
            place => place,
        }
    }

    fn elsewhere(&self) -> Obstacle {
        Obstacle::unknown(format!(
            "its source, the {} {}, is not this repository",
            self.kind,
            quoted(&self.name)
        ))
    }

    /// Back through the copies by which an ArtifactGenerator makes this artifact.
    fn generated(&self, scene: &Scene, path: &str) -> Attempt<Place> {
        let all = scene.survey.objects.iter().filter(|it| it.head.kind == "ArtifactGenerator");
        let own = all.filter_map(|generator| {
            let artifacts = generator.object().at("spec.artifacts").items();
            Some((generator, artifacts.into_iter().find(|it| it.get("name").text() == self.name)?))
        });
        let nearest = own.max_by_key(|(generator, _)| nearness(scene.tree, &generator.path));
        let (generator, artifact) = nearest.ok_or_else(|| self.elsewhere())?;
        let (generator, wanted) =
            (generator.object(), joined(Path::new(""), path.trim_start_matches('/').as_ref()));
        let mut last = self.elsewhere();
        for copy in artifact.get("copy").items().iter().rev() {
            let (from, to) = (copy.text_at("from"), copy.text_at("to"));
            let (alias, from) = from.trim_start_matches('@').split_once('/').unwrap_or_default();
            let Ok(rest) =
                wanted.strip_prefix(to.trim_start_matches("@artifact").trim_matches('/'))
            else {
                continue;
            };
            let sources = generator.at("spec.sources").items();
            let source = sources
                .iter()
                .find(|it| it.text_at("alias") == alias)
                .map(|it| Self::of(&generator, it));
            let Some(source) = source.filter(|it| it.kind != self.kind) else { continue };
            // A folder is copied into its destination, or as it.
            let folder = Path::new(from.trim_end_matches(['*', '/']));
            let inside = folder.file_name().and_then(|name| rest.strip_prefix(name).ok());
            for rest in [Some(rest), inside].into_iter().flatten() {
                match source.locate(scene, &folder.join(rest).to_string_lossy()) {
                    Ok(place) => {
                        return Ok(Place {
                            doubt: Some("its artifact is laid out anew by a generator"),
                            ..place
                        });
                    }
                    Err(obstacle) if obstacle.cause == Cause::Remote => last = obstacle,
                    Err(_) => {
                        last = Obstacle::unknown(format!(
                            "{} is not found through its ArtifactGenerator",
                            quoted(path)
                        ))
                    }
                }
            }
        }
        Err(last)
    }
}
