//! `kubeverdict rehearse`: a snapshot and a plan in, and what happens to each object out.

mod json;
mod snapshot;
mod text;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::Outcome;
use super::input::{Input, InputFlags};
use super::output::{Format, OutputFlags, Summary, stdout};
use super::settings::SettingsFlags;
use crate::diagnostic::secrecy::Withheld;
use crate::rehearse::kubelet::{ADDRESS_TYPES, Preferences};
use crate::rehearse::manifests::{Manifests, Placed};
use crate::rehearse::node_ranges::ClusterCidr;
use crate::rehearse::{Plan, Rehearsal};
use crate::server::Settings;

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

fn deletion(text: &str) -> Result<String, &'static str> {
    let is_whole = matches!(text.split('/').count(), 2 | 3) && !text.split('/').any(str::is_empty);
    is_whole
        .then(|| text.into())
        .ok_or("write KIND/NAME or KIND/NAMESPACE/NAME, such as Service/web")
}

impl Rehearse {
    pub fn run(&self) -> io::Result<Outcome> {
        let settings = self.settings.read()?;
        if settings.targets.len() > 1 {
            return Err(io::Error::other(
                "a rehearsal is about one cluster; give one --kubernetes-version",
            ));
        }
        let (mut plan, inputs) = (self.plan()?, self.inputs()?);
        let mut pieces = Vec::new();
        for input in inputs.iter().flatten().filter(|input| input.non_manifest.is_none()) {
            input.pieces().try_for_each(|piece| piece.map(|piece| pieces.push((input, piece))))?;
        }
        let sources: Vec<_> = pieces.iter().map(|(input, piece)| input.source(piece)).collect();
        let (mut manifests, objects) = Manifests::read(&sources);
        // A snapshot alone is reviewed, unless the manifests were asked for by name.
        let needs_none = inputs.is_none() || self.input.paths.is_empty() && !self.state.is_empty();
        if objects.is_empty() && manifests.flawed.is_empty() && !needs_none {
            return Err(io::Error::other("the input holds no objects, so nothing was rehearsed"));
        }
        plan.manifests = objects;
        let mut rehearsal = Rehearsal::new(&settings, plan);
        for path in &self.state {
            snapshot::read(path, &settings, &mut |object| rehearsal.observe_stored(object))?;
        }
        let cluster = Input::in_memory("cluster".into(), Vec::new());
        let steps = manifests.place(rehearsal.play()).into_iter().map(|placed| {
            let piece = placed.source.and_then(|index| pieces.get(index));
            (piece.map_or(&cluster, |(input, _)| input), placed)
        });
        let files = inputs.iter().flatten().count();
        self.print(&steps.collect::<Vec<_>>(), files, &manifests.withheld, &settings)
    }

    fn print(
        &self,
        steps: &[(&Input, Placed)],
        files: usize,
        withheld: &Withheld,
        settings: &Settings,
    ) -> io::Result<Outcome> {
        let (flags, mut out) = (&self.output, stdout());
        let ok = steps.iter().all(|(_, it)| flags.denied.first_failure(&it.verdict).is_none());
        match flags.output {
            Format::Text => text::write(&mut out, steps, flags, settings)?,
            Format::Json => json::write(&mut out, ok, steps, withheld)?,
            _ => {
                let mut printer = flags.printer(settings);
                let mut summary = Summary::new(settings, files, flags.denied);
                printer.start(&mut out)?;
                for (input, Placed { verdict, .. }) in steps {
                    summary.count(verdict);
                    printer.verdict(&mut out, input, verdict)?;
                }
                printer.finish(&mut out, &summary)?;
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

    /// None if no manifests are named, and none are needed.
    fn inputs(&self) -> io::Result<Option<Vec<Input>>> {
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
        (!self.input.paths.is_empty() || !needs_none).then(|| self.input.gather()).transpose()
    }
}
