//! Recognises a count beside an id in forms that we do not read, such as `2x salt` and `salt (2)`.

/// What such text seems to mean.
pub(super) struct Counted {
    /// Absent if the number is no count, as 2.5 and -1 are not.
    pub count: Option<u64>,
    /// In lower case, with its words joined. It may be a `#tag`, and need not be valid.
    pub id: String,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '*' | '×' | '(' | ')' | '=')
}

/// The digits of a word such as `2`, `x2`, `2.0` or `1,000`.
fn numeral(word: &str) -> Option<&str> {
    let numeral = word.trim_start_matches(['x', '+']).trim_end_matches(['x', ',', ':']);
    let is_numeric = numeral.bytes().all(|b| matches!(b, b'0'..=b'9' | b'.' | b',' | b'_' | b'-'));
    (is_numeric && numeral.contains(|c: char| c.is_ascii_digit())).then_some(numeral)
}

fn count_of(numeral: &str) -> Option<u64> {
    let (whole, fraction) = numeral.split_once('.').unwrap_or((numeral, ""));
    let is_grouped = whole.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let count = whole.replace([',', '_'], "").parse().ok()?;
    (is_grouped && fraction.bytes().all(|b| b == b'0') && count > 0).then_some(count)
}

/// `leading` is the count that stood before `text`: of `2 x salt`, only `x salt` is left.
pub(super) fn guess(leading: u64, text: &str) -> Option<Counted> {
    if !text.contains(is_separator) {
        return None;
    }
    let text = text.to_lowercase();
    let words: Vec<_> = text.split(is_separator).filter(|word| !matches!(*word, "" | "x")).collect();
    let (first, last) = (words.first()?, words.last()?);
    let (count, id) = match (numeral(first), numeral(last)) {
        (Some(numeral), _) => (count_of(numeral), &words[1..]),
        (_, Some(numeral)) => (count_of(numeral), &words[..words.len() - 1]),
        _ if text.starts_with(['*', '×']) || text.starts_with("x ") => (Some(leading), &words[..]),
        _ => return None,
    };
    Some(Counted { count, id: id.join("_").trim_end_matches([',', ':']).into() })
}
