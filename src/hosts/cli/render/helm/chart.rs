//! The files of a chart, with the subcharts that it takes from elsewhere.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::GitignoreBuilder;

use super::remote::{RemoteChart, is_plain_name};
use crate::hosts::cli::render::obstacle::{Attempt, Obstacle};
use crate::hosts::cli::render::programs::{Programs, digest};
use crate::hosts::cli::render::repository::Repository;
use crate::project::rendered::{File, Part, Spot};

const DEEPEST_NESTING: usize = 10;
const MOST_FILES: usize = 20_000;

#[derive(Clone)]
pub(in crate::hosts::cli::render) struct Chart {
    /// Its `Chart.yaml`.
    pub metadata: Part,
    /// By their paths in the chart, each with where it is.
    pub files: BTreeMap<PathBuf, (PathBuf, Arc<File>)>,
    /// Dependencies that `charts/` lacks, each with its folder in the chart and its entry.
    lacking: Vec<(PathBuf, RemoteChart, Spot)>,
}

impl Chart {
    pub fn read(repository: &Repository, folder: &Path) -> Attempt<Self> {
        Self::read_at(repository, folder, 0)
    }

    fn read_at(repository: &Repository, folder: &Path, depth: usize) -> Attempt<Self> {
        let description = repository.file(&repository.resolve(folder, "Chart.yaml")?)?;
        if description.text.lines().any(|line| line.starts_with("name:") && line.contains("{{")) {
            return Err(Obstacle::unknown("it is a template of a chart"));
        }
        let mut ignored = GitignoreBuilder::new(folder);
        let patterns = repository.read(&folder.join(".helmignore")).unwrap_or_default();
        patterns.lines().for_each(|line| _ = ignored.add_line(None, line.trim()));
        let ignored = ignored.build().map_err(Obstacle::unknown)?;
        let paths = repository
            .walk(folder, &mut |path, is_folder| !ignored.matched(path, is_folder).is_ignore())?;
        let mut chart = Self {
            metadata: description.first_root(),
            files: BTreeMap::new(),
            lacking: Vec::new(),
        };
        for path in paths {
            let inner = path.strip_prefix(folder).unwrap_or(&path).to_path_buf();
            chart.files.insert(inner, (path.clone(), repository.file(&path)?));
        }
        let listed = [chart.metadata.clone(), chart.document("requirements.yaml")];
        for dependency in listed.iter().flat_map(|it| it.get("dependencies").items()) {
            if depth > DEEPEST_NESTING || chart.files.len() > MOST_FILES {
                let message = format!(
                    "its dependencies are past the limit of {DEEPEST_NESTING} levels or {MOST_FILES} files"
                );
                return Err(Obstacle::unknown(message));
            }
            chart
                .depend(repository, folder, &dependency, depth)
                .map_err(|it| it.at(dependency.spot()))?;
        }
        Ok(chart)
    }

    fn depend(
        &mut self,
        repository: &Repository,
        folder: &Path,
        entry: &Part,
        depth: usize,
    ) -> Attempt<()> {
        let (name, address) = (entry.text_at("name"), entry.text_at("repository"));
        let place = Path::new("charts").join(&name);
        if self.has_subchart(&name) || address.is_empty() || !is_plain_name(&name) {
            return Ok(());
        } else if let Some(path) = address.strip_prefix("file://") {
            let subchart =
                Self::read_at(repository, &repository.resolve(folder, path)?, depth + 1)?;
            self.adopt(&place, subchart);
        } else if !self.lacking.iter().any(|(own, ..)| *own == place) {
            let locked = self.document("Chart.lock").get("dependencies").items();
            let locked = locked.into_iter().find(|it| it.text_at("name") == name);
            let version = locked.as_ref().unwrap_or(entry).text_at("version");
            self.lacking.push((place, RemoteChart { address, name, version }, entry.spot()));
        }
        Ok(())
    }

    fn has_subchart(&self, name: &str) -> bool {
        let mut below = self
            .files
            .iter()
            .filter_map(|(path, it)| Some((path.strip_prefix("charts").ok()?, &it.1)));
        below.any(|(path, file)| match path.iter().count() {
            1 => (path.to_string_lossy().strip_prefix(name)).is_some_and(|rest| {
                rest.trim_start_matches(['-', 'v'])
                    .starts_with(|it: char| it.is_ascii_digit() || it == '.')
            }),
            2 => path.ends_with("Chart.yaml") && file.first_root().text_at("name") == name,
            _ => false,
        })
    }

    fn adopt(&mut self, place: &Path, subchart: Self) {
        self.files.extend(subchart.files.into_iter().map(|(path, file)| (place.join(path), file)));
        let lacking = subchart.lacking.into_iter();
        self.lacking.extend(lacking.map(|(path, chart, entry)| (place.join(path), chart, entry)));
    }

    /// Whether helm would find all that it needs, and fetch nothing.
    pub fn is_whole(&self) -> Attempt<()> {
        match self.lacking.is_empty() && !self.refers_elsewhere() {
            true => Ok(()),
            false => Err(Obstacle::unknown("the chart needs remote dependencies or schemas")),
        }
    }

    /// Whether a schema of its values may have a reference to anything but itself.
    pub fn refers_elsewhere(&self) -> bool {
        let is_outer = |part: &Part| match part.key() {
            "$schema" => !part.text().contains("://json-schema.org/"),
            key => key.starts_with('$') && key.ends_with("ef") && !part.text().starts_with('#'),
        };
        let mut schemas =
            self.files.iter().filter(|(path, _)| path.ends_with("values.schema.json"));
        schemas.any(|(_, (_, file))| file.flaw().is_some() || file.first_root().any(&is_outer))
    }

    pub fn completed(&self, programs: &Programs) -> Attempt<Self> {
        let mut whole = Self { lacking: Vec::new(), ..self.clone() };
        for (place, remote, entry) in &self.lacking {
            whole.adopt(place, remote.pull(programs).map_err(|it| it.at(entry.clone()))?);
        }
        Ok(whole)
    }

    /// Missing if the chart has no such file.
    pub fn document(&self, name: &str) -> Part {
        let file = self.files.get(Path::new(name));
        file.map_or_else(|| self.metadata.missing(), |(_, file)| file.first_root())
    }

    /// Whether a file whose path holds `place` holds `text`.
    pub fn mentions(&self, place: &str, text: &str) -> bool {
        let mut files = self.files.iter();
        files.any(|(path, (_, file))| {
            path.to_string_lossy().contains(place) && file.text.contains(text)
        })
    }

    pub fn has_archives(&self) -> bool {
        self.files.keys().any(|path| path.extension().is_some_and(|it| it == "tgz"))
    }

    pub fn fingerprint(&self) -> u64 {
        digest(Vec::from_iter(self.files.iter().map(|(inner, (_, file))| (inner, file.digest()))))
    }

    /// The files that are the chart's alone. Manifests beside them are still checked.
    pub fn own_files(&self) -> impl Iterator<Item = &(PathBuf, Arc<File>)> {
        let is_own = |path: &Path| {
            let first = path.iter().next().unwrap_or_default().to_string_lossy();
            ["templates", "crds", "charts", "ci", "files"].contains(&&*first)
                || ["values", "Chart.", "requirements."].iter().any(|it| first.starts_with(it))
        };
        self.files.iter().filter(move |(inner, _)| is_own(inner)).map(|(_, file)| file)
    }

    /// By the paths that Helm gives them, which have an alias in place of a subchart's folder.
    pub fn templates(&self) -> HashMap<String, Arc<File>> {
        let dependencies = self.metadata.get("dependencies").items();
        let aliases =
            Vec::from_iter(dependencies.iter().map(|it| (it.text_at("name"), it.text_at("alias"))));
        let (own, mut all) = (self.metadata.text_at("name"), HashMap::new());
        for (path, (_, file)) in &self.files {
            let path = path.to_string_lossy().replace('\\', "/");
            for (name, alias) in aliases.iter().filter(|(_, alias)| !alias.is_empty()) {
                let rest = path.strip_prefix(&format!("charts/{name}/"));
                all.extend(rest.map(|rest| (format!("{own}/charts/{alias}/{rest}"), file.clone())));
            }
            all.insert(format!("{own}/{path}"), file.clone());
        }
        all
    }

    /// Those of the subcharts first.
    pub fn default_values(&self) -> Vec<Part> {
        let is_default = |path: &Path| {
            path.ends_with("values.yaml")
                && self.files.contains_key(&path.with_file_name("Chart.yaml"))
        };
        let mut all = Vec::from_iter(self.files.iter().filter(|(path, _)| is_default(path)));
        all.sort_by_key(|(path, _)| std::cmp::Reverse(path.iter().count()));
        let editable = all.into_iter().map(|(_, (_, file))| file);
        editable.filter(|file| file.path.is_some()).map(File::first_root).collect()
    }
}
