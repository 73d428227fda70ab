//! Renders a chart with the real helm, from a copy that holds only vetted files.

mod capabilities;
mod chart;
mod remote;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) use chart::Chart;
pub(super) use remote::{RemoteChart, is_chart_address, is_plain_name};

use super::kustomize::post_render;
use super::obstacle::{Attempt, Cause, Obstacle};
use super::programs::{Programs, copy, digest, put, run};
use super::repository::Repository;
use super::unit::Built;
use crate::model::cluster::{Cluster, Releases};
use crate::model::wording::quoted;
use crate::project::manifest::unknown::has_mark;
use crate::project::rendered::{ChartOrigins, File, Origins, Part, Recipe, Spot};

#[derive(Clone)]
pub(super) enum ChartSource {
    Local(Chart),
    Remote(RemoteChart),
}

/// A chart with its values.
#[derive(Clone)]
pub(super) struct Release {
    pub chart: ChartSource,
    pub name: String,
    pub namespace: String,
    /// Files of a remote chart, which come before the `values`.
    pub own_values_files: Vec<String>,
    /// Those in the repository that hold some of the `values`.
    pub values_files: Vec<(PathBuf, Arc<File>)>,
    /// The one that wins comes last.
    pub values: Vec<Part>,
    /// How many of the `values` stand under some that only the cluster has, if it has any.
    pub overridden: Option<usize>,
    /// Whole arguments, such as `--set=a=b`, each with where it is written.
    pub options: Vec<(String, Part)>,
    /// Flux's.
    pub post_renderers: Vec<Part>,
    /// Whether nobody has said which values it is installed with.
    pub has_only_defaults: bool,
}

impl Release {
    pub fn new(chart: ChartSource, name: &str, namespace: &str) -> Self {
        let (own_values_files, values_files, values, overridden, options, post_renderers) =
            Default::default();
        let (name, namespace) = (name.into(), namespace.into());
        Self {
            chart,
            name,
            namespace,
            own_values_files,
            values_files,
            values,
            overridden,
            options,
            post_renderers,
            has_only_defaults: false,
        }
    }

    pub fn add_values_file(&mut self, repository: &Repository, path: &Path) -> Attempt<()> {
        let file = repository.file(path)?;
        self.values_files.push((path.into(), file.clone()));
        self.add_values(&file)
    }

    pub fn add_values(&mut self, file: &Arc<File>) -> Attempt<()> {
        if let Some(flaw) = file.flaw() {
            return Err(Obstacle::broken(&flaw.message).at(Spot::new(file, flaw.span)));
        } else if file.roots().any(|values| values.at("sops.mac").is_present()) {
            self.add_unknown_values();
        } else {
            self.values.extend(file.roots());
        }
        Ok(())
    }

    pub fn add_unknown_values(&mut self) {
        self.overridden = Some(self.values.len());
    }

    pub fn fingerprint(&self) -> u64 {
        let chart = match &self.chart {
            ChartSource::Local(chart) => chart.fingerprint(),
            ChartSource::Remote(remote) => digest(remote),
        };
        let parts =
            Vec::from_iter(self.values.iter().chain(&self.post_renderers).map(Part::to_json));
        let options = Vec::from_iter(self.options.iter().map(|(option, _)| option));
        digest((
            chart,
            &self.name,
            &self.namespace,
            &self.own_values_files,
            parts,
            options,
            self.overridden,
        ))
    }

    /// One output, or one for each group of releases that get the same.
    pub fn build(&self, programs: &Programs, home: &Spot) -> Attempt<Vec<Built>> {
        let chart = match &self.chart {
            ChartSource::Local(chart) => chart.completed(programs)?,
            ChartSource::Remote(remote) => remote.pull(programs)?,
        };
        let asks_release = chart.has_archives() || chart.mentions("", "Capabilities");
        let differs = asks_release || chart.mentions("Chart.yaml", "kubeVersion");
        let mut texts: Vec<(String, Releases)> = Vec::new();
        for cluster in programs.clusters.iter().rev().take(if differs { usize::MAX } else { 1 }) {
            let key = digest((self.fingerprint(), cluster.release.minor()));
            let text = programs.output(key, || self.template(programs, &chart, cluster));
            let text = text.map_err(|obstacle| self.explain(obstacle, &chart))?;
            let own = Releases::between(cluster.release.minor(), cluster.release.minor());
            match texts.iter_mut().find(|(other, _)| *other == text) {
                Some((_, releases)) => *releases = releases.and(own),
                None => texts.push((text, own)),
            }
        }
        let is_one_for_all = texts.len() == 1;
        let finish = |(text, releases)| {
            let mut built = (text, Recipe::Chart(self.origins(&chart)));
            for spec in &self.post_renderers {
                let origins = Origins { home: home.clone(), recipe: built.1 };
                built = post_render(programs, &File::new(None, built.0, Some(origins)), spec)?;
            }
            Ok(Built {
                text: built.0,
                recipe: built.1,
                releases: (!is_one_for_all).then_some(releases),
            })
        };
        texts.into_iter().map(finish).collect()
    }

    /// A template may turn an unknown value into anything, so then only given values are sure.
    fn doubt(&self) -> Option<usize> {
        let is_marked = self.values.iter().any(|values| values.any(&|it| has_mark(it.text())))
            || self.options.iter().any(|(option, _)| has_mark(option));
        self.overridden.or(is_marked.then_some(0))
    }

    fn origins(&self, chart: &Chart) -> ChartOrigins {
        let mut values = chart.default_values();
        let overridden = self.doubt().map(|count| count + values.len());
        values.extend(self.values.iter().chain(self.options.iter().map(|(_, part)| part)).cloned());
        ChartOrigins { templates: chart.templates(), values, overridden }
    }

    fn template(&self, programs: &Programs, chart: &Chart, cluster: &Cluster) -> Attempt<String> {
        if !is_plain_name(&self.name) {
            return Err(Obstacle::broken(format!(
                "{} cannot be the name of a release",
                quoted(&self.name)
            )));
        }
        let (stage, served) = (programs.folder()?, capabilities::api_versions(cluster));
        for (inner, (path, file)) in
            chart.files.iter().filter(|(inner, _)| *inner != Path::new(".helmignore"))
        {
            let staged = stage.path().join("chart").join(inner);
            match capabilities::with_true_answers(&file.text, &served) {
                std::borrow::Cow::Owned(text) => put(&staged, |staged| fs::write(staged, text))?,
                _ => copy(path, &staged)?,
            }
        }
        let mut helm = programs.command("helm");
        helm.current_dir(&stage).args(["template", &self.name, "./chart"]);
        helm.arg(format!("--namespace={}", self.namespace));
        // No patch is chosen, so a chart that asks for one is served.
        helm.arg(format!("--kube-version={}.99", cluster.release));
        helm.arg(format!("--api-versions={}", Vec::from_iter(served).join(",")));
        let own =
            self.own_values_files.iter().map(|name| chart.document(name.trim_start_matches("./")));
        for (number, values) in
            own.chain(self.values.iter().cloned()).filter(Part::is_present).enumerate()
        {
            fs::write(
                stage.path().join(format!("values-{number}.json")),
                values.to_json().to_string(),
            )?;
            helm.arg(format!("--values=values-{number}.json"));
        }
        if !self.options.iter().any(|(option, _)| option == "--skip-crds") {
            helm.arg("--include-crds");
        }
        // Helm follows a schema's references to any address or file, also in an archive.
        if chart.has_archives() && !programs.may_fetch || chart.refers_elsewhere() {
            helm.arg("--skip-schema-validation");
        }
        run(helm.args(self.options.iter().map(|(option, _)| option))).map_err(|obstacle| {
            let release = cluster.release.to_string();
            Obstacle {
                message: obstacle.message.replace(&format!("v{release}.99"), &release),
                ..obstacle
            }
        })
    }

    fn explain(&self, obstacle: Obstacle, chart: &Chart) -> Obstacle {
        let message = &obstacle.message;
        let named = chart.templates().into_iter().filter(|(path, _)| path.contains("/templates/"));
        let first = named.filter_map(|(path, file)| Some((message.find(&path)?, path.len(), file)));
        let spot = first.min_by_key(|(at, length, _)| (*at, usize::MAX - length)).map(
            |(at, length, file)| {
                let line = message
                    .get(at + length..)
                    .and_then(|rest| rest.split([':', ')', ' ']).nth(1)?.parse().ok());
                Spot::line_from(&file, file.offset(line.unwrap_or(1), 1))
            },
        );
        let demanded = chart.metadata.get("kubeVersion");
        let spot =
            spot.or_else(|| message.contains("requires kubeVersion").then(|| demanded.spot()));
        let is_demand = message.contains("execution error at")
            || message.contains("specifications of the schema");
        let is_syntax = message.contains("parse error at");
        let asks =
            || chart.files.values().any(|(_, file)| capabilities::asks_the_cluster(&file.text));
        let doubt = match () {
            () if obstacle.cause != Cause::Broken || is_syntax => None,
            () if self.doubt().is_some() => Some("some values are only in the cluster"),
            () if is_demand && self.has_only_defaults => {
                Some("the chart needs values; give them with --values or in ci/")
            }
            () if message.contains("execution error at") && asks() => {
                Some("the chart asks the cluster")
            }
            () => None,
        };
        let obstacle = Obstacle { spot: spot.filter(|spot| spot.file.path.is_some()), ..obstacle };
        match doubt {
            Some(doubt) => obstacle.in_doubt(doubt),
            None => obstacle,
        }
    }
}
