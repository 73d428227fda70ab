//! `kubeverdict rehearse`: a snapshot and a plan in, and what happens to each object out.

mod manifests;
mod pieces;
mod snapshot;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use manifests::Manifests;
use serde::Serialize;

use super::Outcome;
use super::input::InputFlags;
use super::output::{inert_json, stdout};
use super::settings::SettingsFlags;
use crate::rehearse::kubelet::{ADDRESS_TYPES, Preferences};
use crate::rehearse::node_ranges::ClusterCidr;
use crate::rehearse::{Plan, Rehearsal, Step};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.help(
    "Manifests to apply in order, or - for standard input [default: standard input, unless something is deleted or drained]"
)))]
pub(super) struct Rehearse {
    /// A snapshot, as from kubectl get … -A -o yaml: a file, a folder or - [default: an empty cluster]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    state: Vec<PathBuf>,
    /// Deletes this object before the manifests; also KIND/NAMESPACE/NAME
    #[arg(long, value_name = "KIND/NAME", value_parser = deletion)]
    delete: Vec<String>,
    /// Drains this Node after the manifests
    #[arg(long, value_name = "NODE")]
    drain: Option<String>,
    /// For manifests and deletions that name none [default: default]
    #[arg(short, long)]
    namespace: Option<String>,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    nodes: NodeFlags,
    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputFlags {
    /// The format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Fails on advice too
    #[arg(long)]
    deny_warnings: bool,
    /// In text, prints only what fails, and no summary
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Nodes")]
struct NodeFlags {
    /// Where new Nodes get their pod CIDRs: one CIDR, or one of each IP family
    #[arg(long, value_name = "CIDRS")]
    cluster_cidr: Option<String>,
    /// The prefix length of each Node's block, in a cluster of one IP family
    #[arg(long, value_name = "BITS", requires = "cluster_cidr")]
    node_cidr_mask_size: Option<u8>,
    /// [default: 24]
    #[arg(long, value_name = "BITS", requires = "cluster_cidr")]
    node_cidr_mask_size_ipv4: Option<u8>,
    /// [default: 64]
    #[arg(long, value_name = "BITS", requires = "cluster_cidr")]
    node_cidr_mask_size_ipv6: Option<u8>,
    /// Which of a Node's addresses the server uses, best first
    #[arg(long, value_name = "TYPES", value_delimiter = ',', default_values = ADDRESS_TYPES,
        value_parser = PossibleValuesParser::new(ADDRESS_TYPES), hide_possible_values = true)]
    kubelet_preferred_address_types: Vec<String>,
    /// For a Node that reports no port
    #[arg(long, value_name = "PORT", default_value_t = Preferences::default().port)]
    kubelet_port: u16,
}

#[derive(Serialize)]
struct Json<'s> {
    ok: bool,
    steps: &'s [Step],
}

fn deletion(text: &str) -> Result<String, &'static str> {
    let is_whole = matches!(text.split('/').count(), 2 | 3) && !text.split('/').any(str::is_empty);
    is_whole
        .then(|| text.into())
        .ok_or("write KIND/NAME or KIND/NAMESPACE/NAME, such as Service/web")
}

impl OutputFlags {
    fn fails(&self, step: &Step) -> bool {
        !step.ok || self.deny_warnings && !step.advice.is_empty()
    }
}

impl Rehearse {
    pub fn run(&self) -> io::Result<Outcome> {
        let settings = self.settings.read()?;
        if settings.targets.len() > 1 {
            return Err(io::Error::other(
                "a rehearsal is about one cluster; give one --kubernetes-version",
            ));
        }
        let mut plan = self.plan()?;
        let Manifests { objects, mut steps, withheld } = self.read_manifests()?;
        plan.manifests = objects;
        let mut rehearsal = Rehearsal::new(&settings, plan);
        for path in &self.state {
            snapshot::read(path, &settings, &mut |object| rehearsal.observe_stored(object))?;
        }
        steps.extend(rehearsal.play());
        steps.iter_mut().for_each(|step| manifests::conceal(step, &withheld));

        let (ok, mut out) = (!steps.iter().any(|step| self.output.fails(step)), stdout());
        match self.output.output {
            Format::Text => text::write(&mut out, &steps, &self.output)?,
            Format::Json => {
                let json = manifests::concealed_json(&Json { ok, steps: &steps }, &withheld)?;
                writeln!(out, "{}", inert_json(&json))?;
            }
        }
        out.flush().map(|()| if ok { Outcome::Accepted } else { Outcome::Refused })
    }

    fn plan(&self) -> io::Result<Plan> {
        let nodes = &self.nodes;
        let [ipv4, ipv6] = [nodes.node_cidr_mask_size_ipv4, nodes.node_cidr_mask_size_ipv6]
            .map(|own| own.or(nodes.node_cidr_mask_size));
        let cluster_cidr = nodes.cluster_cidr.as_ref().map(|it| ClusterCidr::new(it, ipv4, ipv6));
        let address_types = nodes.kubelet_preferred_address_types.clone();
        Ok(Plan {
            deletions: self.delete.clone(),
            manifests: Vec::new(),
            drain: self.drain.clone(),
            namespace: self.namespace.clone(),
            cluster_cidr: cluster_cidr.transpose().map_err(io::Error::other)?,
            kubelet: Preferences { address_types, port: nodes.kubelet_port },
        })
    }

    fn read_manifests(&self) -> io::Result<Manifests> {
        let is_stdin = |path: &PathBuf| path.as_os_str() == "-";
        let state_takes_stdin = self.state.iter().any(is_stdin);
        if state_takes_stdin && self.input.paths.iter().any(is_stdin) {
            return Err(io::Error::other(
                "standard input can be the snapshot or the manifests, not both",
            ));
        }
        let needs_none = !self.delete.is_empty()
            || self.drain.is_some()
            || state_takes_stdin
            || !self.state.is_empty() && io::stdin().is_terminal();
        if self.input.paths.is_empty() && needs_none {
            return Ok(Manifests::default());
        }
        let manifests = Manifests::read(&self.input.gather()?)?;
        // A snapshot alone is reviewed, unless the manifests were asked for by name.
        let is_review = self.input.paths.is_empty() && !self.state.is_empty();
        if manifests.objects.is_empty() && manifests.steps.is_empty() && !is_review {
            return Err(io::Error::other("the input holds no objects, so nothing was rehearsed"));
        }
        Ok(manifests)
    }
}
