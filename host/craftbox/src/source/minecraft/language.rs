//! A pack's file for one language.

use std::sync::Arc;

use serde_json::Value as Json;

use super::document::Document;
use crate::value::{Report, SourceFile};

/// Its keys and texts.
pub(crate) fn language_texts(file: Arc<SourceFile>, report: &mut Report) -> Vec<(String, String)> {
    // The load reads this language for the items' names, and has reported its flaws.
    let is_reported = file.at(0..0).file().ends_with("/en_us.json");
    match Document::parse(file).map(|document| document.json) {
        Ok(Json::Object(texts)) => {
            return texts.into_iter().filter_map(|(key, text)| Some((key, text.as_str()?.into()))).collect();
        }
        Err(flaw) if !is_reported && !flaw.is_blank => {
            let message = format!("a language file is left out: {}", flaw.cause);
            report.warning("bad-translation", message).at(&flaw.origin).remedy(flaw.remedy);
        }
        _ => {}
    }
    Vec::new()
}
