//! Text into objects, as kubectl reads it.
