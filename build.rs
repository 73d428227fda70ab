//! Links the command line at a fixed address on Linux with glibc.
//!
//! The tables of time zones and fields hold some 44,000 pointers. Relocating them at each start
//! takes longer than checking a file. The stack, the heap and libraries still get random addresses.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_dynamic =
        !env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|all| all.contains("crt-static"));
    if is_dynamic && env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
