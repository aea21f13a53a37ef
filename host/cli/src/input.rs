//! Lines from a pipe or a file.

use std::io::{self, BufRead, Read};

use anyhow::anyhow;

const MAX_LINE_BYTES: u64 = 16 << 20;

/// The lines that are not blank, trimmed, each with its number. A line that cannot be used is an
/// inner error, after which the others still follow.
pub fn lines(mut reader: impl BufRead) -> impl Iterator<Item = (usize, io::Result<anyhow::Result<String>>)> {
    let next = move || {
        let mut bytes = Vec::new();
        if reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64 == MAX_LINE_BYTES
            && !bytes.ends_with(b"\n")
        {
            reader.skip_until(b'\n')?;
            return Ok(Some(Err(anyhow!("the line is longer than {MAX_LINE_BYTES} bytes"))));
        }
        let text = str::from_utf8(&bytes).map_err(|_| anyhow!("the line is not UTF-8 text"));
        let text = text.and_then(|text| {
            anyhow::ensure!(
                !text.trim().contains('\r'),
                "lines end in a carriage return alone; save the file with LF or CRLF"
            );
            Ok(text)
        });
        Ok((!bytes.is_empty()).then(|| text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned())))
    };
    let all = std::iter::repeat_with(next).map_while(Result::transpose);
    (1..).zip(all).filter(|(_, line)| !matches!(line, Ok(Ok(text)) if text.is_empty()))
}

/// A line's first word, and the rest, trimmed.
pub fn first_word(line: &str) -> (&str, &str) {
    line.trim().split_once(char::is_whitespace).map_or((line.trim(), ""), |(word, rest)| (word, rest.trim_start()))
}
