//! The pod CIDRs that the controller manager gives to Nodes.

mod flags;
mod range;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use api::core_v1::Node;
use ipnet::IpNet;

pub use flags::ClusterCidr;

use super::selector::{Labels, labels_of};
use super::step::some_of;
use super::work::Work;
use super::{Failure, Stored};
use crate::model::formats::ip;
use crate::server::Settings;
use crate::server::rules::prelude::*;
use range::{DEFAULT_NAME, Family, Range, overlap};

pub(super) const FINALIZER: &str = "networking.k8s.io/cluster-cidr-finalizer";
pub(super) const HAS_CLUSTER_CIDRS: Releases = Releases::between(25, 28);

/// The ranges, and the blocks that Nodes hold. A new Node gets the lowest free block.
pub struct NodeRanges {
    reads_objects: bool,
    /// Whether there is or was a range. If not, something else gives Pods their addresses.
    is_active: bool,
    /// In the order in which they are tried.
    ranges: Vec<Range>,
    nodes: BTreeMap<String, Member>,
    /// Each with its Node. The service ranges have none.
    taken: BTreeSet<Taken>,
    /// Where each search ended, so that filling a range takes linear time. None if it is full.
    searched: BTreeMap<Family, Option<IpNet>>,
    /// The names that ranges have had.
    names: BTreeSet<String>,
    work: Work,
}

type Taken = (IpNet, Option<String>);

struct Member {
    blocks: Vec<IpNet>,
    labels: Labels,
}

/// A Node's blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assignment {
    /// Empty if the Node has none and there are no ranges.
    pub pod_cidrs: Vec<String>,
    /// The range that gave them. None if the Node came with them.
    pub range: Option<String>,
}

impl NodeRanges {
    /// ClusterCIDR objects count only on the releases that have them, 1.25 to 1.28.
    pub fn new(settings: &Settings, cluster_cidr: Option<&ClusterCidr>) -> Self {
        let mut ranges = Self {
            reads_objects: HAS_CLUSTER_CIDRS.contains(settings.cluster.release),
            is_active: false,
            ranges: Vec::new(),
            nodes: BTreeMap::new(),
            taken: BTreeSet::new(),
            searched: BTreeMap::new(),
            names: BTreeSet::new(),
            work: Work::default(),
        };
        ranges.avoid(&settings.cluster.service_ranges);
        if let Some(families) = cluster_cidr.map(|flag| flag.0.clone()) {
            let name = DEFAULT_NAME.into();
            ranges.add(Range { name, families, selector: None, is_deleted: false });
        }
        ranges
    }

    /// Takes note of a Node or ClusterCIDR that exists. Other kinds are ignored.
    pub fn observe(&mut self, object: &Stored) {
        match object.kind() {
            "Node" => self.occupy(object, own_blocks(object)),
            "ClusterCIDR" if self.reads_objects => self.add(Range::of(object.view())),
            _ => {}
        }
    }

    /// Gives a Node its blocks, unless it has some, and writes them into it.
    ///
    /// # Errors
    /// If no range selects the Node or has room, if another Node holds its own blocks, or if the
    /// work is past its limit.
    pub fn assign(&mut self, node: &mut Stored) -> Result<Assignment, Failure> {
        let (mut blocks, mut range) = (own_blocks(node), None);
        let is_known = self.nodes.get(&node.key.name).is_some_and(|it| it.blocks == blocks);
        let shared = if is_known { None } else { self.shared_with_another(&blocks) };
        if blocks.is_empty() && self.is_active {
            let chosen = self.choose(&labels_of(node.metadata().labels()));
            let (source, free) = self.work.check().and(chosen)?;
            (range, blocks) = (Some(source), free);
            let spec = node.view::<Node>().spec();
            for block in blocks.iter().map(IpNet::to_string) {
                spec.pod_cidr().default_to(&block);
                spec.pod_cidrs().push().set(&block);
            }
        }
        let pod_cidrs = blocks.iter().map(IpNet::to_string).collect();
        self.occupy(node, blocks);
        shared.map_or(Ok(Assignment { pod_cidrs, range }), Err)
    }

    /// Frees a Node's blocks. Returns the deleted ranges that go with it, as it was their last.
    pub fn delete_node(&mut self, name: &str) -> Vec<String> {
        self.vacate(name);
        let is_gone = |range: &mut Range| range.is_deleted && users(&self.nodes, range).is_empty();
        self.ranges.extract_if(.., is_gone).map(|range| range.name).collect()
    }

    /// The range serves no new Node. Returns the Nodes for which it stays.
    pub fn delete_range(&mut self, name: &str) -> Vec<String> {
        let Some(range) = self.ranges.iter_mut().find(|it| it.name == name) else { return vec![] };
        range.is_deleted = true;
        let users = users(&self.nodes, range);
        self.ranges.retain(|range| range.name != name || !users.is_empty());
        users
    }

    pub(super) fn blocks_of(&self, node: &str) -> &[IpNet] {
        self.nodes.get(node).map_or(&[], |member| &member.blocks)
    }

    pub(super) fn avoid(&mut self, service_ranges: &[IpNet]) {
        self.taken.extend(service_ranges.iter().map(|range| (range.trunc(), None)));
    }

    fn add(&mut self, range: Range) {
        self.is_active = true;
        let is_new = self.names.insert(range.name.clone());
        match self.ranges.iter_mut().take_while(|_| !is_new).find(|it| it.name == range.name) {
            Some(known) => {
                *known = Range { is_deleted: known.is_deleted || range.is_deleted, ..range }
            }
            None => {
                let rank = range.rank();
                self.ranges.insert(self.ranges.partition_point(|it| it.rank() <= rank), range);
            }
        }
    }

    /// The range's name, and its blocks.
    fn choose(&mut self, labels: &Labels) -> Result<(String, Vec<IpNet>), Failure> {
        let Self { ranges, taken, searched, work, .. } = self;
        let mut free_block = |family: &Family| {
            work.afford(15);
            let start = searched.entry(family.clone()).or_insert_with(|| family.first_block());
            let blocks = taken_from(taken, (*start)?).map(|(block, _)| *block);
            *start = family.free_block((*start)?, blocks.take_while(|_| work.afford(3)));
            *start
        };
        let mut passed = Vec::new();
        let affordable = ranges.iter().take_while(|range| work.afford(range.size()));
        for range in affordable.filter(|it| it.selects(labels) && !it.families.is_empty()) {
            match range.families.iter().map(&mut free_block).collect() {
                Some(blocks) if !range.is_deleted => return Ok((range.name.clone(), blocks)),
                _ => passed.push(fmt::from_fn(|out| {
                    let state = if range.is_deleted { "deleted" } else { "full" };
                    write!(out, "{} is {state}", range.label())
                })),
            }
        }
        let why = if passed.is_empty() { "no range selects it".into() } else { some_of(passed) };
        Err(Failure(format!("gets no pod CIDR (CIDRNotAvailable): {why}")))
    }

    fn shared_with_another(&self, blocks: &[IpNet]) -> Option<Failure> {
        blocks.iter().find_map(|own| {
            let mut shared = taken_from(&self.taken, *own).take_while(|(it, _)| overlap(it, own));
            let (block, node) = shared.find_map(|(it, node)| Some((it, node.as_ref()?)))?;
            Some(Failure(format!(
                "its pod CIDR {own} overlaps {block} of Node {node}, so their Pods may get the same address; choose another, or leave it out"
            )))
        })
    }

    fn occupy(&mut self, node: &Stored, blocks: Vec<IpNet>) {
        let name = &node.key.name;
        self.work.earn();
        if self.blocks_of(name) != blocks {
            self.vacate(name);
        }
        self.taken.extend(blocks.iter().map(|&block| (block, Some(name.clone()))));
        let labels = labels_of(node.metadata().labels());
        self.nodes.insert(name.clone(), Member { blocks, labels });
    }

    fn vacate(&mut self, node: &str) {
        for block in self.nodes.remove(node).into_iter().flat_map(|member| member.blocks) {
            self.taken.remove(&(block, Some(node.into())));
            self.searched.clear();
        }
    }
}

/// In order, the blocks that hold `start`, and then all from it on.
fn taken_from(taken: &BTreeSet<Taken>, start: IpNet) -> impl Iterator<Item = &Taken> {
    let wider = (0..start.prefix_len()).filter_map(move |it| IpNet::new(start.addr(), it).ok());
    let holding = wider.map(|block| block.trunc()).flat_map(move |block| {
        taken.range((block, None)..).take_while(move |(own, _)| *own == block)
    });
    holding.chain(taken.range((start, None)..))
}

fn own_blocks(node: &Stored) -> Vec<IpNet> {
    let texts = node.view::<Node>().spec().pod_cidrs().values();
    texts.filter_map(ip::parse_cidr).map(|block| block.value.trunc()).collect()
}

fn users(nodes: &BTreeMap<String, Member>, range: &Range) -> Vec<String> {
    let uses =
        |it: &Member| it.blocks.iter().any(|it| range.contains(it)) && range.selects(&it.labels);
    nodes.iter().filter(|(_, member)| uses(member)).map(|(name, _)| name.clone()).collect()
}
