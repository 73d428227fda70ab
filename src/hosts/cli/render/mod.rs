//! `--render`: finds what would be deployed, and builds it with the real programs.
