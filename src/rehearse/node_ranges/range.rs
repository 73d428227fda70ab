//! One range that Nodes get their blocks from, and its place among the others.

use std::cmp::Reverse;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use api::core_v1::NodeSelectorTerm;
use api::networking_v1alpha1::ClusterCIDR;
use ipnet::IpNet;

use crate::model::formats::ip;
use crate::rehearse::selector::{Labels, Requirement, Selector};
use crate::server::rules::prelude::*;

/// The ClusterCIDR that the controller makes from `--cluster-cidr`.
pub(super) const DEFAULT_NAME: &str = "default-cluster-cidr";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Family {
    pub cidr: IpNet,
    /// The prefix length of each Node's block.
    pub block_length: u8,
}

pub(super) struct Range {
    pub name: String,
    pub families: Vec<Family>,
    /// Unlike the scheduler, this controller wants every term to match.
    pub selector: Option<Vec<Selector>>,
    pub is_deleted: bool,
}

impl Range {
    pub fn of(object: At<ClusterCIDR>) -> Self {
        let spec = object.spec();
        let family = |text: At<Str>| {
            let cidr = ip::parse_cidr(text.get())?.value.trunc();
            let host_bits = u8::try_from(spec.per_node_host_bits().get()).ok()?;
            let block_length = cidr.max_prefix_len().checked_sub(host_bits)?;
            (block_length >= cidr.prefix_len()).then_some(Family { cidr, block_length })
        };
        let term = |term: At<NodeSelectorTerm>| {
            let requirements = term.match_expressions().iter().chain(term.match_fields());
            Selector(requirements.map(Requirement::of).collect())
        };
        let selector = spec.node_selector().if_set();
        let selector = selector.map(|it| it.node_selector_terms().iter().map(term).collect());
        Self {
            name: object.metadata().name().get().into(),
            families: [spec.ipv4(), spec.ipv6()].into_iter().filter_map(family).collect(),
            selector,
            is_deleted: object.metadata().deletion_timestamp().is_set(),
        }
    }

    pub fn selects(&self, labels: &Labels) -> bool {
        self.selector.iter().flatten().all(|term| term.matches(labels))
    }

    /// The work of trying it for one Node.
    pub fn size(&self) -> usize {
        2 + self.selector.iter().flatten().map(Selector::size).sum::<usize>()
    }

    pub fn contains(&self, block: &IpNet) -> bool {
        self.families.iter().any(|family| family.cidr.contains(block))
    }

    /// The lowest goes first. Ranges without a selector come last, and tie but for the default one.
    pub fn rank(&self) -> impl Ord + use<> {
        let tie_break = self.selector.as_ref().map(|selector| {
            let block_bits = self.families.iter().map(|it| it.block_length - it.cidr.prefix_len());
            let first = self.families.first();
            (
                Reverse(selector.iter().map(|term| term.0.len()).sum::<usize>()),
                block_bits.min(),
                first.map(|it| it.cidr.max_prefix_len() - it.block_length),
                selector.clone(),
                first.map(|it| it.cidr.to_string()),
            )
        });
        (tie_break.is_none(), tie_break, self.name != DEFAULT_NAME)
    }

    pub fn label(&self) -> String {
        format!("{} ({})", self.name, listed(self.families.iter().map(|it| it.cidr), "and"))
    }
}

impl Family {
    pub fn first_block(&self) -> Option<IpNet> {
        IpNet::new(self.cidr.network(), self.block_length).ok()
    }

    /// The lowest block from `candidate` on that overlaps none of `taken`, which is sorted by first
    /// address.
    pub fn free_block(
        &self,
        mut candidate: IpNet,
        taken: impl Iterator<Item = IpNet>,
    ) -> Option<IpNet> {
        for block in taken.take_while(|block| overlap(block, &self.cidr)) {
            if block.network() > candidate.broadcast() {
                break;
            }
            if overlap(&block, &candidate) {
                let next = match block.broadcast().max(candidate.broadcast()) {
                    IpAddr::V4(last) => Ipv4Addr::from_bits(last.to_bits().checked_add(1)?).into(),
                    IpAddr::V6(last) => Ipv6Addr::from_bits(last.to_bits().checked_add(1)?).into(),
                };
                candidate = IpNet::new(next, self.block_length).ok()?;
            }
        }
        self.cidr.contains(&candidate).then_some(candidate)
    }
}

pub(super) fn overlap(one: &IpNet, other: &IpNet) -> bool {
    one.contains(other) || other.contains(one)
}
