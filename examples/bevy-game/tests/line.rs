//! Runs the powered line as the README does.

use std::process::Command;

#[test]
fn it_draws_what_the_readme_shows() {
    let readme = include_str!("../README.md");
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --bin line -- ")).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_line")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let picture = String::from_utf8(output.stdout).unwrap();
    assert!(picture.contains(" iron_ingot") && picture.contains("1 battery"), "{picture}");
    assert!(readme.contains(&format!("```text\n{picture}```")), "the README should show\n{picture}");
}
