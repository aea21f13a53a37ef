//! The Gold Pan in an interpreter that is embedded natively, with a check of its answer. Item ids and field names are
//! interned beforehand. Luau has a sandbox and limits on time and memory. Lua 5.4 has none, and so runs at full speed.

use std::cell::Cell;
use std::rc::Rc;

use craftbox::{Catalog, CatalogId, Stack};
use mlua::{Error, Function, Lua, LuaString, Result, Table};

use crate::pan::DROPS;

#[cfg(feature = "luau")]
const SCRIPT: &str = r#"--!native
local drops, random = ...
local inputs = { "base:gravel" }

local function draw()
    local total = 0
    for _, drop in drops do
        total += drop.weight
    end
    local roll = random(total)
    for _, drop in drops do
        if roll < drop.weight then
            return drop.item
        end
        roll -= drop.weight
    end
end

return function(slots)
    for _, input in inputs do
        for slot, stack in slots do
            if stack.item == input then
                return { consume = { { slot = slot, count = 1 } }, produce = { { item = draw(), count = 1 } }, ticks = 0 }
            end
        end
    end
    return nil
end
"#;

#[cfg(feature = "lua54")]
const SCRIPT: &str = r#"
local drops, random = ...
local inputs = { "base:gravel" }

local function draw()
    local total = 0
    for place = 1, #drops do
        total = total + drops[place].weight
    end
    local roll = random(total)
    for place = 1, #drops do
        roll = roll - drops[place].weight
        if roll < 0 then
            return drops[place].item
        end
    end
end

return function(slots)
    for _, input in ipairs(inputs) do
        for slot = 1, #slots do
            if slots[slot].item == input then
                return { consume = { { slot = slot, count = 1 } }, produce = { { item = draw(), count = 1 } }, ticks = 0 }
            end
        end
    end
end
"#;

/// The slots and counts that it takes, what it makes, and its ticks.
type Craft = (Vec<(usize, u32)>, Vec<Stack>, u32);

pub struct Pan<'a> {
    catalog: &'a Catalog,
    lua: Lua,
    process: Function,
    /// By the item's integer.
    ids: Vec<Option<LuaString>>,
    fields: [LuaString; 6],
    roll: Rc<Cell<u64>>,
    steps_left: Rc<Cell<u32>>,
}

fn check<T>(value: Option<T>, cause: &str) -> Result<T> {
    value.ok_or_else(|| Error::runtime(cause))
}

#[cfg(feature = "luau")]
fn confine(lua: &Lua, steps_left: Rc<Cell<u32>>) -> Result<()> {
    lua.sandbox(true)?;
    lua.enable_jit(true);
    lua.set_compiler(mlua::chunk::Compiler::new().set_optimization_level(2));
    lua.set_memory_limit(256 << 20)?;
    lua.set_interrupt(move |_| {
        steps_left.set(check(steps_left.get().checked_sub(1), "it took too long")?);
        Ok(mlua::VmState::Continue)
    });
    Ok(())
}

impl<'a> Pan<'a> {
    pub fn new(catalog: &'a Catalog) -> Result<Self> {
        let (lua, roll, steps_left) = (Lua::new(), Rc::new(Cell::new(0)), Rc::new(Cell::new(1000u32)));
        #[cfg(feature = "luau")]
        confine(&lua, steps_left.clone())?;

        let next_roll = roll.clone();
        let drop = |(item, weight)| {
            let table = lua.create_table()?;
            table.set("item", item).and(table.set("weight", weight)).map(|()| table)
        };
        let drops = DROPS.into_iter().map(drop).collect::<Result<Vec<_>>>()?;
        let random = lua.create_function(move |_, _: u64| Ok(next_roll.get()))?;
        let process = lua.load(SCRIPT).call((drops, random))?;
        let mut ids = Vec::new();
        for entry in catalog.items().iter().map(|item| item.entry()) {
            ids.resize(entry.integer().0 as usize, None);
            ids.push(Some(lua.create_string(entry.id().as_str())?));
        }
        let fields =
            ["item", "count", "slot", "consume", "produce", "ticks"].map(|name| lua.create_string(name).unwrap());
        Ok(Self { catalog, lua, process, ids, fields, roll, steps_left })
    }

    pub fn plan(&self, slots: &[Option<Stack>], roll: u64) -> Result<Option<Craft>> {
        let [item, count, slot, consume, produce, ticks] = &self.fields;
        self.roll.set(roll);
        self.steps_left.set(1_000_000);
        let shown = self.lua.create_table_with_capacity(slots.len(), 0)?;
        for (number, stack) in (1..).zip(slots).filter_map(|(number, stack)| Some((number, stack.as_ref()?))) {
            let table = self.lua.create_table_with_capacity(0, 2)?;
            table.raw_set(item, self.ids[CatalogId::from(stack.item()).0 as usize].as_ref())?;
            table.raw_set(count, stack.count())?;
            shown.raw_seti(number, table)?;
        }
        let Some(answer) = self.process.call::<Option<Table>>(shown)? else { return Ok(None) };

        let (mut taken, mut made) = (Vec::new(), Vec::new());
        for take in answer.raw_get::<Table>(consume)?.sequence_values::<Table>() {
            let take = take?;
            let (slot, count) = (take.raw_get::<usize>(slot)?.wrapping_sub(1), take.raw_get::<u32>(count)?);
            let held = check(slots.get(slot).and_then(Option::as_ref), "no such slot")?.count();
            let is_new = taken.iter().all(|&(other, _)| other != slot);
            taken.push(check((is_new && (1..=held).contains(&count)).then_some((slot, count)), "it takes too much")?);
        }
        for stack in answer.raw_get::<Table>(produce)?.sequence_values::<Table>() {
            let stack = stack?;
            let id = check(self.catalog.item_id(&stack.raw_get::<LuaString>(item)?.to_str()?), "no such item")?;
            let stack =
                Stack::new(id, stack.raw_get(count)?).filter(|stack| stack.count() <= 1_000_000 && made.len() < 256);
            made.push(check(stack, "a bad count")?);
        }
        Ok(Some((taken, made, answer.raw_get(ticks)?)))
    }
}
