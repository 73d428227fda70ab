//! Files that are checked as they are written, although kustomize or Flux will still change them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::kustomize::{Overlay, kustomization_in, patches_in};
use super::placing::not_rendered;
use super::roots::Candidate;
use super::scene::Scene;
use super::survey::{Directory, Survey, holds};
use super::unit::Build;
use super::workspace::{located, survey};
use crate::diagnostic::{Code, Severity};
use crate::hosts::cli::input::{Input, InputFlags};
use crate::project::rendered::{Edits, Pending};
use crate::project::{Apply, Diagnostic, Status, Verdict};

pub(super) struct Unbuilt<'a> {
    flags: &'a InputFlags,
    /// Made once there is a finding, unless a render has made it.
    pub survey: Option<Survey>,
    changes: Option<Changes>,
    /// Whether there is no more of the repository to survey.
    is_whole: bool,
    /// The file of the last finding.
    last: Option<PathBuf>,
}

#[derive(Default)]
struct Changes {
    by_file: HashMap<PathBuf, Vec<Arc<Pending>>>,
    /// What patches add to Flux's Kustomizations, and so to all below them.
    inherited: Vec<Arc<Pending>>,
    /// The patches of Flux's Kustomizations themselves.
    of_kustomizations: Vec<Arc<Pending>>,
    below_flux: HashSet<PathBuf>,
}

impl<'a> Unbuilt<'a> {
    pub fn new(flags: &'a InputFlags) -> Self {
        Self { flags, survey: None, changes: None, is_whole: false, last: None }
    }

    /// Takes away the findings that may yet be mended. An object that only they refuse is unchecked.
    pub fn excuse(
        &mut self,
        inputs: &[Input],
        input: &Input,
        verdict: &mut Verdict,
        is_built: bool,
    ) {
        if self.is_whole && self.changes.as_ref().is_some_and(|it| it.by_file.is_empty())
            || verdict.identity.is_none()
            || verdict.diagnostics.iter().all(|it| it.severity == Severity::Unchecked)
        {
            return;
        }
        let Some(path) = located(input) else { return };
        self.prepare(inputs, input, &path);
        let Some((survey, changes)) = self.survey.as_ref().zip(self.changes.as_ref()) else {
            return;
        };
        let is_below_flux = changes.below_flux.contains(&path);
        let inherited = changes.inherited.iter().filter(|_| is_below_flux);
        // A file that the kustomization beside it has only in a comment would be built like the others.
        let beside = || {
            let kustomization = kustomization_in(path.parent()?)?;
            let text = &survey.repository.file(&kustomization).ok()?.text;
            let name = path.file_name()?.to_str()?;
            let is_named =
                text.lines().any(|it| it.trim_start().starts_with('#') && it.contains(name));
            changes.by_file.get(&kustomization).filter(|_| is_named)
        };
        let own = changes.by_file.get(&path).or_else(beside).into_iter().flatten().chain(inherited);
        // An object of Flux that nothing deploys yet would get what all the others get.
        let is_of_flux =
            verdict.identity.as_ref().is_some_and(|it| it.api_version.contains("fluxcd.io/"));
        let shared = changes.inherited.iter().chain(&changes.of_kustomizations);
        let shared = Vec::from_iter(shared.filter(|_| is_of_flux && !is_below_flux));
        let pending = Vec::from_iter(own.filter(|_| !is_built));
        let Some(Ok(file)) =
            (pending.len() + shared.len() > 0).then(|| survey.repository.file(&path))
        else {
            return;
        };
        let mut stand_in = None;
        verdict.diagnostics.retain(|diagnostic| {
            let shared = shared.iter().filter(|_| diagnostic.finding.code == Code::FIELD_REQUIRED);
            let mender = pending.iter().chain(shared).find(|it| it.may_mend(&file, diagnostic));
            let Some(mender) = mender else { return true };
            if diagnostic.stops() {
                let by = mender.edits.spec.spot().traced("").file.path.clone().unwrap_or_default();
                let message = format!("not checked, since {} may still change this", by.display());
                stand_in.get_or_insert(not_rendered(&message, diagnostic));
            }
            false
        });
        // The server adds this only to other errors.
        let is_cause = |it: &Diagnostic| it.finding.code != Code::CEL_RULES_NOT_RUN;
        if !verdict.diagnostics.iter().any(|it| it.stops() && is_cause(it)) {
            verdict.diagnostics.retain(is_cause);
        }
        if !verdict.is_stopped() {
            verdict.diagnostics.extend(stand_in.inspect(|_| verdict.status = Status::Unchecked));
        }
    }

    /// The rest of the repository is read only for a file that shows signs of being built.
    fn prepare(&mut self, inputs: &[Input], input: &Input, path: &Path) {
        if self.is_whole || self.last.as_deref() == Some(path) {
            return;
        }
        self.last = Some(path.into());
        let is_rendered = self.survey.is_some() && self.changes.is_none();
        let is_wide = is_rendered
            || path.ancestors().skip(1).any(|folder| kustomization_in(folder).is_some())
            || holds(path, Some(input), &|text| text.contains("${") || text.contains("fluxcd.io"));
        if self.changes.is_none() || is_wide {
            if !is_rendered {
                self.survey = survey(self.flags, inputs, is_wide).ok();
            }
            self.changes = Some(self.survey.as_ref().map(Changes::of).unwrap_or_default());
            self.is_whole =
                is_wide || !self.survey.as_ref().is_some_and(|it| it.repository.is_in_git());
        }
    }
}

impl Changes {
    fn of(survey: &Survey) -> Self {
        let (mut all, repository) = (Self::default(), &survey.repository);
        let scene = Scene {
            survey,
            remotes: &[],
            rendered: &Directory::default(),
            tree: &repository.root,
            programs: None,
        };
        let units = Vec::from_iter(Candidate::declarers(scene).into_iter().flat_map(|it| it.units));
        for unit in &units {
            let Ok(Build::Kustomize(overlay)) = &unit.build else { continue };
            let is_of_flux = unit.apply == Some(Apply::Flux);
            let has_variables =
                unit.declarer.as_ref().is_some_and(|it| it.at("spec.postBuild").is_present());
            all.add(overlay, is_of_flux && (has_variables || survey.injects_variables));
            all.below_flux.extend(overlay.files.keys().filter(|_| is_of_flux).cloned());
        }
        let overlays: Vec<_> = survey
            .kustomizations
            .par_iter()
            .map(|it| Overlay::read(repository, it, false))
            .collect();
        for overlay in &overlays {
            let is_unused = overlay.files.keys().all(|path| !all.below_flux.contains(path));
            all.add(overlay, is_unused && survey.has_variables());
        }
        all
    }

    fn add(&mut self, overlay: &Overlay, substitutes: bool) {
        for edits in overlay.edits.iter().skip(overlay.own_edits) {
            let pending = Arc::new(Pending { edits: edits.clone(), substitutes });
            for path in overlay.files.keys() {
                self.by_file.entry(path.clone()).or_default().push(pending.clone());
            }
            for patch in &edits.patches {
                let (spec, text) = (patch.body.get("spec"), &patch.body.file.text);
                let is_of_flux = [&patch.body, &patch.target]
                    .iter()
                    .any(|it| it.text_at("kind") == "Kustomization");
                if is_of_flux {
                    let own = Edits { spec: edits.spec.clone(), patches: vec![patch.clone()] };
                    self.of_kustomizations
                        .push(Arc::new(Pending { edits: own, substitutes: false }));
                    let edits = Edits {
                        patches: patches_in(&spec),
                        spec: if spec.is_present() { spec } else { edits.spec.clone() },
                    };
                    self.inherited
                        .push(Arc::new(Pending { edits, substitutes: text.contains("postBuild") }));
                }
            }
        }
    }
}
