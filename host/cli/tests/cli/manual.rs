//! The console transcripts in the README and the docs are what the command prints.

use craftbox_tests::root;

use crate::craftbox;

/// A page's first `console` block.
pub struct Transcript {
    pub args: Vec<String>,
    pub typed: String,
    printed: String,
}

impl Transcript {
    pub fn of(page: &str) -> Self {
        let text = std::fs::read_to_string(root().join(page)).unwrap();
        Self::parse(blocks(&text).next().unwrap())
    }

    fn parse(block: &str) -> Self {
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

fn blocks(text: &str) -> impl Iterator<Item = &str> {
    text.split("```console\n").skip(1).map(|block| block.split("```").next().unwrap())
}

#[test]
fn each_transcript_is_current() {
    for page in ["README.md", "docs/cli.md", "docs/packs.md", "docs/rates.md", "docs/translations.md"] {
        let text = std::fs::read_to_string(root().join(page)).unwrap();
        assert_ne!(blocks(&text).count(), 0, "{page}");
        for Transcript { args, typed, printed } in blocks(&text).map(Transcript::parse) {
            let run = craftbox(&args.iter().map(String::as_str).collect::<Vec<_>>(), &typed);
            assert_eq!(run.stdout, printed, "{page}: {args:?}");
        }
    }
}
