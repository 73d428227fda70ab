//! Where a cursor points: at a node, or at a field that a node lacks.

use super::tree::NodeId;
use crate::schema::FieldId;

/// The rules look at far more fields than an object has, so a missing one gets no node until it is
/// written. One integer, which lets a cursor travel in two registers, in wasm too.
#[derive(Clone, Copy)]
pub(super) struct Place(u64);

const MISSING: u64 = 1 << 48;

impl Place {
    #[inline(always)]
    pub fn of(id: NodeId) -> Self {
        Self(id.into())
    }

    #[inline(always)]
    pub fn missing(holder: NodeId, field: FieldId) -> Self {
        Self(MISSING | u64::from(field.0) << 32 | u64::from(holder))
    }

    /// The node itself, or the holder of a missing field.
    #[inline(always)]
    pub fn id(self) -> NodeId {
        self.0 as NodeId
    }

    /// The field that was missing when the cursor was made.
    #[inline(always)]
    pub fn missing_field(self) -> Option<FieldId> {
        (self.0 >= MISSING).then_some(FieldId((self.0 >> 32) as u16))
    }
}
