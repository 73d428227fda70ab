//! The rules of Pods, as advice, for a field whose schema is that of a Pod template. The server
//! accepts such a resource, and its controller then fails to create the Pods.

use api::core_v1::PodTemplateSpec;

use super::site::Site;
use crate::cel::schema::Schema;
use crate::diagnostic::Finding;
use crate::server::Server;
use crate::server::built_in::BuiltIn;
use crate::server::rules::prelude::*;
use crate::server::stages::{self, Write};

pub(super) fn advise(server: Server, root: &Site, check: &mut Check) {
    root.walk(|it| it.has_containers, &mut |site, schema| {
        let containers = || site.value.child("spec")?.child("containers")?.children().next();
        if is_pod_template(schema) && containers().is_some() {
            advise_of_template(server, site, check);
        }
    });
}

fn is_pod_template(schema: &Schema) -> bool {
    const POD_FIELDS: [&str; 4] = ["containers", "restartPolicy", "nodeName", "hostNetwork"];
    schema.property_names().all(|name| matches!(name, "metadata" | "spec"))
        && schema
            .property("spec")
            .is_some_and(|spec| POD_FIELDS.iter().all(|name| spec.property(name).is_some()))
}

/// A workload such as a Rollout has its template at the top. One that lies deeper is mostly a part,
/// to which the controller adds.
fn may_get_volumes(template: &Site) -> bool {
    let holders = || std::iter::successors(template.parent, |site| site.parent);
    holders().count() > 2 || holders().any(|it| it.value.child("volumeClaimTemplates").is_some())
}

fn advise_of_template(server: Server, template: &Site, check: &mut Check) {
    // The definition may know fields that this release does not, and the controller may use them.
    let cluster = &server.cluster.lenient();
    let (server, mut inner) = (Server { cluster, objects: None, ..server }, Check::new(cluster));
    let kind = BuiltIn::made::<PodTemplateSpec>(true);
    stages::run(server, &kind, Write::create(template.value.detached_copy()), &mut inner);
    inner.errors.retain(|it| it.code != Code::VOLUME_UNDEFINED || !may_get_volumes(template));
    check.advice.extend(inner.errors.into_iter().map(|error| Finding {
        message: error.message + "; a Pod made from this template would be refused",
        reason: None,
        ..error
    }));
}
