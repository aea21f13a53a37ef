//! Estimates, from a component's bytes, how much work it is to compile.
//!
//! A unit is about a microsecond of one core, and the compiler takes up to about 250 bytes for each unit of the function that it is
//! working on. The prices come from compiling functions that are made of one thing, at two sizes.

use wasmtime::wasmparser::{BlockType, ConstExpr, ElementItems, FunctionBody, Operator, Payload, Result, TypeRef};

const PLAIN: u64 = 2;
/// Each parameter or result, wherever it is passed.
const VALUE: u64 = 4;
const FLOAT_OR_VECTOR: u64 = 12;
/// Fuel is counted at each of these.
const BRANCH: u64 = 30;
/// These expand into checks and loops of their own.
const HELPER: u64 = 110;
const FUNCTION: u64 = 150;
const TABLE_COPY: u64 = 400;

#[derive(Clone, Copy, Default)]
struct Signature {
    parameters: u64,
    results: u64,
}

impl Signature {
    fn cost(self) -> u64 {
        VALUE * (self.parameters + self.results)
    }
}

#[derive(Default)]
pub(super) struct Estimate {
    pub total: u64,
    pub of_costliest_function: u64,
    /// The rest is about the present core module.
    types: Vec<Signature>,
    functions: Vec<Signature>,
    next_body: usize,
    /// Globals and segments are set up by one function.
    setup: u64,
}

fn cost_of_constant(expression: &ConstExpr<'_>) -> u64 {
    PLAIN * expression.get_binary_reader().bytes_remaining() as u64
}

impl Estimate {
    fn add_function(&mut self, cost: u64) {
        self.total = self.total.saturating_add(cost);
        self.of_costliest_function = self.of_costliest_function.max(cost);
    }

    /// A wrong index counts for nothing, since validation refuses it before anything is compiled.
    fn signature(&self, index: u32) -> Signature {
        self.types.get(index as usize).copied().unwrap_or_default()
    }

    pub fn follow(&mut self, payload: &Payload<'_>) -> Result<()> {
        match payload {
            Payload::End(_) => {
                let setup = std::mem::take(&mut self.setup);
                self.add_function(FUNCTION + setup);
                (self.types, self.functions, self.next_body) = (Vec::new(), Vec::new(), 0);
            }
            Payload::TypeSection(section) => {
                for each in section.clone().into_iter_err_on_gc_types() {
                    let each = each?;
                    let signature =
                        Signature { parameters: each.params().len() as u64, results: each.results().len() as u64 };
                    // Each gets an adapter for calls from the host.
                    self.add_function(FUNCTION + 2 * signature.cost());
                    self.types.push(signature);
                }
            }
            Payload::ImportSection(section) => {
                for import in section.clone().into_imports() {
                    if let TypeRef::Func(index) = import?.ty {
                        self.functions.push(self.signature(index));
                        self.next_body += 1;
                    }
                }
            }
            Payload::FunctionSection(section) => {
                for index in section.clone() {
                    self.functions.push(self.signature(index?));
                }
            }
            Payload::GlobalSection(section) => {
                for global in section.clone() {
                    self.setup += 2 * BRANCH + cost_of_constant(&global?.init_expr);
                }
                self.setup += u64::from(section.count()).pow(2) / 400;
            }
            Payload::ElementSection(section) => {
                for element in section.clone() {
                    let element = element?;
                    let count = match &element.items {
                        ElementItems::Functions(items) => items.count(),
                        ElementItems::Expressions(_, items) => items.count(),
                    };
                    self.setup += HELPER + 10 * u64::from(count) + PLAIN * element.range.len() as u64;
                }
            }
            Payload::DataSection(section) => {
                for data in section.clone() {
                    let data = data?;
                    self.setup += HELPER + PLAIN * (data.range.len() - data.data.len()) as u64;
                }
            }
            Payload::ComponentCanonicalSection(section) => self.total += 4 * FUNCTION * u64::from(section.count()),
            Payload::CodeSectionEntry(body) => {
                let signature = self.functions.get(self.next_body).copied().unwrap_or_default();
                self.next_body += 1;
                self.add_function(self.cost_of_body(body, signature)?);
            }
            _ => {}
        }
        Ok(())
    }

    fn cost_of_body(&self, body: &FunctionBody<'_>, signature: Signature) -> Result<u64> {
        let locals = body.get_locals_reader()?.into_iter().map(|group| Ok(u64::from(group?.0))).sum::<Result<u64>>()?;
        let locals = locals + signature.parameters;
        let labels = vec![Label { values: signature.results, is_loop: false, sets_before: 0 }];
        let mut walk = Walk { locals, labels, ..Walk::default() };
        let mut cost = FUNCTION + 2 * signature.cost() + locals / 4;
        for operator in body.get_operators_reader()? {
            cost = cost.saturating_add(walk.cost_of(self, operator?)?);
        }
        // The compiler looks for each local in each block, and takes longer for everything the more there is.
        let by_branches = (locals / 2 + walk.branches / 300).saturating_mul(walk.branches);
        Ok(cost.saturating_add(by_branches).saturating_add(cost.saturating_mul(cost) / 4_000_000))
    }
}

/// A block that has been opened, and not yet ended.
struct Label {
    /// How many a branch to it passes.
    values: u64,
    is_loop: bool,
    sets_before: u64,
}

/// Where a walk through one function has got to.
#[derive(Default)]
struct Walk {
    locals: u64,
    labels: Vec<Label>,
    open_loops: u64,
    branches: u64,
    /// How often a local has been set.
    sets: u64,
}

impl Walk {
    /// Each local that is set inside a block may have to be passed to it, or out of it.
    fn close(&mut self) -> u64 {
        let Some(label) = self.labels.pop() else { return 0 };
        self.open_loops -= u64::from(label.is_loop);
        PLAIN + 2 * VALUE * self.locals.min(self.sets - label.sets_before)
    }

    fn branch(&mut self, values: u64) -> u64 {
        self.branches += 1;
        // Finding nested loops takes time that grows with the cube of their depth.
        BRANCH + 2 * VALUE * values + self.open_loops * self.open_loops / 400
    }

    fn values_to(&self, depth: u32) -> u64 {
        self.labels.iter().rev().nth(depth as usize).map_or(0, |label| label.values)
    }

    fn open(&mut self, module: &Estimate, kind: BlockType, is_loop: bool) -> u64 {
        let Signature { parameters, results } = match kind {
            BlockType::Empty => Signature::default(),
            BlockType::Type(_) => Signature { parameters: 0, results: 1 },
            BlockType::FuncType(index) => module.signature(index),
        };
        self.labels.push(Label { values: if is_loop { parameters } else { results }, is_loop, sets_before: self.sets });
        self.open_loops += u64::from(is_loop);
        self.branch(parameters + results)
    }

    fn cost_of(&mut self, module: &Estimate, operator: Operator<'_>) -> Result<u64> {
        use Operator as O;
        Ok(match operator {
            O::LocalGet { .. } | O::I32Const { .. } | O::Drop | O::Nop => 1,
            O::LocalSet { .. } | O::LocalTee { .. } => {
                self.sets += 1;
                1
            }
            O::Block { blockty } | O::If { blockty } => self.open(module, blockty, false),
            O::Loop { blockty } => self.open(module, blockty, true),
            O::End => self.close(),
            O::Br { relative_depth } | O::BrIf { relative_depth } => self.branch(self.values_to(relative_depth)),
            O::Return => self.branch(self.labels.first().map_or(0, |label| label.values)),
            O::BrTable { targets } => {
                let distinct = u64::from(targets.len()).min(self.labels.len() as u64);
                self.branches += distinct;
                let each = self.branch(self.values_to(targets.default()));
                each.saturating_mul(distinct + 1).saturating_add(PLAIN * u64::from(targets.len()))
            }
            O::Call { function_index } | O::ReturnCall { function_index } => {
                BRANCH / 2 + module.functions.get(function_index as usize).map_or(0, |callee| callee.cost())
            }
            O::CallIndirect { type_index, .. } | O::ReturnCallIndirect { type_index, .. } => {
                HELPER + self.branch(0) + module.signature(type_index).cost()
            }
            O::TableCopy { .. } | O::TableFill { .. } | O::TableGrow { .. } | O::TableInit { .. } => {
                TABLE_COPY + self.branch(0)
            }
            O::MemoryCopy { .. } | O::MemoryFill { .. } | O::MemoryInit { .. } | O::MemoryGrow { .. } => {
                HELPER + self.branch(0)
            }
            O::TableGet { .. } | O::TableSet { .. } | O::RefFunc { .. } | O::ElemDrop { .. } => {
                HELPER / 2 + self.branch(0)
            }
            O::I32Add
            | O::I32Sub
            | O::I32Mul
            | O::I32And
            | O::I32Or
            | O::I32Xor
            | O::I32Shl
            | O::I32ShrU
            | O::I32ShrS => PLAIN,
            O::I32Eqz | O::I32Eq | O::I32Ne | O::I32LtS | O::I32LtU | O::I32GtS | O::I32GtU | O::I64Const { .. } => {
                PLAIN
            }
            O::I32Load { .. } | O::I32Store { .. } | O::I64Load { .. } | O::I64Store { .. } | O::I32Load8U { .. } => {
                VALUE
            }
            O::I32Store8 { .. } | O::GlobalGet { .. } | O::GlobalSet { .. } | O::Select => VALUE,
            // Rarer operators on integers are priced with these.
            _ => FLOAT_OR_VECTOR,
        })
    }
}
