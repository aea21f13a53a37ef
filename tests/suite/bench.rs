//! One machine on level 2, with slots of the test's own.

use craftbox::{
    Catalog, Context, Crafted, Diagnostic, Loader, MachineKey, MachineSlots, Plan, Runtime, RuntimeError, SlotSource,
    Stack, State, TickEvent,
};
use craftbox_tests::packages::{data_mod, padded};

pub const KEY: MachineKey = MachineKey::Number(0);

pub struct Bench {
    pub runtime: Runtime,
    pub catalog: Catalog,
    pub state: State,
    pub inputs: Vec<Option<Stack>>,
    pub outputs: Vec<Option<Stack>>,
}

pub struct Lent<'a>(pub &'a mut [Option<Stack>], pub &'a mut [Option<Stack>]);

impl SlotSource for Lent<'_> {
    fn slots(&mut self, _: &MachineKey) -> Option<MachineSlots<'_>> {
        Some(MachineSlots::new(self.0, self.1, Context::new()))
    }
}

impl Bench {
    pub fn new(loader: &Loader, machine: &str, seed: u64) -> Self {
        let runtime = loader.load().unwrap_or_else(|error| panic!("{error}"));
        let (catalog, mut state) = (runtime.catalog().clone(), State::new(seed));
        let machine = catalog.parse_machine(machine).unwrap();
        state.add_machine(KEY, machine).unwrap();
        let (inputs, outputs) = (vec![None; machine.input_slots()], vec![None; machine.output_slots()]);
        Self { runtime, catalog, state, inputs, outputs }
    }

    pub fn fill(&mut self, inputs: &str) -> &mut Self {
        self.inputs = padded(&self.catalog, inputs, self.inputs.len());
        self.state.wake(&KEY);
        self
    }

    pub fn fill_outputs(&mut self, outputs: &str) -> &mut Self {
        self.outputs = padded(&self.catalog, outputs, self.outputs.len());
        self.state.wake(&KEY);
        self
    }

    pub fn plan(&mut self) -> Result<Option<Plan>, RuntimeError> {
        self.runtime.plan(&self.state, &KEY, &self.inputs, &Context::new())
    }

    pub fn commit(&mut self, plan: Plan) -> Result<Crafted, RuntimeError> {
        self.runtime.commit(&mut self.state, plan, &mut self.inputs, &mut self.outputs)
    }

    pub fn craft(&mut self) -> Result<Option<Crafted>, RuntimeError> {
        self.runtime.craft(&mut self.state, &KEY, &mut self.inputs, &mut self.outputs, &Context::new())
    }

    pub fn tick(&mut self, ticks: u32) -> Vec<TickEvent> {
        (0..ticks)
            .flat_map(|_| self.runtime.tick(&mut self.state, &mut Lent(&mut self.inputs, &mut self.outputs)))
            .collect()
    }

    /// Everything that a craft could change.
    pub fn snapshot(&self) -> (Vec<Option<Stack>>, Vec<Option<Stack>>, String) {
        (self.inputs.clone(), self.outputs.clone(), serde_json::to_string(&self.state).unwrap())
    }

    #[track_caller]
    pub fn assert_slots(&self, inputs: &str, outputs: &str) {
        assert_eq!(self.inputs, padded(&self.catalog, inputs, self.inputs.len()), "inputs");
        assert_eq!(self.outputs, padded(&self.catalog, outputs, self.outputs.len()), "outputs");
    }
}

/// A game `g` with this content.
pub fn game(content: &str) -> Loader {
    Loader::new(data_mod("g", "", content))
}

/// What a load reports, whether or not it succeeds.
pub fn diagnostics(loader: &Loader) -> Vec<Diagnostic> {
    loader.load_catalog().map_or_else(|error| error.diagnostics().to_vec(), |catalog| catalog.diagnostics().to_vec())
}

pub fn codes(loader: &Loader) -> Vec<String> {
    diagnostics(loader).iter().map(|diagnostic| diagnostic.code().into()).collect()
}

/// The load reports one thing: `code`, with `words` in its text.
#[track_caller]
pub fn assert_reports(loader: &Loader, code: &str, words: &str) {
    let found = diagnostics(loader);
    let texts: Vec<_> = found.iter().map(ToString::to_string).collect();
    assert!(
        found.len() == 1 && found[0].code() == code && texts[0].contains(words),
        "wanted {code} with {words:?}, got {texts:#?}"
    );
}

/// Pearson's statistic for counts against weights.
pub fn chi_square(counts_and_weights: &[(u32, u32)]) -> f64 {
    let (total, weights) = counts_and_weights.iter().fold((0, 0), |(t, w), (count, weight)| (t + count, w + weight));
    let term = |&(count, weight): &(u32, u32)| {
        let expected = f64::from(total) * f64::from(weight) / f64::from(weights);
        (f64::from(count) - expected).powi(2) / expected
    };
    counts_and_weights.iter().map(term).sum()
}

/// The statistic that a fair draw passes once in 1,000 times, for 2 to 6 outcomes.
pub fn chi_square_limit(outcomes: usize) -> f64 {
    [10.83, 13.82, 16.27, 18.47, 20.52][outcomes - 2]
}
