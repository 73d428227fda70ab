//! `kubeverdict check`: manifests in, diagnostics out.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::input::{self, Input, InputFlags, read_ahead};
use super::output::{OutputFlags, Summary, stdout};
use super::render::{Render, RenderFlags, Request};
use super::schemas::SchemaFlags;
use super::settings::SettingsFlags;
use super::{Outcome, complain, earlier};
use crate::model::DEFAULT_NAMESPACE;
use crate::model::formats::names;
use crate::project::{Apply, Earlier, Project, Status, Verdict};
use crate::server::Settings;

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    render: RenderFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
    #[command(flatten)]
    upgrade: UpgradeFlags,
    #[command(flatten)]
    settings: SettingsFlags,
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
    pub fn run(&self) -> io::Result<Outcome> {
        let mut settings = self.settings.read()?;
        let schemas = self.schemas.open(&mut settings, &self.settings.kubernetes_version)?;
        let mut inputs = self.input.gather()?;
        read_ahead(&mut inputs);
        let files = inputs.len();
        let mut render = Render::start(self.render_request(), &mut settings, &mut inputs)?;
        let exports: io::Result<Vec<_>> =
            self.cluster.state.iter().map(|it| input::gather_one(it)).collect();
        let exports: Vec<Input> = exports?.into_iter().flatten().collect();
        schemas.download_ahead(&settings, &inputs);
        let mut project = self.project(&settings, &inputs, &exports, render.earlier.take())?;
        project.created_namespaces = render.created_namespaces.take();

        let (mut out, mut printer) = (stdout(), self.output.printer(&settings));
        let mut summary = Summary::new(&settings, files, self.output.denied);
        printer.start(&mut out)?;
        let mut report = |input: &Input, verdict: Verdict| {
            if verdict.status != Status::Empty || !verdict.diagnostics.is_empty() {
                summary.count(&verdict);
                printer.verdict(&mut out, input, &verdict)?;
            }
            io::Result::Ok(())
        };
        let mut is_complete = true;
        let changes =
            earlier::check_all(&project, (&self.input, &inputs), &mut |input, verdicts| {
                is_complete &= verdicts.as_ref().inspect_err(|error| complain(error)).is_ok();
                for verdict in verdicts.into_iter().flatten() {
                    render.take(&inputs, input, verdict).map_or(Ok(()), |it| report(input, it))?;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        render.placed().into_iter().try_for_each(|(input, verdict)| report(&input, verdict))?;
        summary.complete &= schemas.finish() && is_complete;
        summary.remarks.extend(render.notes());
        summary.changes = changes;
        printer.finish(&mut out, &summary)?;
        out.flush().map(|()| summary.outcome())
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
