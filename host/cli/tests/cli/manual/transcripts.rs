//! The console transcripts in the README and the docs are what the command prints.

use craftbox_tests::manual::blocks;

use crate::craftbox;

/// A page's first `console` block.
pub struct Transcript {
    pub args: Vec<String>,
    pub typed: String,
    pub printed: String,
}

impl Transcript {
    pub fn of(page: &str) -> Self {
        Self::parse(&blocks(page, "console")[0])
    }

    pub fn parse(block: &str) -> Self {
        let (command, rest) = block.split_once('\n').unwrap();
        let (piped, args) = match &shlex::split(command).unwrap()[..] {
            [_, echo, piped, _, _, args @ ..] if echo == "echo" => (piped.clone(), args.to_vec()),
            words => (String::new(), words[2..].to_vec()),
        };
        let mut transcript = Self { args, typed: piped, printed: String::new() };
        for line in rest.split_inclusive('\n') {
            match line.strip_prefix("player> ") {
                Some(command) => transcript.typed += command,
                None => transcript.printed += line,
            }
        }
        transcript
    }
}

#[test]
fn each_transcript_is_current() {
    for page in ["README.md", "docs/cli.md", "docs/packs.md", "docs/rates.md", "docs/translations.md"] {
        for Transcript { args, typed, printed } in blocks(page, "console").iter().map(|block| Transcript::parse(block))
        {
            let run = craftbox(&args.iter().map(String::as_str).collect::<Vec<_>>(), &typed);
            assert_eq!(run.stdout, printed, "{page}: {args:?}");
        }
    }
}
