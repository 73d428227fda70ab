//! A request for `adminAccess` needs a label on the claim's Namespace.

use api::resource_v1::{ResourceClaim, ResourceClaimTemplate};

use super::{is_early, requests};
use crate::model::DEFAULT_NAMESPACE;
use crate::model::cluster::ObjectSource;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, Objects};

const NEEDS_A_LABEL: Releases = Releases::since(33);
const LABEL_IS_UNDER_K8S_IO: Releases = Releases::before(34);

struct IsLabelled(bool);

/// For a new ResourceClaim or ResourceClaimTemplate.
pub(crate) fn validate(object: Cursor, objects: Option<&dyn Objects>, check: &mut Check) {
    let claim = At::<ResourceClaim>::of(object);
    let spec = match claim.kind().get() {
        "ResourceClaim" => claim.spec(),
        _ => claim.cast::<ResourceClaimTemplate>().spec().spec(),
    };
    let early = is_early(claim.api_version());
    let exact = spec.devices().requests().iter().map(|one| (one, requests::exact(one, early)));
    let mut asking = exact.filter_map(|(one, exact)| Some((one, exact?.admin_access())));
    let asking = asking.find(|(_, access)| access.get());
    let Some((request, access)) = asking.filter(|_| check.release_in(NEEDS_A_LABEL)) else {
        return;
    };
    let label = match check.release_in(LABEL_IS_UNDER_K8S_IO) {
        true => "resource.k8s.io/admin-access",
        false => "resource.kubernetes.io/admin-access",
    };
    let need = format_args!("needs a namespace with the label {label}: \"true\"");
    let (code, index) = (Code::DEVICE_ADMIN_ACCESS, request.list_index().unwrap_or_default());
    let name = claim.metadata().namespace().opt().unwrap_or(DEFAULT_NAMESPACE);
    let found = match objects.map(|objects| objects.get(Collection::NAMESPACES, name)) {
        Some(Lookup::Found(namespace)) => {
            let is_labelled = namespace.summary(check.cluster, |namespace| {
                IsLabelled(namespace.text_at(&["metadata", "labels", label]) == "true")
            });
            if is_labelled.0 {
                return;
            }
            let message = format_args!("{need}, which {} lacks", quoted(name));
            check.forbidden(code, access, message).related(namespace.related())
        }
        // On a server that holds nothing, the look-up itself fails.
        None if name == DEFAULT_NAMESPACE
            && check.cluster.object_source == ObjectSource::Manifest =>
        {
            let way_out =
                "and \"default\" starts without it; set metadata.namespace to one that has it";
            check.refuse(code, access, Reason::InternalError, format_args!("{need}, {way_out}"))
        }
        _ => {
            check.advise(code, access, need);
            return;
        }
    };
    found.reported_as(format_args!("spec.devices.requests[{index}].adminAccess"));
}
