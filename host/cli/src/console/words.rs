//! Divides a console line into words.

use serde::de::IgnoredAny;

/// The length of the JSON object, list or string that `text` starts with, if a space or the end follows.
fn json_length(text: &str) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let is_json = text.starts_with(['{', '[', '"']) && matches!(values.next(), Some(Ok(_)));
    let length = values.byte_offset();
    (is_json && text[length..].chars().next().is_none_or(char::is_whitespace)).then_some(length)
}

/// Words are divided by spaces, and a JSON value is one word. A broken object runs to the end of the line, so that
/// the error is about its JSON.
pub fn split(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim());
    while !rest.is_empty() {
        let length = match json_length(rest) {
            Some(length) => length,
            None if rest.starts_with('{') => rest.len(),
            None => rest.find(|c: char| c.is_whitespace() || c == '{').unwrap_or(rest.len()),
        };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_json_value_is_one_word() {
        for (line, words) in [
            (r#"insert 1 a {"x:y": "} {"} 0  0 0"#, &["insert", "1", "a", r#"{"x:y": "} {"}"#, "0", "0", "0"][..]),
            (r#"store m "a key" [1, 2] --at"#, &["store", "m", r#""a key""#, "[1, 2]", "--at"]),
            (r#"give 1 é{"x": 1"#, &["give", "1", "é", r#"{"x": 1"#]),
            (r#"agent [1]st "b"#, &["agent", "[1]st", r#""b"#]),
        ] {
            assert_eq!(super::split(line), words);
        }
    }
}
