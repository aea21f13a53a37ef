//! Loading and planning the largest factory game of the corpus.

use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Command, Stdio};

use craftbox::{Loader, RatePlanner};
use craftbox_tests::timing::{race, timed};
use craftbox_tests::{corpus, root};

use crate::{Target::Within, row};

pub fn loading() {
    let loader = Loader::new(corpus::path("factories/pyanodon.json"));
    let [seconds] = race([&mut || assert_eq!(loader.load_catalog().unwrap().recipes().len(), 7748)]);
    row("Loading Pyanodon's 7,748 recipes from FactorioLab data", seconds, "one second", 1.0, Within(1.0));
}

/// Beside HiGHS, which needs a `python3` that has SciPy. Its time is that of `linprog` alone, and ours is that of `plan`.
pub fn rates() {
    if !Command::new("python3").args(["-c", "import scipy"]).output().is_ok_and(|run| run.status.success()) {
        return println!("| Planning rates is left out, as `python3` has no SciPy | | | | | |");
    }
    let file = corpus::path("factories/pyanodon.json");
    let mut command = Command::new("python3");
    command.arg(root().join("tests/benches/speed/highs.py")).arg(&file);
    let mut highs = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut questions, mut answers) =
        (highs.stdin.take().unwrap(), BufReader::new(highs.stdout.take().unwrap()).lines());
    let catalog = Loader::new(file).load_catalog().unwrap();
    let planner = RatePlanner::new(&catalog);
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for key in corpus::plans("pyanodon") {
        writeln!(questions, "{}", serde_json::json!(key.want)).unwrap();
        let (their_cost, their_time): (f64, f64) = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        let (our_time, plan) = timed(|| planner.plan(&key.goal(&catalog)).unwrap());
        assert!([plan.cost, their_cost].iter().all(|cost| (cost / key.cost - 1.0).abs() < 0.005));
        ours.push(our_time);
        theirs.push(their_time);
    }
    drop(questions);
    highs.wait().unwrap();
    [&mut ours, &mut theirs].into_iter().for_each(|times| times.sort_by(f64::total_cmp));
    for (which, place) in [("median", ours.len() / 2), ("slowest", ours.len() - 1)] {
        let work = format!("Planning rates in Pyanodon, the {which} of 40");
        row(&work, ours[place], "HiGHS through SciPy, on all recipes", theirs[place], Within(1.0));
    }
}
