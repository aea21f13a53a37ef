//! The `craftbox` command.

fn main() -> std::process::ExitCode {
    craftbox_cli::run(std::env::args_os().collect()).into()
}
