//! What an update keeps of the stored Service, and what it loses with a change of type.

use std::collections::BTreeSet;

use super::{ALLOCATES_FIRST, PLURAL_IP_FIELDS, Spec, families, ip_family};
use crate::model::collect::set_of;
use crate::model::document::Raw;
use crate::server::rules::prelude::*;

/// Before this, an update had to repeat the allocated address and ports.
const KEEPS_ALLOCATED_VALUES: Releases = Releases::since(22);

pub(super) fn prepare(spec: Spec, old: Option<Spec>, check: &mut Check) {
    if !check.release_in(PLURAL_IP_FIELDS) {
        return ip_family::default(spec, old, check);
    }
    match old {
        None => fill_cluster_ips(spec),
        Some(old) => {
            fill_cluster_ips(old);
            families::of_stored(old, check);
            if check.release_in(KEEPS_ALLOCATED_VALUES) {
                keep_allocated_values(spec, old, check);
            }
            follow_cluster_ip(spec, old, check);
        }
    }
    let in_use = old.is_some_and(|old| {
        old.ip_families().is_set() || old.ip_family_policy().is_set() || old.cluster_ips().len() > 1
    });
    if !check.enabled(Gate::IPv6DualStack) && !in_use {
        for further in spec.cluster_ips().iter().skip(1) {
            check.drop_gated(further, Gate::IPv6DualStack);
        }
        families::keep_first(spec.cluster_ips());
    }
}

fn fill_cluster_ips(spec: Spec) {
    if spec.cluster_ip().is_set() && spec.cluster_ips().is_empty() {
        spec.cluster_ips().push().assign(spec.cluster_ip());
    }
}

/// A client that knows only `clusterIP` leaves `clusterIPs` out, or as it was.
fn follow_cluster_ip(spec: Spec, old: Spec, check: &mut Check) {
    if spec.cluster_ip().same_as(old.cluster_ip()) {
        if spec.cluster_ips().is_empty() {
            spec.cluster_ips().assign(old.cluster_ips());
        }
    } else if spec.cluster_ips().same_as(old.cluster_ips()) {
        if !spec.cluster_ip().is_set() {
            check.discard(
                Code::FIELD_IGNORED,
                spec.cluster_ips(),
                "is dropped together with clusterIP",
            );
        }
        spec.cluster_ips().clear();
        fill_cluster_ips(spec);
    } else if spec.cluster_ips().is_empty() {
        // The list stays empty, so that even "None" does not make the Service headless.
        spec.cluster_ips().set_raw(Raw::List);
    }
}

fn keep_allocated_values(spec: Spec, old: Spec, check: &Check) {
    const ONLY_WHERE_ALLOCATED: Releases = Releases::since(30);
    if !old.is_external_name() && !spec.is_external_name() {
        keep(spec.cluster_ip(), old.cluster_ip());
        keep(spec.cluster_ips(), old.cluster_ips());
    }
    let has_ports = |spec: Spec| {
        if check.release_in(ONLY_WHERE_ALLOCATED) {
            spec.allocates_node_ports()
        } else {
            spec.has_node_ports()
        }
    };
    if has_ports(old) && has_ports(spec) {
        let asked_for = node_ports(spec);
        let by_name =
            old.ports().iter().map(|port| (port.name().get(), port.node_port())).collect_map();
        for port in spec.ports() {
            if let Some(&stored) =
                by_name.get(port.name().get()).filter(|stored| !asked_for.contains(&stored.get()))
            {
                keep(port.node_port(), stored);
            }
        }
    }
    if old.needs_health_check() && spec.needs_health_check() {
        keep(spec.health_check_node_port(), old.health_check_node_port());
    }
}

fn keep<T>(new: At<T>, old: At<T>) {
    if !new.is_set() {
        new.assign(old);
    }
}

pub(super) fn node_ports(spec: Spec) -> BTreeSet<i64> {
    set_of(spec.ports().iter().filter_map(|port| port.node_port().opt()))
}

/// A field that the new type cannot have is cleared, if the update leaves it as it was.
pub(super) fn drop_what_the_type_lost(spec: Spec, old: Spec, check: &mut Check) {
    const DROPS_BY_TYPE: Releases = Releases::since(20);
    if !check.release_in(DROPS_BY_TYPE) {
        return;
    }
    let loses_external_traffic =
        old.takes_external_traffic(check) && !spec.takes_external_traffic(check);
    let validates_first = !check.release_in(ALLOCATES_FIRST);
    let loses_external_traffic = loses_external_traffic && !validates_first;
    let mut drop_unchanged = |fields: &[(Cursor, Cursor)]| {
        if fields.iter().all(|(new, old)| new.same_as(*old)) {
            for (field, _) in fields {
                check.discard(
                    Code::FIELD_IGNORED,
                    *field,
                    "is dropped, because the changed Service has no use for it",
                );
            }
        }
    };
    if spec.is_external_name() && !old.is_external_name() {
        drop_unchanged(&[
            (*spec.cluster_ip(), *old.cluster_ip()),
            (*spec.cluster_ips(), *old.cluster_ips()),
        ]);
        // Older servers fill these in again whenever they read a Service that has a clusterIP.
        let come_back = validates_first && spec.cluster_ip().is_set();
        for (new, old) in [
            (*spec.ip_families(), *old.ip_families()),
            (*spec.ip_family_policy(), *old.ip_family_policy()),
        ] {
            if come_back && new.same_as(old) {
                new.clear();
            }
            drop_unchanged(&[(new, old)]);
        }
    }
    if old.has_node_ports()
        && !spec.has_node_ports()
        && node_ports(spec).is_subset(&node_ports(old))
    {
        for port in spec.ports() {
            drop_unchanged(&[(*port.node_port(), *port.node_port())]);
        }
    }
    if old.needs_health_check() && !spec.needs_health_check() {
        drop_unchanged(&[(*spec.health_check_node_port(), *old.health_check_node_port())]);
    }
    if old.is_load_balancer() && !spec.is_load_balancer() {
        drop_unchanged(&[(
            *spec.allocate_load_balancer_node_ports(),
            *old.allocate_load_balancer_node_ports(),
        )]);
        drop_unchanged(&[(*spec.load_balancer_class(), *old.load_balancer_class())]);
    }
    if loses_external_traffic {
        drop_unchanged(&[(*spec.external_traffic_policy(), *old.external_traffic_policy())]);
    }
    families::downgrade_before_validation(spec, old, check);
}
