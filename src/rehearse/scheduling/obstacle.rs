//! Why one Node does not take a Pod.

use std::fmt;

use crate::rehearse::inventory::node::{CORDON, Taint};
use crate::rehearse::inventory::profile::{Disk, HostPort, PodTerm, Spread};
use crate::rehearse::inventory::storage::Volume;
use crate::rehearse::inventory::{Pod, Resources};
use crate::rehearse::selector::{NodeTerms, Requirement};
use crate::rehearse::step::counted;
use crate::rehearse::stored::Name;

/// It only borrows, since few are ever put into words.
pub(super) enum Obstacle<'a> {
    Taint(&'a Taint),
    NodeSelector(&'a Requirement),
    NodeAffinity(&'a NodeTerms),
    TooLarge { resource: &'a str, wanted: i128, allocatable: i128 },
    VolumeAffinity(&'a Name, &'a NodeTerms),
    VolumeZone(&'a Volume, &'a str),
    NoVolume(&'a Name),
    NoTopologyLabel(&'a str),
    PodAffinity(&'a PodTerm),
    HostPort(&'a HostPort, &'a Pod),
    TooManyPods(i128),
    Insufficient { resource: &'a str, wanted: i128, free: i128 },
    Disk(&'a Disk, &'a Pod),
    ClaimInUse(&'a Name, &'a Pod),
    VolumeLimit(&'a str, i128),
    Skew(&'a Spread, &'a str, i64),
    AntiAffinity(&'a str, &'a Pod),
    Repelled(&'a str, &'a Pod),
}

impl Obstacle<'_> {
    /// Whether it would stay if every Pod left the Node.
    pub fn is_unresolvable(&self) -> bool {
        use Obstacle::*;
        matches!(
            self,
            Taint(_)
                | NodeSelector(_)
                | NodeAffinity(_)
                | TooLarge { .. }
                | VolumeAffinity(..)
                | VolumeZone(..)
                | NoVolume(_)
                | NoTopologyLabel(_)
                | PodAffinity(_)
        )
    }

    /// Whether the Node is worth trying again for the workload's next Pod.
    pub fn may_pass(&self, has_own_claims: bool) -> bool {
        use Obstacle::*;
        matches!(self, Skew(..))
            || has_own_claims && matches!(self, VolumeAffinity(..) | VolumeZone(..) | NoVolume(_))
    }

    /// The scheduler's plugin, and what tells its obstacles apart.
    pub fn filter(&self) -> (&'static str, &str) {
        use Obstacle::*;
        match self {
            Taint(taint) if taint.key == CORDON => ("NodeUnschedulable", ""),
            Taint(taint) => ("TaintToleration", &taint.key),
            NodeSelector(_) => ("NodeAffinity", "selector"),
            NodeAffinity(_) => ("NodeAffinity", ""),
            TooLarge { resource, .. } | Insufficient { resource, .. } => {
                ("NodeResourcesFit", resource)
            }
            TooManyPods(_) => ("NodeResourcesFit", ""),
            VolumeAffinity(claim, _) | NoVolume(claim) => ("VolumeBinding", &claim.name),
            VolumeZone(..) => ("VolumeZone", ""),
            HostPort(..) => ("NodePorts", ""),
            Disk(..) => ("VolumeRestrictions", ""),
            ClaimInUse(claim, _) => ("VolumeRestrictions", &claim.name),
            VolumeLimit(driver, _) => ("NodeVolumeLimits", driver),
            NoTopologyLabel(key) => ("PodTopologySpread", key),
            Skew(spread, ..) => ("PodTopologySpread", &spread.topology_key),
            PodAffinity(_) | AntiAffinity(..) => ("InterPodAffinity", ""),
            Repelled(..) => ("InterPodAffinity", "existing"),
        }
    }
}

impl fmt::Display for Obstacle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Obstacle::*;
        let spell = |resource, units: &i128| Resources::spell(resource, *units);
        match self {
            Taint(taint) if taint.key == CORDON => write!(out, "the Node is cordoned"),
            Taint(taint) => write!(out, "the taint {taint} is not tolerated"),
            NodeSelector(label) => {
                write!(out, "the Node lacks {label}, which the nodeSelector asks for")
            }
            NodeAffinity(terms) => {
                write!(out, "the Node does not match the node affinity ({terms})")
            }
            TooLarge { resource, wanted, allocatable } => write!(
                out,
                "the Pod requests {} {resource}, and the Node's allocatable is only {}",
                spell(resource, wanted),
                spell(resource, allocatable)
            ),
            VolumeAffinity(claim, terms) => write!(
                out,
                "the Node does not match the node affinity ({terms}) of the volume of claim {claim}"
            ),
            VolumeZone(volume, zone) => {
                write!(
                    out,
                    "the Node is outside the zone or region {zone} of volume {}",
                    volume.name
                )
            }
            NoVolume(claim) => {
                write!(out, "no volume for claim {claim} can be bound or made there")
            }
            NoTopologyLabel(key) => {
                write!(out, "the Node lacks the label {key}, which the topology spread needs")
            }
            PodAffinity(PodTerm { selector, topology_key, .. }) => write!(
                out,
                "the required pod affinity is unmet: no Pod with {} has the same {topology_key}",
                selector.as_ref().map_or("no selector".into(), ToString::to_string)
            ),
            HostPort(port, pod) => {
                write!(out, "host port {port} is in use by Pod {}", pod.full_name())
            }
            TooManyPods(most) => {
                write!(out, "too many pods: the Node takes {}", counted(most, "Pod"))
            }
            Insufficient { resource, wanted, free } => write!(
                out,
                "insufficient {resource}: the Pod requests {}, and other Pods leave {}",
                spell(resource, wanted),
                spell(resource, free)
            ),
            Disk(disk, pod) => write!(out, "disk {} is in use by Pod {}", disk.id, pod.full_name()),
            ClaimInUse(claim, pod) => {
                write!(
                    out,
                    "the ReadWriteOncePod claim {claim} is in use by Pod {}",
                    pod.full_name()
                )
            }
            VolumeLimit(driver, most) => {
                write!(out, "the Node's limit of attached volumes for {driver} is {most}")
            }
            Skew(Spread { topology_key, max_skew, .. }, domain, skew) => write!(
                out,
                "the topology spread would have a skew of {skew} in {topology_key}={domain}, and maxSkew is {max_skew}"
            ),
            AntiAffinity(key, pod) => write!(
                out,
                "the pod anti-affinity keeps it from Pod {}, which has the same {key}",
                pod.full_name()
            ),
            Repelled(key, pod) => write!(
                out,
                "the pod anti-affinity of Pod {}, which has the same {key}, keeps it away",
                pod.full_name()
            ),
        }
    }
}
