//! A Pod's claims: which volumes they can have, and which Nodes can use those.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::obstacle::Obstacle;
use crate::rehearse::inventory::storage::{Claim, Class, Storage, Volume};
use crate::rehearse::inventory::{Inventory, Node, Profile, Site};
use crate::rehearse::stored::Name;
use crate::rehearse::work::Work;

/// Each older label, with the one that a Node may have in its place.
const ZONE_LABELS: [[&str; 2]; 2] = [
    ["failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"],
    ["failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"],
];

/// Of finding the volume of a claim that another Pod has.
const WORK_OF_A_CLAIM: usize = 40;

pub(super) struct Mount {
    pub name: Name,
    claim: Claim,
    /// The bound volume, or those that it could be bound to, best first.
    choices: Vec<Arc<Volume>>,
    is_bound: bool,
}

impl Mount {
    /// Fails, with the cause, where no Node could do. `template` makes the claim if it is missing.
    pub fn new(
        inventory: &Inventory,
        name: Name,
        template: Option<&Claim>,
    ) -> Result<Self, String> {
        let Inventory { storage, work, .. } = inventory;
        let Some(claim) = storage.claim(&name).or(template).cloned() else {
            return Err(format!("the PersistentVolumeClaim {name} is not found"));
        };
        if claim.is_deleted {
            return Err(format!("the claim {name} is being deleted"));
        }
        let is_lost =
            claim.phase == "Lost" || claim.volume.is_some() && !storage.volumes.is_empty();
        let is_in_use = inventory.users_of(&name).next().is_some();
        let (choices, is_bound) = match storage.volume_of(&claim) {
            Some(volume) => (vec![volume.clone()], true),
            None if is_lost => return Err(format!("the volume of claim {name} is not found")),
            // The snapshot leaves the volumes out.
            None if claim.volume.is_some() || claim.phase == "Bound" || is_in_use => {
                let class = class_of(storage, &claim, work).1;
                (vec![Arc::new(Volume { affinity: None, ..provisioned(&name, class) })], true)
            }
            None => (unbound_choices(storage, &name, &claim, work)?, false),
        };
        Ok(Self { name, claim, choices, is_bound })
    }

    /// The claim as it is once the Pod is placed.
    pub fn bound_to(&self, volume: &Arc<Volume>) -> Claim {
        let claim = self.claim.clone();
        match volume.name.as_str() {
            "" => Claim { provisioned: Some(volume.clone()), ..claim },
            name => Claim { volume: Some(name.into()), ..claim },
        }
    }
}

fn class_of<'s>(
    storage: &'s Storage,
    claim: &'s Claim,
    work: &Work,
) -> (&'s str, Option<&'s Class>) {
    let mut classes = storage.classes.iter().take_while(|_| work.afford(1));
    let default = || classes.find(|(_, it)| it.is_default).map(|(name, _)| name);
    let name = claim.class.as_ref().or_else(default).map_or("", String::as_str);
    (name, storage.classes.get(name))
}

/// A volume that only the class describes. It has no name.
fn provisioned(claim: &Name, class: Option<&Class>) -> Volume {
    Volume {
        affinity: class.and_then(|class| class.topologies.clone()),
        driver: class.and_then(|class| class.provisioner.clone()).unwrap_or_default(),
        handle: claim.to_string(),
        ..Volume::default()
    }
}

fn unbound_choices(
    storage: &Storage,
    name: &Name,
    claim: &Claim,
    work: &Work,
) -> Result<Vec<Arc<Volume>>, String> {
    let (class_name, class) = class_of(storage, claim, work);
    let suits = |volume: &&Arc<Volume>| {
        let (offer, wish) = (&volume.terms, &claim.terms);
        let is_open = match &volume.reserved_for {
            Some(owner) => owner == name,
            None => {
                volume.class == class_name
                    && claim.selector.iter().all(|it| it.matches_within(&volume.labels, work))
            }
        };
        is_open
            && volume.is_usable
            && !storage.is_taken(volume)
            && (offer.size >= wish.size && offer.is_block == wish.is_block)
            && wish.access_modes.is_subset(&offer.access_modes)
    };
    let volumes = storage.volumes.values().take_while(|_| work.afford(10));
    let mut choices: Vec<_> = volumes.filter(suits).cloned().collect();
    work.afford_pairs(choices.len(), 12);
    choices.sort_by_key(|volume| (volume.reserved_for.is_none(), volume.terms.size));
    let is_reserved = choices.first().is_some_and(|volume| volume.reserved_for.is_some());
    let waits = class.is_some_and(|class| class.waits_for_a_pod) && !is_reserved;
    // An immediate claim that is still unbound in the snapshot has had its provisioner's attention.
    if class.is_some_and(|class| class.provisioner.is_some()) && (waits || claim.is_new) {
        choices.push(Arc::new(provisioned(name, class)));
    }
    if waits {
        return Ok(choices);
    }
    choices.truncate(1);
    let cause = match class {
        _ if !choices.is_empty() => return Ok(choices),
        Some(_) => format!("StorageClass {class_name} has made none"),
        None if claim.class.is_none() => "there is no default StorageClass".into(),
        None if class_name.is_empty() => "it asks for no StorageClass".into(),
        None => format!("there is no StorageClass {class_name}"),
    };
    Err(format!("{name} is an unbound immediate claim: no PersistentVolume suits it, and {cause}"))
}

/// The volume that each claim gets on this Node.
pub(super) fn choose<'a>(
    mounts: &'a [Mount],
    site: &Site,
    node: &Node,
    work: &Work,
) -> Result<Vec<&'a Arc<Volume>>, Obstacle<'a>> {
    let (mut chosen, mut taken) = (Vec::new(), BTreeSet::new());
    for mount in mounts {
        let obstacle = |volume: &'a Volume| {
            let unmet = volume.affinity.as_ref().filter(|it| !it.matches(&site.name, &node.labels));
            let unmet = unmet.map(|terms| Obstacle::VolumeAffinity(&mount.name, terms));
            unmet.or_else(|| Some(Obstacle::VolumeZone(volume, foreign_zone(volume, node)?)))
        };
        let size = |volume: &Volume| 4 + volume.affinity.as_ref().map_or(0, |terms| terms.size());
        let choices = mount.choices.iter().take_while(|volume| work.afford(size(volume)));
        let mut spare = choices.filter(|it| mount.is_bound || !taken.contains(&Arc::as_ptr(it)));
        let found = spare.find(|volume| obstacle(volume).is_none());
        let found = found.ok_or_else(|| match mount.choices.as_slice() {
            [only] => obstacle(only).unwrap_or(Obstacle::NoVolume(&mount.name)),
            _ => Obstacle::NoVolume(&mount.name),
        })?;
        taken.insert(Arc::as_ptr(found));
        chosen.push(found);
    }
    Ok(chosen)
}

/// A Node without any such label is taken to be in a cluster of one zone.
fn foreign_zone<'v>(volume: &'v Volume, node: &Node) -> Option<&'v str> {
    let keys = || ZONE_LABELS.iter().flat_map(|&[old, new]| [(old, new), (new, new)]);
    let foreign = keys().find_map(|(key, successor)| {
        let zones = volume.labels.get(key)?;
        let own = node.labels.get(key).or(node.labels.get(successor));
        zones.split("__").all(|zone| own.is_none_or(|own| own != zone)).then_some(zones.as_str())
    });
    foreign.filter(|_| keys().any(|(key, _)| node.labels.contains_key(key)))
}

/// A ReadWriteOncePod claim that another Pod has, on any Node.
pub(super) fn in_use<'a>(mounts: &'a [Mount], inventory: &'a Inventory) -> Option<Obstacle<'a>> {
    let is_single = |it: &&Mount| it.claim.terms.access_modes.contains("ReadWriteOncePod");
    let mut single = mounts.iter().filter(is_single);
    single.find_map(|it| Some(Obstacle::ClaimInUse(&it.name, inventory.users_of(&it.name).next()?)))
}

pub(super) fn past_attach_limit<'a>(
    inventory: &'a Inventory,
    (site, node): (&Site, &Node),
    profile: &'a Profile,
    chosen: &[&'a Arc<Volume>],
) -> Option<Obstacle<'a>> {
    let Inventory { storage, work, .. } = inventory;
    let identity = |volume: &'a Arc<Volume>| (volume.driver.as_str(), volume.handle.as_str());
    let disks = |profile: &'a Profile| profile.disks.iter().map(|it| (it.driver, it.id.as_str()));
    let wanted: BTreeSet<_> = chosen.iter().copied().map(identity).chain(disks(profile)).collect();
    let drivers: BTreeSet<&str> = wanted.iter().map(|(driver, _)| *driver).collect();
    work.afford_pairs(wanted.len(), 10);
    let drivers =
        drivers.into_iter().take_while(|_| work.afford(wanted.len() + node.allocatable.len()));
    drivers.into_iter().find_map(|driver| {
        let most = storage.attach_limit(&site.name, node, driver)?;
        let mut attached = BTreeSet::new();
        for pod in site.pods.iter().map(|&id| inventory.pod(id)) {
            let volumes = pod.claims.len() + pod.profile.disks.len();
            work.afford(2 + volumes * WORK_OF_A_CLAIM).then_some(())?;
            attached
                .extend(disks(&pod.profile).filter(|it| it.0 == driver).map(|it| it.1.to_owned()));
            for (claim, name) in pod.claim_names().filter_map(|it| Some((storage.claim(&it)?, it)))
            {
                let unlisted = || Arc::new(provisioned(&name, class_of(storage, claim, work).1));
                let volume = storage.volume_of(claim).cloned().unwrap_or_else(unlisted);
                attached.extend((volume.driver == driver).then(|| volume.handle.clone()));
            }
        }
        let more = wanted.iter().filter(|it| it.0 == driver && !attached.contains(it.1)).count();
        (more > 0 && (attached.len() + more) as i128 > most)
            .then_some(Obstacle::VolumeLimit(driver, most))
    })
}
