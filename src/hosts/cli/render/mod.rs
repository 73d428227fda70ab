//! `--render`: finds what would be deployed, and builds it with the real programs.

mod argo;
mod complaint;
mod flux;
mod helm;
mod kustomize;
mod notes;
mod obstacle;
mod placing;
mod plan;
mod programs;
mod repository;
mod roots;
mod scene;
mod since;
mod survey;
mod unbuilt;
mod unit;
mod workspace;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

pub(super) use kustomize::KUSTOMIZATIONS;
use notes::Notes;
use placing::Placing;
pub(super) use repository::joined;
use unbuilt::Unbuilt;
use workspace::Workspace;

use super::input::{Input, InputFlags};
use crate::project::{Apply, Earlier, Verdict};
use crate::server::Settings;

#[derive(clap::Args)]
#[command(next_help_heading = "Rendering")]
pub(super) struct RenderFlags {
    /// Builds kustomizations, charts, and the sources of Flux and Argo CD, with kustomize and helm
    #[arg(long)]
    pub render: bool,
    /// Also fetches remote charts, bases and repositories
    #[arg(long, requires = "render")]
    pub render_remote: bool,
    /// Values for each chart that no HelmRelease or Application installs
    #[arg(long, value_name = "FILE", requires = "render")]
    pub values: Vec<PathBuf>,
}

/// The flags of `check` that have a say in a render.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub flags: &'a RenderFlags,
    pub input: &'a InputFlags,
    pub since: Option<&'a str>,
    pub namespace: &'a str,
    pub apply: Option<Apply>,
    pub is_complete: bool,
}

/// Stands between the verdicts and their report, with `--render` and without.
pub(super) struct Render<'a> {
    /// Under `--since`, what the units and the other files were.
    pub earlier: Option<Earlier>,
    /// Those that Argo CD or Flux would create. None without `--render`.
    pub created_namespaces: Option<BTreeSet<String>>,
    unbuilt: Unbuilt<'a>,
    placing: Placing,
    notes: Notes,
}

impl<'a> Render<'a> {
    /// Puts each unit's output among the `inputs`, in place of the files that it is made of.
    pub fn start(
        request: Request<'a>,
        settings: &mut Settings,
        inputs: &mut Vec<Input>,
    ) -> io::Result<Self> {
        let (unbuilt, notes) = (Unbuilt::new(request.input), Notes::new(request.flags.render));
        let mut render = Self {
            earlier: None,
            created_namespaces: None,
            unbuilt,
            placing: Placing::default(),
            notes,
        };
        if request.flags.render {
            let workspace = Workspace::open(request, settings, inputs)?;
            let mut units = workspace.plan();
            let mut before = request
                .since
                .map(|revision| since::Before::read(&workspace, revision))
                .transpose()?;
            render.notes.untouched = before.as_ref().map_or(0, |before| before.narrow(&mut units));
            workspace.finish(&mut units)?;
            render.earlier =
                before.as_mut().map(|it| it.earlier(&workspace, &units)).transpose()?;
            let creators = units.iter().filter(|unit| unit.creates_namespace);
            render.created_namespaces = Some(creators.map(|unit| unit.namespace.clone()).collect());
            workspace.exchange(&units, settings, inputs);
            render.placing = Placing::new(&workspace, units);
            render.placing.earlier_outputs = before.map(|it| it.outputs()).unwrap_or_default();
            render.unbuilt.survey = Some(workspace.survey);
        }
        Ok(render)
    }

    /// None for a verdict on rendered text, which [`placed`](Self::placed) gives at the end.
    pub fn take(
        &mut self,
        inputs: &[Input],
        input: &Input,
        mut verdict: Verdict,
    ) -> Option<Verdict> {
        if input.rendering.is_some() || self.placing.earlier_outputs.contains_key(&input.path) {
            self.placing.add(input, verdict);
            return None;
        }
        self.unbuilt.excuse(inputs, input, &mut verdict, false);
        self.notes.count(input, &verdict);
        Some(verdict)
    }

    /// Each in the file that a person must edit.
    pub fn placed(&mut self) -> Vec<(Input, Verdict)> {
        let provisional = self.placing.provisional_units();
        let all = std::mem::take(&mut self.placing).finish(&mut self.notes);
        let in_file = |(path, mut verdict): (PathBuf, Verdict)| {
            let input = Input::file(path, false);
            let is_built = !verdict.units.iter().all(|unit| provisional.contains(unit));
            if !is_built
                || verdict.identity.as_ref().is_some_and(|it| it.api_version.contains("fluxcd.io/"))
            {
                self.unbuilt.excuse(&[], &input, &mut verdict, is_built);
            }
            self.notes.count(&input, &verdict);
            (input, verdict)
        };
        all.into_iter().map(in_file).collect()
    }

    /// What is said once, with the summary.
    pub fn notes(&self) -> Vec<String> {
        self.notes.worded()
    }
}
