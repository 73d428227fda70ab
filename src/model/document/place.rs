//! Where a cursor points: at a node, or at a field that a node lacks.

use super::tree::NodeId;
use crate::model::schema::FieldId;

/// The rules look at far more fields than an object has, so a missing one gets no node until it is
/// written. One integer, which lets a cursor travel in two registers, in wasm too.
#[derive(Clone, Copy)]
pub(super) struct Place(u64);

/// Below this flag come 15 bits of the holder's revision, 16 of the field, and 32 of the node.
const MISSING: u64 = 1 << 63;

impl Place {
    #[inline(always)]
    pub fn of(id: NodeId) -> Self {
        Self(id.into())
    }

    #[inline(always)]
    pub fn missing(holder: NodeId, revision: u16, field: FieldId) -> Self {
        Self(MISSING | u64::from(revision) << 48 | u64::from(field.0) << 32 | u64::from(holder))
    }

    /// Whether the holder is as it was then, so that the field is still missing.
    #[inline(always)]
    pub fn is_from(self, revision: u16) -> bool {
        (MISSING | u64::from(revision) << 48) >> 48 == self.0 >> 48
    }

    /// The node itself, or the holder of a missing field.
    #[inline(always)]
    pub fn id(self) -> NodeId {
        self.0 as NodeId
    }

    #[inline(always)]
    pub fn node(self) -> Option<NodeId> {
        (self.0 < MISSING).then_some(self.id())
    }

    /// The field that was missing when the cursor was made.
    #[inline(always)]
    pub fn missing_field(self) -> Option<FieldId> {
        (self.0 >= MISSING).then_some(FieldId((self.0 >> 32) as u16))
    }
}
