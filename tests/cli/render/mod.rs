//! `--render`, with the real helm and kustomize.
