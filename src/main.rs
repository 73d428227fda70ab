fn main() -> std::process::ExitCode {
    kubeverdict::hosts::cli::main()
}
