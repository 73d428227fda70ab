//! The default filters. Those that no preemption can mend come first, so that they are named.

use super::obstacle::Obstacle;
use super::topology::Topology;
use super::volumes::{self, Mount};
use crate::rehearse::inventory::node::NO_EXECUTE;
use crate::rehearse::inventory::profile::Disk;
use crate::rehearse::inventory::{Inventory, Node, Pod, Profile, Site, SiteId};

pub(super) struct Filters<'a> {
    pub inventory: &'a Inventory,
    pub profile: &'a Profile,
    pub topology: &'a Topology,
    pub mounts: &'a [Mount],
    /// With a `nodeName`, a Pod passes the scheduler by and meets only the kubelet's checks.
    pub is_bound: bool,
}

impl<'a> Filters<'a> {
    /// The id must be that of a Node that exists. Once the work is spent, there is none.
    pub fn obstacle(&self, id: SiteId) -> Option<Obstacle<'a>> {
        let Self { inventory, profile, topology, mounts, is_bound } = *self;
        let site = inventory.site(id);
        let node = site.node.as_ref()?;
        if inventory.work.is_spent() || !inventory.work.afford(profile.work_on(node)) {
            return None;
        }
        if let Some(obstacle) = self.unsuited(site, node) {
            return Some(obstacle);
        }
        let chosen = match volumes::choose(mounts, site, node, &inventory.work) {
            Ok(chosen) => chosen,
            Err(obstacle) => return Some(obstacle),
        };
        let occupied = || {
            self.port_in_use(site)
                .or_else(|| self.without_room(site, node))
                .or_else(|| volumes::in_use(mounts, inventory))
        };
        if is_bound {
            return occupied();
        }
        topology
            .missing(inventory, node)
            .or_else(occupied)
            .or_else(|| self.disk_in_use(site))
            .or_else(|| volumes::past_attach_limit(inventory, (site, node), profile, &chosen))
            .or_else(|| topology.crowded(inventory, node))
    }

    fn unsuited(&self, site: &Site, node: &'a Node) -> Option<Obstacle<'a>> {
        let profile = self.profile;
        let taint = profile.untolerated(node).find(|it| !self.is_bound || it.effect == NO_EXECUTE);
        let affinity = || {
            let terms = profile.node_affinity.as_ref()?;
            (!terms.matches(&site.name, &node.labels)).then_some(Obstacle::NodeAffinity(terms))
        };
        let size = || {
            profile.requests.iter().find_map(|(resource, wanted)| {
                let allocatable = node.allocatable.get(resource);
                (wanted > allocatable).then_some(Obstacle::TooLarge {
                    resource,
                    wanted,
                    allocatable,
                })
            })
        };
        taint
            .map(Obstacle::Taint)
            .or_else(|| profile.node_selector.unmet(&node.labels).map(Obstacle::NodeSelector))
            .or_else(affinity)
            .or_else(size)
    }

    fn without_room(&self, site: &Site, node: &Node) -> Option<Obstacle<'a>> {
        let most = node.allocatable.get("pods");
        if site.pods.len() as i128 >= most {
            return Some(Obstacle::TooManyPods(most));
        }
        self.profile.requests.iter().find_map(|(resource, wanted)| {
            let free = node.allocatable.get(resource) - site.used.get(resource);
            (wanted > free.max(0)).then_some(Obstacle::Insufficient { resource, wanted, free })
        })
    }

    /// As far as the work of looking at each can be afforded.
    fn pods_on(
        &self,
        site: &Site,
        work: impl Fn(&Profile) -> usize,
    ) -> impl Iterator<Item = &'a Pod> {
        let inventory = self.inventory;
        let pods = site.pods.iter().map(move |&id| inventory.pod(id));
        pods.take_while(move |pod| {
            inventory.work.afford(6) && inventory.work.afford(work(&pod.profile))
        })
    }

    fn port_in_use(&self, site: &Site) -> Option<Obstacle<'a>> {
        self.profile.host_ports.iter().find_map(|port| {
            let mut pods = self.pods_on(site, |other| other.host_ports.len());
            let holder = pods.find(|pod| pod.profile.host_ports.iter().any(|it| it.collides(port)));
            Some(Obstacle::HostPort(port, holder?))
        })
    }

    fn disk_in_use(&self, site: &Site) -> Option<Obstacle<'a>> {
        self.profile.disks.iter().find_map(|disk| {
            let size = |other: &Profile| other.disks.iter().map(Disk::size).sum::<usize>();
            let mut pods = self.pods_on(site, |other| size(other).saturating_mul(disk.size()));
            let holder = pods.find(|pod| pod.profile.disks.iter().any(|it| it.collides(disk)));
            Some(Obstacle::Disk(disk, holder?))
        })
    }
}
