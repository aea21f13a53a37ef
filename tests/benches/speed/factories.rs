//! Loading the largest factory game of the corpus.

use craftbox::Loader;
use craftbox_tests::{corpus, timing::race};

use crate::{Target::Within, row};

pub fn loading() {
    let loader = Loader::new(corpus::path("factories/pyanodon.json"));
    let [seconds] = race([&mut || assert_eq!(loader.load_catalog().unwrap().recipes().len(), 7748)]);
    row("Loading Pyanodon's 7,748 recipes from FactorioLab data", seconds, "one second", 1.0, Within(1.0));
}
