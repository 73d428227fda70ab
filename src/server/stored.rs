//! An accepted object in the form in which the server returns it.

use crate::model::Object;
use crate::model::cluster::Cluster;

pub(super) fn as_returned(object: &Object, _cluster: &Cluster) -> Object {
    object.clone()
}
