/// Allocating is a fifth of a check's work with glibc's own allocator, and most of it with musl's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    kubeverdict::hosts::cli::main()
}
