//! References
