//! The README's embedding example.

include!("readme/embedding.rs");

#[test]
fn it_is_the_one_here_and_runs() {
    let readme = std::fs::read_to_string(craftbox_tests::root().join("README.md")).unwrap();
    assert!(readme.contains(&format!("```rust\n{}```", include_str!("readme/embedding.rs"))));
    saw_a_log(tempfile::tempdir().unwrap().path()).unwrap();
}
