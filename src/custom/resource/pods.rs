//! The rules of Pods, as advice, for a field whose schema is that of a Pod template. The server
//! accepts such a resource, and its controller then fails to create the Pods.

use api::core_v1::PodTemplateSpec;

use super::site::Site;
use crate::cluster::FieldValidation;
use crate::custom::schema::Schema;
use crate::rules::core::pod::{self, template};
use crate::rules::gated;
use crate::rules::prelude::*;
use crate::schema::decode::decode;
use crate::view::Struct;

/// Decodes the templates in place, so this is the last stage.
pub(super) fn advise(root: &Site, check: &mut Check) {
    root.walk(&mut |site, schema| {
        let containers = || site.value.child("spec")?.child("containers")?.children().next();
        if is_pod_template(schema) && containers().is_some() {
            advise_of_template(site.value, check);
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

fn advise_of_template(value: Cursor, check: &mut Check) {
    // The definition may know fields that this release does not, and the controller may use them.
    let mut lenient = check.cluster.clone();
    lenient.field_validation = FieldValidation::Ignore;
    let (mut inner, template) = (Check::new(&lenient), At::of(value));
    decode(value, PodTemplateSpec::TYPE, &mut inner);
    if !inner.has_errors() {
        template::defaults(template, &mut inner);
        gated::drop_disabled(&[pod::GATED], value, None, &mut inner);
        template::validate(template, None, &mut inner);
    }
    check.advice.extend(inner.errors.into_iter().map(|mut finding| {
        finding.reason = None;
        finding.message += "; a Pod made from this template would be refused";
        finding
    }));
}
