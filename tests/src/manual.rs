//! Reads the examples out of the README and the docs.

/// The fenced blocks of a page, each with its language. The page is a path from the top of the checkout.
pub fn all_blocks(page: &str) -> Vec<(String, String)> {
    let text = std::fs::read_to_string(crate::root().join(page)).unwrap();
    let fenced = text.split("\n```").skip(1).step_by(2);
    let parts = fenced.map(|block| block.split_once('\n').unwrap());
    parts.map(|(language, code)| (language.to_owned(), format!("{code}\n"))).collect()
}

/// Those in one language, of which there must be some.
#[track_caller]
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let found: Vec<_> = all_blocks(page).into_iter().filter(|block| block.0 == language).map(|block| block.1).collect();
    assert!(!found.is_empty(), "{page} has no {language}");
    found
}

/// The same, for a test that knows how many there are, and so fails when the page gains one.
#[track_caller]
pub fn each_block<const COUNT: usize>(page: &str, language: &str) -> [String; COUNT] {
    blocks(page, language)
        .try_into()
        .unwrap_or_else(|all: Vec<_>| panic!("{page} has {} blocks of {language}", all.len()))
}
