//! What a renderer wrote, and the way back from it to the files that a person edits.
