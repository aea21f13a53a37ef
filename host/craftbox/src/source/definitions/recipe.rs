//! Definitions of recipes.

use super::{Name, Properties, Site};
use crate::value::{Data, Origin, Structure, Usage, Value, split_count};

/// What a recipe needs in one slot. Usually made from text: `"stick"`, `"2 #base:planks"`, or a
/// choice such as `"coal | charcoal"`. `""` is an empty cell.
#[derive(Debug, Clone, Hash)]
pub struct IngredientDef {
    /// Items and `#tags`. None at all means an empty cell.
    pub(crate) any_of: Vec<Name>,
    pub(crate) count: u64,
    pub(crate) data: Data,
    pub(crate) usage: Usage,
}

impl IngredientDef {
    pub(crate) fn any_of(any_of: Vec<Name>) -> Self {
        Self { any_of, count: 1, data: Data::new(), usage: Usage::Consume }
    }

    pub(crate) fn parse(text: &str, origin: &Origin) -> Self {
        let (count, choices) = split_count(text);
        let name = |choice: &str| Name { text: choice.trim().into(), origin: origin.clone() };
        let any_of = if choices.is_empty() { Vec::new() } else { choices.split('|').map(name).collect() };
        Self { count, ..Self::any_of(any_of) }
    }

    /// Accepts only stacks whose data [contains](Data::contains) this.
    #[must_use]
    pub fn data(self, data: Data) -> Self {
        Self { data, ..self }
    }

    /// Keeps or wears it, where the default is to use it up.
    #[must_use]
    pub fn usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }
}

impl From<&str> for IngredientDef {
    fn from(text: &str) -> Self {
        Self::parse(text, &Site::origin_of(text))
    }
}

#[derive(Debug, Clone, Hash)]
pub(crate) struct StackDef {
    pub item: Name,
    pub count: u64,
    pub data: Data,
}

impl StackDef {
    pub fn parse(text: &str, origin: Origin) -> Self {
        let (count, item) = split_count(text);
        Self { item: Name { text: item.into(), origin }, count, data: Data::new() }
    }
}

/// One thing that a recipe yields. Usually made from text, such as `"8 copper_wire"`.
#[derive(Debug, Clone, Hash)]
pub struct OutputDef {
    pub(crate) choices: Vec<(u32, StackDef)>,
    /// An `f64`, as bits so that it can be hashed.
    pub(crate) chance_bits: u64,
}

impl OutputDef {
    pub(crate) fn of(choices: Vec<(u32, StackDef)>) -> Self {
        Self { choices, chance_bits: 1f64.to_bits() }
    }

    /// Exactly one of these, drawn by weight: `[(40, "flint"), (5, "2 nugget")]`.
    pub fn pool<'a>(choices: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        Self::of(
            choices.into_iter().map(|(weight, text)| (weight, StackDef::parse(text, Site::origin_of(text)))).collect(),
        )
    }

    /// Yields it only with this probability, from 0 to 1.
    #[must_use]
    pub fn chance(self, chance: f64) -> Self {
        Self { chance_bits: chance.to_bits(), ..self }
    }

    /// Gives it this data; for a pool, whichever is drawn.
    #[must_use]
    pub fn data(mut self, data: Data) -> Self {
        self.choices.iter_mut().for_each(|(_, stack)| stack.data = data.clone());
        self
    }
}

impl From<&str> for OutputDef {
    fn from(text: &str) -> Self {
        Self::pool([(1, text)])
    }
}

pub(crate) type Inputs = Vec<Vec<IngredientDef>>;

/// What most recipes do without. Amounts are text such as `"100 base:water"`.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct ExtrasDef {
    pub needs: Vec<Name>,
    pub draws: Vec<Name>,
    pub yields: Vec<Name>,
    pub gives: Vec<Name>,
    pub catalysts: Vec<Name>,
    pub has_fixed_yield: bool,
    pub is_closed: bool,
    pub properties: Properties,
    /// It is meant to have no item among its inputs, or its outputs.
    pub has_no_inputs: bool,
    pub has_no_outputs: bool,
    /// A pattern of tags, such as `c:ores/*`.
    pub for_each: Option<Name>,
    pub renamed_from: Vec<Name>,
}

impl ExtrasDef {
    pub fn is_empty(&self) -> bool {
        let flags = [self.has_fixed_yield, self.is_closed, self.has_no_inputs, self.has_no_outputs];
        let has_lists = self.has_amounts() || !self.catalysts.is_empty() || !self.renamed_from.is_empty();
        !has_lists && self.properties.is_empty() && self.for_each.is_none() && !flags.contains(&true)
    }

    pub fn has_amounts(&self) -> bool {
        [&self.needs, &self.draws, &self.yields, &self.gives].iter().any(|amounts| !amounts.is_empty())
    }
}

/// A recipe. Made by [`Definitions::recipe`](crate::Definitions::recipe).
#[derive(Debug, Clone, Hash)]
pub struct RecipeDef {
    pub(crate) id: Name,
    pub(crate) category: Name,
    pub(crate) structure: Structure,
    pub(crate) rows: Inputs,
    pub(crate) outputs: Vec<OutputDef>,
    pub(crate) ticks: u32,
    pub(crate) priority: i32,
    pub(crate) mirrored: bool,
    pub(crate) guide_only: bool,
    pub(crate) data_from: Option<u32>,
    pub(crate) handler: Option<Name>,
    pub(crate) extras: Option<Box<ExtrasDef>>,
    /// Part of it could not be read, and that has been reported.
    pub(crate) is_partial: bool,
}

impl RecipeDef {
    pub(crate) fn new(id: Name, category: Name, structure: Structure) -> Self {
        Self {
            id,
            category,
            structure,
            rows: Vec::new(),
            outputs: Vec::new(),
            ticks: 0,
            priority: 0,
            mirrored: false,
            guide_only: false,
            data_from: None,
            handler: None,
            extras: None,
            is_partial: false,
        }
    }

    /// Adds a row of inputs. For shapeless and subset recipes, rows make no difference.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Into<IngredientDef>>) -> &mut Self {
        self.rows.push(cells.into_iter().map(Into::into).collect());
        self
    }

    /// Adds an output. A `#tag` stands for one of its items: one that is also in the tag `craftbox:preferred`, then
    /// the game's own, then the first by id.
    pub fn output(&mut self, output: impl Into<OutputDef>) -> &mut Self {
        self.outputs.push(output.into());
        self
    }

    /// How long it takes. The default, 0, is at once.
    pub fn ticks(&mut self, ticks: u32) -> &mut Self {
        self.ticks = ticks;
        self
    }

    /// Of several recipes that match, the highest priority wins. The default is 0.
    pub fn priority(&mut self, priority: i32) -> &mut Self {
        self.priority = priority;
        self
    }

    /// Lets a shaped recipe match with left and right swapped, too.
    pub fn mirrored(&mut self) -> &mut Self {
        self.mirrored = true;
        self
    }

    /// Lists it for players, but never matches it.
    pub fn guide_only(&mut self) -> &mut Self {
        self.guide_only = true;
        self
    }

    /// Gives the first output the data of the stack that met this ingredient, counted from 0 in
    /// reading order without the empty cells. The output's own data is laid over it.
    pub fn data_from(&mut self, ingredient: u32) -> &mut Self {
        self.data_from = Some(ingredient);
        self
    }

    /// The guest function that may amend or refuse each craft.
    pub fn handler(&mut self, id: &str) -> &mut Self {
        self.handler = Some(id.into());
        self
    }

    /// Makes it stand for one recipe for each tag that fits a pattern such as `c:ores/*`, where `*` is any text without
    /// a slash. That text replaces each `*` in the ingredients, outputs and amounts, and is added to the id.
    ///
    /// ```
    /// use craftbox::{Definitions, Loader, Package, Structure};
    ///
    /// let mut game = Definitions::new();
    /// ["tin_ore", "tin_dust"].map(|id| _ = game.item(id));
    /// game.tag("c:ores/tin", ["tin_ore"]);
    /// game.tag("c:dusts/tin", ["tin_dust"]);
    /// game.machine("crusher").category("crushing");
    /// let crush = game.recipe("crush", "crushing", Structure::Shapeless).for_each("c:ores/*");
    /// crush.row(["#c:ores/*"]).output("2 #c:dusts/*");
    ///
    /// let catalog = Loader::new(Package::empty("base", "1.0.0")).define(game).load_catalog()?;
    /// assert!(catalog.recipe("base:crush/tin").is_some());
    /// # Ok::<(), craftbox::LoadError>(())
    /// ```
    pub fn for_each(&mut self, pattern: &str) -> &mut Self {
        self.extras().for_each = Some(pattern.into());
        self
    }

    /// Adds an id that it used to have. Saved choices and unlocks, and other mods' edits, follow the rename.
    pub fn renamed_from(&mut self, id: &str) -> &mut Self {
        self.extras().renamed_from.push(id.into());
        self
    }

    pub(crate) fn pattern(&self) -> Option<&Name> {
        self.extras.as_ref()?.for_each.as_ref()
    }

    pub(crate) fn extras(&mut self) -> &mut ExtrasDef {
        self.extras.get_or_insert_default()
    }

    /// Adds an amount that it takes from a tank at its start: `"100 water"`, `"100 #coolants"`, or
    /// `"100 fluid water"` where two kinds have that id. A recipe with amounts needs no items.
    pub fn needs(&mut self, amount: &str) -> &mut Self {
        self.extras().needs.push(amount.into());
        self
    }

    /// Adds an amount that it takes from a tank for each of its [ticks](Self::ticks).
    pub fn draws(&mut self, amount: &str) -> &mut Self {
        self.extras().draws.push(amount.into());
        self
    }

    /// Adds an amount that it puts in a tank at its end.
    pub fn yields(&mut self, amount: &str) -> &mut Self {
        self.extras().yields.push(amount.into());
        self
    }

    /// Adds an amount that it puts in a tank for each of its [ticks](Self::ticks).
    pub fn gives(&mut self, amount: &str) -> &mut Self {
        self.extras().gives.push(amount.into());
        self
    }

    /// Says that this much of an output or a yield, such as `"40 uranium"`, only comes back, so that upgrades do not
    /// add to it.
    pub fn catalyst(&mut self, amount: &str) -> &mut Self {
        self.extras().catalysts.push(amount.into());
        self
    }

    /// Keeps upgrades from adding to anything that it makes.
    pub fn fixed_yield(&mut self) -> &mut Self {
        self.extras().has_fixed_yield = true;
        self
    }

    /// Lets only those make it for whom the game has unlocked it.
    pub fn closed(&mut self) -> &mut Self {
        self.extras().is_closed = true;
        self
    }

    /// Sets a property whose meaning is the game's.
    pub fn property(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.extras().properties.insert(name.into(), value.into());
        self
    }

    /// Says that it is meant to make its outputs from nothing, as a drill does.
    pub fn without_inputs(&mut self) -> &mut Self {
        self.extras().has_no_inputs = true;
        self
    }

    /// Says that it is meant to make nothing, as an incinerator does.
    pub fn without_outputs(&mut self) -> &mut Self {
        self.extras().has_no_outputs = true;
        self
    }
}
