//! `kubeverdict check`: manifests in, diagnostics out.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::earlier;
use super::input::{self, Input, InputFlags, read_ahead};
use super::output::OutputFlags;
use super::render::{Render, RenderFlags, Request};
use super::report::Report;
use super::schemas::SchemaFlags;
use super::settings::SettingsFlags;
use super::triage::TriageFlags;
use crate::model::DEFAULT_NAMESPACE;
use crate::model::formats::names;
use crate::project::{Apply, Earlier, Project};
use crate::server::Settings;

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    pub input: InputFlags,
    #[command(flatten)]
    pub output: OutputFlags,
    #[command(flatten)]
    pub triage: TriageFlags,
    #[command(flatten)]
    render: RenderFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
    #[command(flatten)]
    upgrade: UpgradeFlags,
    #[command(flatten)]
    pub settings: SettingsFlags,
    #[command(flatten)]
    schemas: SchemaFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Other objects")]
struct ClusterFlags {
    /// An export of the cluster, as from kubeverdict snapshot: a file, a folder or -
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    state: Vec<PathBuf>,
    /// The input is all that the cluster holds, so what it lacks is missing
    #[arg(long)]
    complete: bool,
    /// For objects that name none [default: default]
    #[arg(short, long, value_name = "NAME", value_parser = namespace)]
    namespace: Option<String>,
}

fn namespace(name: &str) -> Result<String, String> {
    names::dns_label(name).map(|()| name.into())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Upgrades")]
struct UpgradeFlags {
    /// Judges each object as a change of its earlier form in this file or folder
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,
    /// The same, with the earlier form from this commit
    #[arg(long, value_name = "GIT_REF", conflicts_with = "old")]
    since: Option<String>,
    /// The tool that deploys the manifests [default: client]
    #[arg(long, value_name = "TOOL")]
    apply: Option<Apply>,
    #[command(flatten)]
    tool: earlier::ToolFlags,
}

impl Check {
    /// One pass over the input, which reports on its share.
    pub fn examine(&self, mut settings: Settings, report: &mut Report) -> io::Result<()> {
        let schemas = self.schemas.open(&mut settings, &self.settings.kubernetes_version)?;
        let mut inputs = self.input.share.gather(&self.input)?;
        let files = inputs.iter().filter(|input| !input.is_context).count();
        let has_earlier = self.upgrade.since.is_some() || !self.upgrade.old.is_empty();
        if files == 0 && !inputs.is_empty() && !self.render.render && !has_earlier {
            return Ok(());
        }
        read_ahead(&mut inputs);
        let mut render = Render::start(self.render_request(), &mut settings, &mut inputs)?;
        let exports: io::Result<Vec<_>> =
            self.cluster.state.iter().map(|it| input::gather_one(it)).collect();
        let exports: Vec<Input> = exports?.into_iter().flatten().collect();
        schemas.download_ahead(&settings, &inputs);
        let mut project = self.project(&settings, &inputs, &exports, render.earlier.take())?;
        project.created_namespaces = render.created_namespaces.take();

        // A comment in the source of a unit may ignore a finding too.
        let project = project.triaged(report.enter(self, &settings, files)? || self.render.render);
        let changes =
            earlier::check_all(&project, (&self.input, &inputs), &mut |input, verdicts| {
                for verdict in report.readable(verdicts) {
                    render
                        .take(&inputs, input, verdict)
                        .map_or(Ok(()), |it| report.add(input, it))?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        report.summary.add_changes(changes);
        report.add_placed(render.placed())?;
        report.summary.complete &= schemas.finish();
        report.summary.remarks.extend(render.notes());
        Ok(())
    }

    fn render_request(&self) -> Request<'_> {
        Request {
            flags: &self.render,
            input: &self.input,
            since: self.upgrade.since.as_deref(),
            namespace: self.cluster.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE),
            apply: self.upgrade.apply,
            is_complete: self.cluster.complete,
        }
    }

    fn project<'a>(
        &self,
        settings: &'a Settings,
        inputs: &'a [Input],
        exports: &'a [Input],
        rendered_before: Option<Earlier>,
    ) -> io::Result<Project<'a>> {
        let (mut project, paths) = (input::project(settings, inputs), &self.input.paths);
        let ClusterFlags { state, complete, namespace } = &self.cluster;
        if let Some(namespace) = namespace {
            project = project.in_namespace(namespace);
        }
        if self.output.verbose {
            project = project.noting_webhooks();
        }
        if *complete {
            project = project.complete();
        }
        if exports.iter().any(Input::is_stdin) && inputs.iter().any(Input::is_stdin) {
            return Err(io::Error::other(
                "standard input can be the export or the manifests, not both",
            ));
        } else if !state.is_empty() {
            project = project.with_state(input::state(exports)?);
        }
        let UpgradeFlags { old, since, apply, tool } = &self.upgrade;
        project = tool.tell(project);
        if let Some(apply) = *apply {
            project = project.sent_by(apply);
        }
        let earlier = match (rendered_before, since) {
            (Some(earlier), _) => earlier,
            (None, Some(revision)) => earlier::from_git(revision, paths, project.namespace())?,
            (None, None) if old.is_empty() => return Ok(input::with_index(project, inputs)),
            (None, None) => earlier::from_paths(old, project.namespace())?,
        };
        Ok(input::with_index(project.changing(earlier), inputs))
    }
}
