//! Finds all that a kustomization names, so that kustomize is never sent anywhere else.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::Overlay;
use crate::hosts::cli::render::obstacle::{Attempt, Cause, Obstacle};
use crate::hosts::cli::render::repository::{Repository, joined};
use crate::model::wording::quoted;
use crate::project::rendered::{Edits, File, Part, Patch, Spot};

pub(in crate::hosts::cli) const KUSTOMIZATIONS: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const DEEPEST_NESTING: usize = 100;

pub(in crate::hosts::cli::render) fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATIONS.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}

/// The patches that a kustomization, or an object of Flux or Argo CD, holds as text.
pub(in crate::hosts::cli::render) fn patches_in(spec: &Part) -> Vec<Patch> {
    let entries = spec.get("patches").items();
    entries.iter().flat_map(|entry| patches_of(&entry.get("patch").embedded(), entry)).collect()
}

fn patches_of(file: &Arc<File>, entry: &Part) -> Vec<Patch> {
    file.roots().map(|body| Patch { body, target: entry.get("target") }).collect()
}

/// As kustomize tells an address from a path.
fn is_remote(name: &str) -> bool {
    let (name, first) = (name.to_ascii_lowercase(), name.split('/').next().unwrap_or_default());
    name.contains("://")
        || first.contains('@')
        || ["git::", "gh:", "github.com/", "github.com:"].iter().any(|it| name.starts_with(it))
}

/// Where the names of one kustomization count from.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub folder: &'a Path,
    pub file: &'a Path,
    pub depth: usize,
}

impl Overlay {
    pub fn read(repository: &Arc<Repository>, folder: &Path, may_fetch: bool) -> Self {
        let mut overlay = Self::empty(repository, folder, may_fetch);
        let read = overlay.read_folder(folder, 0);
        overlay.note(read);
        overlay
    }

    /// Reading goes on past an obstacle, since the other files are still this overlay's.
    pub(super) fn note<T>(&mut self, attempt: Attempt<T>) -> Option<T> {
        attempt.map_err(|obstacle| _ = self.obstacle.get_or_insert(obstacle)).ok()
    }

    pub(super) fn read_folder(&mut self, folder: &Path, depth: usize) -> Attempt<()> {
        let path = kustomization_in(folder).ok_or_else(|| {
            let missing =
                self.repository.missing(folder, &self.repository.inner(folder).to_string_lossy());
            let message =
                format!("{} has no kustomization.yaml", self.repository.shown(folder).display());
            if missing.cause == Cause::Broken { Obstacle::broken(message) } else { missing }
        })?;
        if self.files.contains_key(&path) {
            return Ok(());
        } else if depth > DEEPEST_NESTING {
            return Err(Obstacle::unknown(format!(
                "its bases are nested past the limit of {DEEPEST_NESTING}"
            )));
        }
        let file = self.load(&path)?;
        if file.flaw().is_some() && ["{{", "{%"].iter().any(|mark| file.text.contains(mark)) {
            return Err(Obstacle::unknown("it is a template").at(Spot::line_from(&file, 0)));
        } else if let Some(flaw) = file.flaw() {
            return Err(Obstacle::broken(&flaw.message).at(Spot::new(&file, flaw.span)));
        }
        let spec = file.first_root();
        let mut keys = Vec::from_iter(spec.children().iter().map(|it| it.key().to_lowercase()));
        keys.sort();
        if file.roots().count() > 1 || keys.array_windows().any(|[one, other]| one == other) {
            let message =
                "it has several documents, or a key twice, so what it names cannot be told";
            return Err(Obstacle::unknown(message).at(Spot::line_from(&file, 0)));
        }
        let patches = self.read_spec(&spec, Level { folder, file: &path, depth });
        self.edits.push(Edits { spec, patches });
        Ok(())
    }

    pub(super) fn read_spec(&mut self, spec: &Part, level: Level) -> Vec<Patch> {
        let list = |key| spec.get_in_any_case(key).items();
        for key in ["resources", "bases", "components"] {
            if key == "components" && level.depth == 0 && self.own_edits == 0 {
                self.own_edits = self.edits.len();
            }
            for entry in list(key) {
                match self.read_resource(&entry, level) {
                    Err(it) if it.cause == Cause::Remote && key != "components" => {
                        self.leave_out(spec, key, &entry, level, it);
                    }
                    read => _ = self.note(read),
                }
            }
        }
        for entry in [list("crds"), list("configurations")].concat() {
            self.named(&entry, entry.text(), level);
        }
        for holder in list("replacements").into_iter().chain([spec.get_in_any_case("openapi")]) {
            self.named_by(&holder, "path", level);
        }
        for generator in [list("configMapGenerator"), list("secretGenerator")].concat() {
            self.read_generator(&generator, level);
        }
        self.read_extensions(spec, level);
        let mut patches = Vec::new();
        for entry in list("patchesStrategicMerge") {
            let is_inline = entry.text().contains('\n') || entry.text().starts_with('{');
            let file = if is_inline {
                Some(entry.embedded())
            } else {
                self.named(&entry, entry.text(), level)
            };
            patches.extend(file.iter().flat_map(|file| patches_of(file, &entry)));
        }
        for entry in [list("patches"), list("patchesJson6902")].concat() {
            let file = self.named_by(&entry, "path", level);
            patches
                .extend(patches_of(&file.unwrap_or_else(|| entry.get("patch").embedded()), &entry));
        }
        patches
    }

    pub(super) fn read_resource(&mut self, entry: &Part, level: Level) -> Attempt<()> {
        let Some(path) = self.path_of(entry, entry.text(), level)? else { return Ok(()) };
        self.add_resource(&path, level.depth + 1).map_err(|it| it.at(entry.spot()))
    }

    pub(super) fn add_resource(&mut self, path: &Path, depth: usize) -> Attempt<()> {
        if path.is_dir() {
            return self.read_folder(path, depth);
        }
        let is_new = !self.files.contains_key(path);
        let file = self.load(path)?;
        self.resources.extend(is_new.then_some(file));
        Ok(())
    }

    pub(super) fn read_generator(&mut self, generator: &Part, level: Level) {
        for entry in generator.get_in_any_case("files").items() {
            let name = entry.text().split_once('=').map_or(entry.text(), |(_, path)| path);
            let file = self.named(&entry, name, level);
            self.data.extend(file);
        }
        for entry in generator.get_in_any_case("envs").items() {
            self.named(&entry, entry.text(), level);
        }
        self.named_by(generator, "env", level);
    }

    pub(super) fn named_by(&mut self, holder: &Part, key: &str, level: Level) -> Option<Arc<File>> {
        let spellings =
            holder.children().into_iter().filter(|it| it.key().eq_ignore_ascii_case(key));
        spellings.filter_map(|entry| self.named(&entry, entry.text(), level)).last()
    }

    pub(super) fn named(&mut self, entry: &Part, name: &str, level: Level) -> Option<Arc<File>> {
        let path = self.path_of(entry, name, level);
        let path = self.note(path)??;
        let file = self.load(&path).map_err(|it| it.at(entry.spot()));
        self.note(file)
    }

    /// None for what kustomize may fetch, and for no name at all.
    pub(super) fn path_of(
        &mut self,
        entry: &Part,
        name: &str,
        level: Level,
    ) -> Attempt<Option<PathBuf>> {
        let placed = |obstacle: Obstacle| obstacle.at(entry.spot());
        if name.to_ascii_lowercase().contains("file://") {
            return Err(placed(Obstacle::unknown("a file:// address is not read")));
        } else if is_remote(name) && (name.contains("://") || !level.folder.join(name).is_file()) {
            self.has_remote_parts = true;
            let last = name
                .split('?')
                .next()
                .and_then(|it| it.rsplit(['/', '@']).find(|it| !it.is_empty()));
            let remote = || placed(Obstacle::remote(&quoted(last.unwrap_or_default()).to_string()));
            return if self.may_fetch { Ok(None) } else { Err(remote()) };
        } else if name.is_empty() {
            return Ok(None);
        }
        let real = self.repository.resolve(level.folder, name).map_err(placed)?;
        let written = joined(level.folder, name.as_ref());
        if written != real {
            self.links.insert(written, real.clone());
        }
        Ok(Some(real))
    }

    pub(super) fn load(&mut self, path: &Path) -> Attempt<Arc<File>> {
        let file = self.repository.file(path)?;
        self.files.insert(path.into(), file.clone());
        Ok(file)
    }

    /// Takes an entry out of the list under `key`.
    pub(super) fn leave_out(
        &mut self,
        spec: &Part,
        key: &str,
        entry: &Part,
        level: Level,
        why: Obstacle,
    ) {
        let rewritten = self.rewritten.entry(level.file.into()).or_insert_with(|| spec.to_json());
        if let Some(Value::Array(list)) = rewritten.get_mut(spec.get_in_any_case(key).key()) {
            let unwanted = entry.to_json();
            list.retain(|item| *item != unwanted);
        }
        // kustomize refuses a kustomization that has nothing left.
        rewritten
            .as_object_mut()
            .map(|all| all.entry("resources").or_insert(Value::Array(Vec::new())));
        self.left_out.push(why.at(entry.spot()));
    }
}
