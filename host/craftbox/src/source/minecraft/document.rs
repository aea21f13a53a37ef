//! One JSON file of a pack, read as leniently as the game reads it.

use std::sync::Arc;

use jsonc_parser::ParseOptions;
use serde_json::Value as Json;

use super::in_full;
use crate::source::definitions::Name;
use crate::source::package::{FileError, Files};
use crate::value::{Id, IdError, Limits, Origin, Report, SourceFile};

/// Like Gson, the game's parser, this leaves comments, single quotes, bare keys and `\'` allowed.
fn like_gson() -> ParseOptions {
    ParseOptions {
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        ..ParseOptions::default()
    }
}

pub(super) struct Document {
    pub file: Arc<SourceFile>,
    /// Always an object.
    pub json: Json,
}

/// Why a file is of no use. Whether that is an error depends on what the file overrides.
#[derive(Clone)]
pub(super) struct Flaw {
    pub code: &'static str,
    pub cause: String,
    pub remedy: &'static str,
    pub origin: Origin,
    /// The file says nothing, which is how packs remove a recipe on purpose.
    pub is_blank: bool,
}

impl Flaw {
    pub fn unreadable(files: &Files, path: &str, error: &FileError) -> Self {
        let (code, remedy) = error.code_and_remedy();
        let origin = SourceFile::new(&format!("{}/{path}", files.label), String::new()).at(0..0).into();
        Self { code, cause: error.to_string(), remedy, origin, is_blank: false }
    }

    pub fn syntax(cause: String, origin: Origin) -> Self {
        let remedy = "look for a missing bracket, quote or comma, or for a comma before a closing bracket";
        Self { code: "syntax", cause, remedy, origin, is_blank: false }
    }

    /// Reports an error that costs only `what`, such as "the tag `c:ingots`".
    pub fn report(&self, what: &str, report: &mut Report) {
        let diagnostic = report.error(self.code, format!("skipped {what}: {}", self.cause));
        diagnostic.at(&self.origin).remedy(self.remedy).confine();
    }
}

impl Document {
    pub fn read(files: &Files, path: &str, limits: &Limits) -> Result<Self, Flaw> {
        Self::parse(files.lossy_text(path, limits).map_err(|error| Flaw::unreadable(files, path, &error))?)
    }

    pub fn parse(file: Arc<SourceFile>) -> Result<Self, Flaw> {
        // Nearly every file is strict JSON, which serde_json reads faster.
        let lenient = |_| jsonc_parser::parse_to_serde_value::<Json>(file.text(), &like_gson());
        match serde_json::from_str(file.text()).or_else(lenient) {
            Ok(json @ Json::Object(_)) => Ok(Self { file, json }),
            Ok(json) => Err(Flaw {
                code: "syntax",
                cause: if json.is_null() { "the file is empty" } else { "the file is not a JSON object" }.into(),
                remedy: "write an object in `{` and `}`, or delete the file",
                origin: file.at(0..0).into(),
                is_blank: true,
            }),
            Err(error) => {
                let place = file.at(error.range().start..error.range().start + 1);
                Err(Flaw::syntax(format!("not valid JSON: {}", error.kind()), place.into()))
            }
        }
    }

    /// A file that a pack may lack. One that cannot be read is reported, and counts as lacking.
    pub fn optional(files: &Files, path: &str, limits: &Limits, report: &mut Report) -> Option<Self> {
        let document = files.has(path).then(|| Self::read(files, path, limits))?;
        document.map_err(|flaw| flaw.report(&format!("`{path}`"), report)).ok()
    }

    pub fn start(&self) -> Origin {
        self.file.at(0..0).into()
    }

    /// Parsed JSON has no places, so this is the first place where the same text stands.
    pub fn place_of(&self, text: &str) -> Origin {
        // Searching a huge file once for each of its ids would take quadratic time.
        if self.file.text().len() > 4096 { self.start() } else { self.file.find(&format!("\"{text}\"")).into() }
    }

    /// An item or `#tag`. To a pack, a bare name is Minecraft's.
    pub fn reference(&self, text: &str) -> Result<Name, Flaw> {
        match text.strip_prefix('#') {
            Some(tag) => self.name("#", tag, text),
            None => self.name("", text, text),
        }
    }

    /// A tag that is written without its `#`.
    pub fn tag(&self, text: &str) -> Result<Name, Flaw> {
        self.name("#", text, text)
    }

    fn name(&self, mark: &str, id: &str, written: &str) -> Result<Name, Flaw> {
        let origin = self.place_of(written);
        let id: Id = in_full(id).parse().map_err(|error: IdError| Flaw {
            code: "bad-id",
            cause: error.to_string(),
            remedy: "an id is `prefix:name` or just `name`, in lower case",
            origin: origin.clone(),
            is_blank: false,
        })?;
        Ok(Name { text: [mark, id.as_str()].concat(), origin })
    }
}
